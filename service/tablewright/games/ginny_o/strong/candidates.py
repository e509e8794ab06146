"""The turns that the bot weighs, found by quick estimates."""

from typing import Final

from tablewright.games.ginny_o.actions import DONE, PASS, Exchange, Play
from tablewright.games.ginny_o.strong.openings import openings_on, pool_of
from tablewright.games.ginny_o.strong.options import Option, Options
from tablewright.games.ginny_o.strong.turns import Turn
from tablewright.games.ginny_o.strong.valuation import POINT, Valuation
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.table import Action

_BATCHES: Final = 2
_SLOTS_A_HANDFUL: Final = 12
_PATIENT_ROUNDS: Final = 4


class Candidates:
    def __init__(self, table: GinnyOTable, valuation: Valuation, most_plays: int) -> None:
        """The table's box holds all that the seat to move cannot see."""
        self._most_plays = most_plays
        self._table = table
        self._valuation = valuation
        self._rescores = table.rules.extensions_rescore
        rack = table.racks[table.seat]
        openings = openings_on(table.board, pool_of(table.box + rack), self._rescores)
        stop = DONE if table.has_played() else PASS
        self._start = Turn(stop, table.board, openings, rack, table.turn_section)

    def best_first(self) -> list[Turn]:
        """One turn for each action that is worth weighing."""
        table = self._table
        turns = self._plays_after(self._start, self._most_plays)
        # Waiting for a better play must end, or patient seats would idle the game away.
        patience = min(_PATIENT_ROUNDS, table.rules.idle_round_limit - 1) * table.players
        if table.has_played() or not table.drew:
            turns.append(self._estimated(self._start))
        elif table.idle_turns < patience or not turns:
            turns += self._exchanges()
        return sorted(turns, key=_estimate, reverse=True)

    def starting_with(self, action: Action) -> Turn:
        if isinstance(action, Play):
            return self._played_on(self._playing(self._start, action), self._most_plays)
        return self._start.exchanging(action.tiles) if isinstance(action, Exchange) else self._start

    def _plays_after(self, start: Turn, most: int) -> list[Turn]:
        """Only the `most` promising plays get a search of the board that they leave."""
        options = Options(start.board, start.kept, self._rescores, start.section, _SLOTS_A_HANDFUL)
        promising: list[tuple[int, Option]] = []
        for handful in options.by_handful():
            rest = self._estimated(start.keeping(handful[0].kept(start.kept))).estimate
            # A point off for each better slot, so that one handful does not take every place.
            for rank, option in enumerate(handful):
                promising.append((rest + (option.points - rank) * POINT, option))
        promising.sort(key=lambda pair: -pair[0])
        turns = [self._playing(start, option.play(start.board)) for _, option in promising[:most]]
        turns.sort(key=_estimate, reverse=True)
        for index in range(min(len(turns), max(most // 3, 1))):
            turns[index] = self._played_on(turns[index], most)
        return turns

    def _played_on(self, turn: Turn, most: int) -> Turn:
        """Under `several_plays`, the best way to finish it. It tries fewer plays than the `most` before."""
        if not self._table.rules.several_plays:
            return turn
        return max([turn, *self._plays_after(turn, max(most // 6, 2))], key=_estimate)

    def _playing(self, start: Turn, play: Play) -> Turn:
        return self._estimated(start.playing(play, self._rescores, self._table.box))

    def _exchanges(self) -> list[Turn]:
        """Give up the tile that is missed least, then the next, and so on."""
        turns: list[Turn] = []
        last = self._start
        while last.kept:
            tried = [
                self._estimated(self._start.exchanging(sorted([*last.returned, tile])))
                for tile in sorted(set(last.kept))
            ]
            turns += tried
            last = max(tried, key=_estimate)
        return turns

    def _estimated(self, turn: Turn) -> Turn:
        turn.estimate = sum(self._valuation.results(turn, _BATCHES)) // _BATCHES
        return turn


def _estimate(turn: Turn) -> int:
    return turn.estimate
