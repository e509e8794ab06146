"""Tables that one seat cannot tell from the real one."""

from itertools import islice
from random import Random
from typing import Any, Final

from msgspec import msgpack

from tablewright import plugin
from tablewright.games.plugins.faults import BrokenPromise
from tablewright.games.plugins.packing import pack, unpack
from tablewright.games.plugins.search.playout import MOST_ACTIONS

_TRIES: Final = 20


class UnfitSamples(BrokenPromise):
    """A bot can do without them, but a review cannot."""


class Samples:
    """`sample` may keep or change what it is given, so each call gets a table and a view of its own."""

    def __init__(
        self, start: plugin.Table, scores: list[int], view: dict[str, Any], seat: int
    ) -> None:
        self.game = type(start)
        self.start = pack(start)
        self.players: int = start.players
        self.sides = len(start.scores)
        self.seat = seat
        self.work = 0
        self._scores = scores
        self._view = pack(view)

    def any(self, random: Random) -> plugin.Table:
        table = unpack(self.game, self.start)
        table.scores = self._scores.copy()
        table.sample(msgpack.decode(self._view), self.seat, random)
        return table

    def offering(self, actions: list[str], random: Random) -> bytes:
        """A packed table at which the seat is to move, and may take each of these actions."""
        for _ in range(_TRIES):
            state = pack(self.any(Random(random.getrandbits(32))))
            # What `sample` does cannot be counted, so it is guessed from the size of the table.
            self.work += 10 * len(state) + len(actions)
            if self._offers(unpack(self.game, state), actions):
                return state
        raise UnfitSamples("`sample` must give the seat its turn and its legal actions")

    def _offers(self, table: plugin.Table, actions: list[str]) -> bool:
        if table.ending() is not None or table.deal_due() is not None or table.turn() != self.seat:
            return False
        listed = set(islice(table.legal_actions(), MOST_ACTIONS))
        return all(each in listed or each in table.legal_actions() for each in actions)
