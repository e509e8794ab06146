"""A plug-in's table as the engine sees it.

Each step leads from one `Position` to a new one. So a failed move changes nothing, and a game goes the
same way in a server, which reads a state for every move, as in an audit, which does not.
"""

from collections.abc import Iterable
from itertools import islice
from typing import Final

from tablewright import plugin
from tablewright.games.plugins.data import write_data
from tablewright.games.plugins.deals import picked
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.moves import WORD, Dealt, Happened, Move, Moved, Verbs, Withdrew
from tablewright.games.plugins.position import CODE, Position, checked_seat
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Ending, Event, Table
from tablewright.v1 import errors_pb2

_ALL: Final = 2**31
_REASONS_OF_RULES: Final = {
    errors_pb2.REASON_WRONG_PHASE,
    errors_pb2.REASON_CARD_NOT_HELD,
    errors_pb2.REASON_ILLEGAL_ACTION,
    *range(errors_pb2.REASON_BID_TOO_LOW, errors_pb2.REASON_STALE_STATE),
}


class PluginTable(Table):
    def __init__(self, title: str, verbs: Verbs, position: Position) -> None:
        self.title = title
        self.position = position
        self.players = position.players
        self.scores = position.scores
        self._verbs = verbs

    def turn(self) -> int | None:
        return self.position.turn

    def ending(self) -> Ending | None:
        return self.position.ending

    def winners(self, resigned_seat: int | None) -> list[int]:
        if resigned_seat is None:
            return self.position.winners
        with Contained(self.title, "name the winners"):
            return self.position.winners_without(resigned_seat)

    def copy(self) -> "PluginTable":
        return PluginTable(self.title, self._verbs, self.position)

    def legal_texts(self, limit: int) -> list[str]:
        with Contained(self.title, "list the legal actions"):
            return self._verbs.checked(self.position.legal(limit)).copy()

    def legal_actions(self, after: Action | None, limit: int) -> list[Action]:
        if not isinstance(after, Move):
            return [Move.of(text) for text in self.legal_texts(limit)]
        with Contained(self.title, "list the legal actions"):
            table = self.position.table()
            texts = iter(table.legal_actions())
            if after.text() not in texts:  # This reads up to it.
                raise _refusal(table, after)
            return [Move.of(text) for text in self._verbs.checked(list(islice(texts, limit)))]

    def any_action(self, stream: Stream) -> Action:
        with Contained(self.title, "list the legal actions"):
            texts = self.position.legal(_ALL)
            if not texts:
                raise BrokenPromise("there must be a legal action")
            return self._verbs.move(texts[stream.below(len(texts))])

    def apply(self, action: Action, events: list[Event]) -> None:
        assert isinstance(action, Move)
        position, text = self.position, action.text()
        seat = position.turn
        assert seat is not None
        with Contained(self.title, "take an action"):
            if not position.allows(text):
                raise _refusal(position.table(), action)
            table = position.take_table()
            effects = self._go_on(table, table.apply(text), position.withdrawn)
            events.append(Moved(seat, action, action.verb in table.secret_verbs))
            events.extend(effects)

    def withdrawn(self) -> list[int]:
        return self.position.withdrawn

    def withdraw(self, seat: int, events: list[Event]) -> bool:
        position = self.position
        with Contained(self.title, "go on without a seat"):
            table = position.table()
            if not gives(type(table), "go_on_without") or len(position.sides_left(seat)) < 2:
                return False
            effects = self._go_on(table, table.go_on_without(seat), [*position.withdrawn, seat])
        events.append(Withdrew(seat))
        events.extend(effects)
        return True

    def roll(self, stream: Stream) -> Event:
        deal = self.position.deal
        assert deal is not None
        return Dealt(deal.seat, picked(deal, lambda bound: stream.below(bound)))

    def receive(self, chance: Event, events: list[Event]) -> None:
        assert isinstance(chance, Dealt)
        position = self.position
        deal = position.deal
        assert deal is not None
        items = deal.in_order(chance)
        with Contained(self.title, "receive a deal"):
            table = position.take_table()
            effects = self._go_on(table, table.receive(items.copy()), position.withdrawn)
        events.append(Dealt(deal.seat, items, deal.face_up, self.scores != position.scores))
        events.extend(effects)

    def _go_on(
        self, table: plugin.Table, told: Iterable[plugin.Event] | None, withdrawn: list[int]
    ) -> list[Event]:
        """Keep the position that `table` reaches. If `told` is a generator, that is once it has run."""
        effects = [_happened(table, event) for event in told or ()]
        after = Position(table, withdrawn)
        is_same_table = after.players == self.players and len(after.scores) == len(self.scores)
        if not is_same_table or after.rules != self.position.rules:
            raise BrokenPromise("`players`, `rules` and the number of sides may not change")
        self.position, self.scores = after, after.scores
        return effects


def gives(game: type[plugin.Table], method: str) -> bool:
    """Whether a game has its own form of an optional method."""
    return getattr(game, method) is not getattr(plugin.Table, method)


def _refusal(table: plugin.Table, move: Move) -> Refusal:
    illegal = table.why_not(move.text())
    if illegal is None:
        return Refusal(Reason.ILLEGAL_ACTION, f"{quote(move.text())} is not allowed now.")
    # A client acts on reasons such as STALE_STATE, so a game may borrow only those of the rules.
    listed = errors_pb2.Reason.DESCRIPTOR.values_by_name.get(f"REASON_{illegal.reason}")
    if not CODE.fullmatch(illegal.reason) or (listed and listed.number not in _REASONS_OF_RULES):
        raise BrokenPromise("a reason must be a code in capitals, and none of the service's own")
    return Refusal(Reason.ILLEGAL_ACTION, illegal.message, illegal.reason)


def _happened(table: plugin.Table, event: plugin.Event) -> Event:
    if not isinstance(event, plugin.Event) or not WORD.fullmatch(event.name):
        raise BrokenPromise("an event must be an `Event` whose name is one word")
    seat = None if event.seat is None else checked_seat(table, event.seat)
    return Happened(event.name, seat, write_data(event.data), bool(event.private))
