"""Playing a plug-in's bare table on, with no knowledge of its game.

Uniformly random play would not do. Where there are fifty bids and one call it would hardly ever call, and
where drawing is always legal it would draw for ever. So each seat has a random reluctance to take each
action, which is greater if the verb has many actions, and grows with use. It takes what it minds least.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from random import Random
from typing import Any, Final

from tablewright import plugin
from tablewright.games.plugins.deals import picked
from tablewright.games.plugins.faults import BrokenPromise
from tablewright.games.plugins.packing import pack, unpack

MOST_ACTIONS: Final = 1000
"""A bot looks at no more of a seat's legal actions than these."""

STEP: Final = 50
"""The work of a move or a deal. Each action or item listed adds 1, and so do 16 bytes of the table."""


class Luck:
    """The deals to come, and each seat's reluctances. Playouts that share it are fair to compare."""

    def __init__(self, seed: int, players: int) -> None:
        self.seed = seed
        self.reluctances: list[dict[str, float]] = [{} for _ in range(players)]
        self._random = Random(f"reluctances {seed}")

    def meet(self, seat: int, actions: list[str]) -> None:
        known = self.reluctances[seat]
        verbs = [action.partition(" ")[0] for action in actions]
        counts = Counter(verbs)
        for action, verb in zip(actions, verbs, strict=True):
            if action not in known:
                known[action] = self._random.random() * counts[verb]


class Playout:
    """As in a real game, the table is unpacked anew for each step. So no constant of the rules can change."""

    def __init__(self, game: type[plugin.Table], state: bytes, luck: Luck) -> None:
        self.table = unpack(game, state)
        """For asking about. It is never moved on."""
        self.steps = 0
        self.work = 0
        self.last_deal: Any = None
        """The `Deal`, if the last step was one."""
        self._game = game
        self._state = state
        self._luck = luck
        self._chance: Random | None = None
        self._reluctances = [each.copy() for each in luck.reluctances]

    def is_over(self) -> bool:
        return self.table.ending() is not None

    def is_new_round(self) -> bool:
        """Whether hands are going round. One seat's roll or draw is no fair place to stop."""
        last = self.last_deal
        due: Any = None if last is None or last.face_up else self.table.deal_due()
        return due is not None and not due.face_up and due.seat != last.seat

    def step(self) -> None:
        deal = self.table.deal_due()
        if deal is None:
            self.move(self._choice(self.table.turn()))
            return
        self._chance = self._chance or Random(self._luck.seed)
        self.last_deal = deal
        self.work += len(deal.items)
        table = unpack(self._game, self._state)
        self._go_on(table, table.receive(picked(deal, self._chance.randrange)))

    def move(self, action: str) -> None:
        self.last_deal = None
        table = unpack(self._game, self._state)
        self._go_on(table, table.apply(action))

    def _go_on(self, table: plugin.Table, events: Iterable[plugin.Event] | None) -> None:
        for _ in events or ():  # A generator changes the table only as it runs.
            pass
        self._state = pack(table)
        self.table = unpack(self._game, self._state)
        self.steps += 1
        self.work += STEP + len(self._state) // 16

    def _choice(self, seat: int) -> str:
        actions: list[str] = list(islice(self.table.legal_actions(), MOST_ACTIONS))
        self.work += len(actions)
        if not actions:
            raise BrokenPromise("there must be a legal action")
        if len(actions) == 1:
            return actions[0]
        own = self._reluctances[seat]
        if not all(map(own.__contains__, actions)):
            self._luck.meet(seat, actions)
            own = self._reluctances[seat] = self._luck.reluctances[seat] | own
        chosen = min(actions, key=own.__getitem__)
        own[chosen] *= 16
        return chosen
