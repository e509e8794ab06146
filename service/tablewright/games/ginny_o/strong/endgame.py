"""Playing the game out, once the box is empty and nothing is left to draw.

If one other seat holds all the unseen tiles, nothing is hidden, and each round of the search is wider
than the last. Otherwise each round shares them out afresh, and every seat makes its likeliest move.
"""

from typing import Final

from tablewright.games.appraisal import Appraisal, appraisals
from tablewright.games.cards import JOKER, Card
from tablewright.games.ginny_o.actions import Play
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.placing import judge
from tablewright.games.ginny_o.scoring import rack_value
from tablewright.games.ginny_o.strong.options import Option, Options
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.table_rules import Rules
from tablewright.games.ginny_o.tiles import without
from tablewright.games.stream import Stream
from tablewright.games.table import Action

_WORK: Final = 50_000
"""As `Options` counts it."""
_FEWEST_SAMPLES: Final = 6
_MOST_SAMPLES: Final = 32
_WIDEST: Final = 8
_SLOTS_A_HANDFUL: Final = 2
_JOKER_COST: Final = 15


class _Position:
    def __init__(
        self, board: Board, racks: list[list[Card]], seat: int, section: Section, passes: int
    ) -> None:
        self.board = board
        self.racks = racks
        self.seat = seat
        self.section = section
        self.passes = passes

    def stopping(self) -> "_Position":
        """After a pass, or `done`."""
        passes = self.passes + 1 if self.section == NO_SECTION else 0
        return _Position(self.board, self.racks, self._next_seat(), NO_SECTION, passes)

    def playing(self, play: Play, section: Section, several_plays: bool) -> "_Position":
        board, racks = self.board.copy(), self.racks.copy()
        board.lay(play.placements, section)
        racks[self.seat] = without(racks[self.seat], play.tiles())
        if several_plays:
            return _Position(board, racks, self.seat, section, 0)
        return _Position(board, racks, self._next_seat(), NO_SECTION, 0)

    def _next_seat(self) -> int:
        return (self.seat + 1) % len(self.racks)


class _Search:
    def __init__(self, rules: Rules, work: int) -> None:
        self._rules = rules
        self.work_left = work

    def lead_after(self, position: _Position, action: Action, width: int) -> int:
        play = action if isinstance(action, Play) else None
        return _lead(self._gains_after(position, play, width), position.seat)

    def _gains_after(self, position: _Position, play: Play | None, width: int) -> list[int]:
        """What each seat scores from a play, or from making none, to the end of the game."""
        if play is None:
            return self._gains(position.stopping(), width)
        ruling = judge(position.board, play, self._rules.extensions_rescore, position.section)
        following = position.playing(play, ruling.section, self._rules.several_plays)
        gains = self._gains(following, width)
        gains[position.seat] += ruling.points
        return gains

    def _gains(self, position: _Position, width: int) -> list[int]:
        """The seat tries its `width` likeliest moves, and each later move has one fewer, down to one."""
        if position.passes == len(position.racks) or self.work_left <= 0:
            return [-rack_value(rack) for rack in position.racks]
        plays = self._likeliest(position, width)
        narrower = max(width - 1, 1) if len(plays) > 1 else width
        best = self._gains_after(position, plays[0], narrower)
        for play in plays[1:]:
            gains = self._gains_after(position, play, narrower)
            if _lead(gains, position.seat) > _lead(best, position.seat):
                best = gains
        return best

    def _likeliest(self, position: _Position, width: int) -> list[Play | None]:
        board, rack = position.board, position.racks[position.seat]
        if not rack:
            return [None]
        options = Options(
            board, rack, self._rules.extensions_rescore, position.section, _SLOTS_A_HANDFUL
        )
        self.work_left -= options.work
        ranked = [option for handful in options.by_handful() for option in handful]
        ranked.sort(key=_promise, reverse=True)
        plays: list[Play | None] = [option.play(board) for option in ranked[:width]]
        return plays if len(plays) == width else [*plays, None]


def _promise(option: Option) -> int:
    tiles = option.filling.tiles
    return option.points + rack_value(tiles) - _JOKER_COST * tiles.count(JOKER)


def _lead(gains: list[int], seat: int) -> int:
    """Over the average of the other seats, times their number."""
    return gains[seat] * len(gains) - sum(gains)


def played_out(
    table: GinnyOTable, sizes: list[int], actions: list[Action], extra: list[Action]
) -> list[Appraisal]:
    """Empty if the budget ends too soon. The `extra` actions have their own, so they change no other."""
    search, extra_search = _Search(table.rules, _WORK), _Search(table.rules, 4 * _WORK)
    is_known = len([seat for seat, size in enumerate(sizes) if size and seat != table.seat]) <= 1
    rounds: list[list[int]] = []
    for number in range(_WIDEST if is_known else _MOST_SAMPLES):
        racks = _racks(table, sizes, Stream(bytes(table.box), number))
        position = _Position(table.board, racks, table.seat, table.turn_section, table.passes)
        width = number + 1 if is_known else 1
        leads = [search.lead_after(position, action, width) for action in actions]
        if search.work_left <= 0:
            break
        leads += [extra_search.lead_after(position, action, width) for action in extra]
        rounds = [leads] if is_known else [*rounds, leads]
    if len(rounds) < (1 if is_known else _FEWEST_SAMPLES):
        return []
    results = [[leads[index] for leads in rounds] for index in range(len(rounds[0]))]
    return appraisals(actions + extra, results, table.players - 1)


def _racks(table: GinnyOTable, sizes: list[int], stream: Stream) -> list[list[Card]]:
    unseen = table.box.copy()
    return [
        table.racks[seat]
        if seat == table.seat
        else sorted([stream.take(unseen) for _ in range(size)])
        for seat, size in enumerate(sizes)
    ]
