"""Adding up each player's games, and giving out the places."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

from tablewright_replay.league.players import Player, Players, Seat
from tablewright_replay.league.standings.results import GameResult
from tablewright_replay.league.standings.rounds import Game, Score, SharedRound, Total, total_of


@dataclass
class Row:
    player: Player
    place: int = 0
    games: int = 0
    wins: int = 0
    points: int = 0
    moves: int = 0
    own_moves: int = 0
    total: Total = Total()  # noqa: RUF009

    def add(self, seat: Seat, result: GameResult, total: Total | None) -> None:
        """An absent player keeps a loss and never a gain, so that leaving cannot pay.

        So does one whose side has won without them.
        """
        side = result.side_of(seat.number)
        is_absent = seat.is_absent() or (side in result.winners and seat.number in result.withdrawn)
        self.games += 1
        self.moves += seat.moves
        self.own_moves += seat.own_moves
        self.wins += side in result.winners and not is_absent
        self.points += min(result.scores[side], 0) if is_absent else result.scores[side]
        if total is not None and is_absent:
            loss = min(total.above_field, Fraction())
            self.total += replace(total, matchpoints=Fraction(), above_field=loss)
        elif total is not None:
            self.total += total

    def merit(self) -> tuple[bool, Fraction | int]:
        """Those who were compared go by their share of matchpoints, and the rest follow by wins."""
        share = self.total.share()
        return (False, self.wins) if share is None else (True, share)


def rows_by_ruleset(
    games: Iterable[Game], rounds: Iterable[SharedRound], players: Players
) -> dict[str, list[Row]]:
    """Best first. One game's points mean nothing in another, so each has its own table."""
    totals = {game_id: total for each in rounds for game_id, total in _totals(each).items()}
    tables = defaultdict[str, dict[Player, Row]](dict)
    for game in games:
        rows, by_side = tables[game.ruleset], totals.get(game.game_id)
        for seat in game.seats:
            player, side = players.of(seat), game.result.side_of(seat.number)
            if player not in rows:
                rows[player] = Row(player)
            rows[player].add(seat, game.result, by_side[side] if by_side else None)
    return {ruleset: _placed(rows.values()) for ruleset, rows in sorted(tables.items()) if rows}


def _totals(shared: SharedRound) -> dict[str, list[Total]]:
    """By game and side."""
    scores = defaultdict[str, list[Sequence[Score]]](list)
    for deal in shared.deals():
        for result in deal.results:
            scores[result.game.game_id].append(result.scores)
    return {
        game_id: [total_of(side) for side in zip(*deals, strict=True)]
        for game_id, deals in scores.items()
    }


def _placed(rows: Iterable[Row]) -> list[Row]:
    by_name = sorted(rows, key=lambda row: (row.player.label.casefold(), row.player))
    placed: list[Row] = []
    for _, tied in groupby(sorted(by_name, key=Row.merit, reverse=True), Row.merit):
        place = len(placed) + 1
        placed += [replace(row, place=place) for row in tied]
    return placed
