"""A plug-in's table at rest: its data, and what it waits for."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Final, TypeVar

from tablewright import plugin
from tablewright.games.plugins.deals import DueDeal
from tablewright.games.plugins.faults import BrokenPromise
from tablewright.games.plugins.packing import check_numbers, is_untouched, pack, unpack
from tablewright.games.table import Ending
from tablewright.v1 import game_pb2

CODE: Final = re.compile("[A-Z][A-Z0-9_]{1,61}[A-Z0-9]")
_MAX_SCORE: Final = 999_999_999
"""As much as a sheet can say."""
_ENGINES_ENDINGS: Final = ("TIMED_OUT", "RESIGNED", "ABORTED")

_Answer = TypeVar("_Answer")


class Position:
    """What it says never changes. Making one, and each of its methods, calls into the plug-in.

    Every call finds the table as if it had just been unpacked. One that only asks seldom changes
    it, so its table serves the next call too, once that has been checked.
    """

    def __init__(self, table: plugin.Table, withdrawn: list[int] | None = None) -> None:
        self.state = pack(table)
        self._game = type(table)
        table = self.table()
        if len(self.state) > table.state_size:
            raise BrokenPromise(
                f"a state takes more than its `state_size` of {table.state_size} bytes"
            )
        check_numbers(self.state)
        self.withdrawn: list[int] = withdrawn or []
        self.players: int = table.players
        self.rules: dict[str, Any] = table.rules.copy()
        self.scores = _checked_scores(table)
        self.ending = _checked_ending(table.ending())
        self.winners = [] if self.ending is None else self._winners(table, None)
        self.deal = _checked_deal(table) if self.ending is None else None
        self.turn: int | None = None
        if self.ending is None and self.deal is None:
            self.turn = checked_seat(table, table.turn())
            if self.turn in self.withdrawn:
                raise BrokenPromise("a seat that has withdrawn may not have the turn")
        self._kept = [table]
        """It is a list so that, of two threads, only one can take the table."""
        self._is_checked = False
        self._legal: list[str] = []

    def table(self) -> plugin.Table:
        """One of the caller's own."""
        return unpack(self._game, self.state)

    def take_table(self) -> plugin.Table:
        """The same, for the caller that moves on from here."""
        is_checked, table = self._is_checked, self._take_kept()
        return table if is_checked or is_untouched(table, self.state) else self.table()

    def legal(self, limit: int) -> list[str]:
        """The first of the legal actions, unchecked. The caller may not change the list."""
        listed, is_plain = self._ask(lambda table: _first_of(table.legal_actions(), limit))
        if is_plain:
            self._legal = listed
        return listed

    def allows(self, text: str) -> bool:
        return text in self._legal or self._ask(lambda table: text in table.legal_actions())

    def _ask(self, question: Callable[[plugin.Table], _Answer]) -> _Answer:
        table = self._take_kept()
        answer = question(table)
        if not is_untouched(table, self.state):
            return question(self.table())
        self._is_checked = True
        self._kept.append(table)
        return answer

    def _take_kept(self) -> plugin.Table:
        try:
            return self._kept.pop()
        except IndexError:
            return self.table()

    def sides_left(self, resigned: int | None) -> list[int]:
        gone = self.withdrawn if resigned is None else [*self.withdrawn, resigned]
        return sides_without(gone, self.players, len(self.scores))

    def winners_without(self, resigned: int) -> list[int]:
        """If this seat ends the game by giving up."""
        if self.withdrawn:
            return self.sides_left(resigned)
        return self._winners(self.table(), resigned)

    def _winners(self, table: plugin.Table, resigned: int | None) -> list[int]:
        sides = sorted(set(table.winners(resigned)))
        if not all(type(side) is int and 0 <= side < len(table.scores) for side in sides):
            raise BrokenPromise("`winners` must give sides")
        return [side for side in sides if side in self.sides_left(None)]


def sides_without(gone: list[int], players: int, sides: int) -> list[int]:
    """Those that have a seat which has not given up."""
    return sorted({seat % sides for seat in range(players) if seat not in gone})


def _first_of(actions: Iterable[str], limit: int) -> tuple[list[str], bool]:
    """And whether `in` is sure to agree with them."""
    if isinstance(actions, list):
        return actions[:limit], True
    return list(islice(actions, limit)), isinstance(actions, Iterator)


def checked_seat(table: plugin.Table, seat: Any) -> int:
    if type(seat) is not int or not 0 <= seat < table.players:
        raise BrokenPromise("it named a seat that the table does not have")
    return seat


def _checked_scores(table: plugin.Table) -> list[int]:
    scores = table.scores
    if not 0 < len(scores) <= table.players or any(abs(score) > _MAX_SCORE for score in scores):
        raise BrokenPromise("`scores` must hold a number of up to nine digits for each side")
    return scores.copy()


def _checked_ending(code: Any) -> Ending | None:
    if code is None:
        return None
    if not isinstance(code, str) or not CODE.fullmatch(code) or code in _ENGINES_ENDINGS:
        raise BrokenPromise(
            "an ending must be a code in capitals, other than TIMED_OUT, RESIGNED and ABORTED"
        )
    return Ending(game_pb2.ENDING_PLUGIN, code)


def _checked_deal(table: plugin.Table) -> DueDeal | None:
    deal = table.deal_due()
    if deal is None:
        return None
    return DueDeal(deal, None if deal.seat is None else checked_seat(table, deal.seat))
