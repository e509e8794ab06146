"""Playing a plug-in's bare table on, with no knowledge of its game.

Uniformly random play would not do: where drawing is always legal, it draws for ever. Here each seat
takes the legal action that it has used least, so a seat that has just drawn would rather play a card.
"""

from collections.abc import Iterable
from itertools import islice
from random import Random
from typing import Final

import msgspec

from tablewright import plugin
from tablewright.games.plugins.faults import BrokenPromise

MOST_ACTIONS: Final = 1000
"""A bot looks at no more of a seat's legal actions than these."""

STEP: Final = 16
"""The work of a move or a deal. Listing one action is 1."""


def rebuilt(table: plugin.Table) -> plugin.Table:
    return msgspec.json.decode(msgspec.json.encode(table, order="deterministic"), type=type(table))


class Luck:
    """The deals to come, and each seat's whims. Playouts that share it differ only by their first move."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._random = Random(~seed << 32)
        self._costs: dict[tuple[int, str], float] = {}

    def cost(self, seat: int, action: str) -> float:
        """How much each use of an action puts the seat off it."""
        cost = self._costs.get((seat, action))
        if cost is None:
            cost = self._costs[seat, action] = self._random.random()
        return cost


class Playout:
    def __init__(self, table: plugin.Table, luck: Luck) -> None:
        self.table = rebuilt(table)
        self.work = 0
        self.dealt = 0
        """How many items have been dealt since the last move."""
        self._luck = luck
        self._chance = Random(luck.seed)
        self._uses: dict[tuple[int, str], int] = {}

    def is_over(self) -> bool:
        return self.table.ending() is not None

    def step(self) -> None:
        deal = self.table.deal_due()
        if deal is None:
            self.move(self._choice())
        else:
            self.dealt += deal.count
            items = list(deal.items)
            if deal.put_back:
                places = self._chance.choices(range(len(items)), k=deal.count)
            else:
                places = self._chance.sample(range(len(items)), deal.count)
            self._go_on(self.table.receive([items[place] for place in sorted(places)]))

    def move(self, action: str) -> None:
        self.dealt = 0
        self._go_on(self.table.apply(action))

    def _choice(self) -> str:
        seat = self.table.turn()
        actions: list[str] = list(islice(self.table.legal_actions(), MOST_ACTIONS))
        if not actions:
            raise BrokenPromise("there must be a legal action")
        self.work += len(actions)
        uses, luck = self._uses, self._luck
        costs = [(uses.get((seat, each), 0) + 1) * luck.cost(seat, each) for each in actions]
        chosen = actions[costs.index(min(costs))]
        uses[seat, chosen] = uses.get((seat, chosen), 0) + 1
        return chosen

    def _go_on(self, events: Iterable[plugin.Event] | None) -> None:
        for _ in events or ():  # A generator changes the table only as it runs.
            pass
        self.table = rebuilt(self.table)
        self.work += STEP
