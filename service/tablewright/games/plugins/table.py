"""A plug-in's table as the engine sees it.

The position is kept as data, and the plug-in is handed a table that is built anew for each call. So a
failed move changes nothing, and a game goes the same way in a server, which reads a state for every
move, as in an audit, which does not.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any, Final

import msgspec

from tablewright import plugin
from tablewright.games.plugins.data import write_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.moves import WORD, Dealt, Happened, Move, Moved
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.stream import Stream
from tablewright.games.table import MAX_ACTION_LENGTH, Action, Ending, Event, Table
from tablewright.v1 import errors_pb2, game_pb2

_CODE: Final = re.compile("[A-Z][A-Z0-9_]{1,61}[A-Z0-9]")
_MAX_SCORE: Final = 999_999_999
"""As much as a sheet can say."""
_ENGINES_ENDINGS: Final = ("TIMED_OUT", "RESIGNED", "ABORTED")
_REASONS_OF_RULES: Final = {
    errors_pb2.REASON_WRONG_PHASE,
    errors_pb2.REASON_CARD_NOT_HELD,
    errors_pb2.REASON_ILLEGAL_ACTION,
    *range(errors_pb2.REASON_BID_TOO_LOW, errors_pb2.REASON_STALE_STATE),
}


class Position:
    """A plug-in's table at rest: its data, and what it waits for. It never changes."""

    def __init__(self, table: plugin.Table) -> None:
        self._game = type(table)
        self._json = msgspec.json.encode(table, order="deterministic")
        table = self.table()
        self.state = write_data(msgspec.json.decode(self._json))
        """An encoded `Struct`."""
        if len(self.state) > table.state_size:
            raise BrokenPromise(
                f"a state takes more than its `state_size` of {table.state_size} bytes"
            )
        self.players = table.players
        self.rules = table.rules.copy()
        self.scores = _checked_scores(table)
        self.ending = _checked_ending(table.ending())
        self.winners = [] if self.ending is None else winners_at(table, None)
        self.deal = _checked_deal(table, table.deal_due()) if self.ending is None else None
        self.turn: int | None = None
        if self.ending is None and self.deal is None:
            self.turn = _checked_seat(table, table.turn())

    def table(self) -> plugin.Table:
        """One of the caller's own."""
        table: plugin.Table = msgspec.json.decode(self._json, type=self._game)
        return table


class PluginTable(Table):
    def __init__(self, title: str, position: Position) -> None:
        self.title = title
        self.position = position
        self.players = position.players
        self.scores = position.scores

    def turn(self) -> int | None:
        return self.position.turn

    def ending(self) -> Ending | None:
        return self.position.ending

    def winners(self, resigned_seat: int | None) -> list[int]:
        if resigned_seat is None:
            return self.position.winners
        with Contained(self.title, "name the winners"):
            return winners_at(self.position.table(), resigned_seat)

    def copy(self) -> "PluginTable":
        return PluginTable(self.title, self.position)

    def legal_actions(self, after: Action | None, limit: int) -> list[Action]:
        with Contained(self.title, "list the legal actions"):
            table = self.position.table()
            texts = iter(table.legal_actions())
            if isinstance(after, Move) and after.text() not in texts:  # This reads up to it.
                raise _refusal(table, after)
            return [move_of(table, text) for text in islice(texts, limit)]

    def apply(self, action: Action, events: list[Event]) -> None:
        assert isinstance(action, Move)
        seat = self.position.turn
        assert seat is not None
        with Contained(self.title, "take an action"):
            if action.text() not in self.position.table().legal_actions():
                raise _refusal(self.position.table(), action)
            table = self.position.table()
            effects = self._go_on(table, table.apply(action.text()))
            events.append(Moved(seat, action, action.verb in table.secret_verbs))
            events.extend(effects)

    def roll(self, stream: Stream) -> Event:
        deal = self.position.deal
        assert deal is not None
        places = list(range(len(deal.items)))
        return Dealt(deal.seat, [deal.items[stream.take(places)] for _ in range(deal.count)])

    def receive(self, chance: Event, events: list[Event]) -> None:
        assert isinstance(chance, Dealt)
        deal, scores = self.position.deal, self.scores
        assert deal is not None
        items = _in_order(deal, chance)
        with Contained(self.title, "receive a deal"):
            table = self.position.table()
            effects = self._go_on(table, table.receive(items.copy()))
        events.append(Dealt(deal.seat, items, deal.face_up, self.scores != scores))
        events.extend(effects)

    def _go_on(self, table: plugin.Table, told: Iterable[plugin.Event] | None) -> list[Event]:
        """Keep the position that `table` reaches. If `told` is a generator, that is once it has run."""
        effects = [_happened(table, event) for event in told or ()]
        after = Position(table)
        fixed = (self.players, self.position.rules, len(self.scores))
        if (after.players, after.rules, len(after.scores)) != fixed:
            raise BrokenPromise("`players`, `rules` and the number of sides may not change")
        self.position, self.scores = after, after.scores
        return effects


def move_of(table: plugin.Table, text: str) -> Move:
    verb, *words = text.split(" ")
    is_readable = len(text) <= MAX_ACTION_LENGTH and all(WORD.fullmatch(word) for word in words)
    if verb not in table.verbs or not is_readable:
        raise BrokenPromise("an action must be one of `verbs` and plain words, with single spaces")
    return Move(verb, words)


def winners_at(table: plugin.Table, resigned_seat: int | None) -> list[int]:
    sides = sorted(set(table.winners(resigned_seat)))
    if not all(type(side) is int and 0 <= side < len(table.scores) for side in sides):
        raise BrokenPromise("`winners` must give sides")
    return sides


def _refusal(table: plugin.Table, move: Move) -> Refusal:
    illegal = table.why_not(move.text())
    if illegal is None:
        return Refusal(Reason.ILLEGAL_ACTION, f"{quote(move.text())} is not allowed now.")
    # A client acts on reasons such as STALE_STATE, so a game may borrow only those of the rules.
    listed = errors_pb2.Reason.DESCRIPTOR.values_by_name.get(f"REASON_{illegal.reason}")
    if not _CODE.fullmatch(illegal.reason) or (listed and listed.number not in _REASONS_OF_RULES):
        raise BrokenPromise("a reason must be a code in capitals, and none of the service's own")
    return Refusal(Reason.ILLEGAL_ACTION, illegal.message, illegal.reason)


def _in_order(deal: plugin.Deal, chance: Dealt) -> list[str]:
    """The items as the deal lists them, so that one deal has one form."""
    if chance.seat != deal.seat or len(chance.items) != deal.count:
        receiver = "no seat" if deal.seat is None else f"seat {deal.seat}"
        raise Refusal(
            Reason.IMPOSSIBLE_CHANCE, f"The deal that is due is of {deal.count} to {receiver}."
        )
    lacking = Counter(chance.items) - Counter(deal.items)
    if lacking:
        raise Refusal(Reason.IMPOSSIBLE_CHANCE, f"There is no {quote(min(lacking))} left to deal.")
    return sorted(chance.items, key=deal.items.index)


def _happened(table: plugin.Table, event: plugin.Event) -> Event:
    if not isinstance(event, plugin.Event) or not WORD.fullmatch(event.name):
        raise BrokenPromise("an event must be an `Event` whose name is one word")
    seat = None if event.seat is None else _checked_seat(table, event.seat)
    return Happened(event.name, seat, write_data(event.data), bool(event.private))


def _checked_scores(table: plugin.Table) -> list[int]:
    scores = table.scores
    if not 0 < len(scores) <= table.players or any(abs(score) > _MAX_SCORE for score in scores):
        raise BrokenPromise("`scores` must hold a number of up to nine digits for each side")
    return scores.copy()


def _checked_ending(code: Any) -> Ending | None:
    if code is None:
        return None
    if not isinstance(code, str) or not _CODE.fullmatch(code) or code in _ENGINES_ENDINGS:
        raise BrokenPromise(
            "an ending must be a code in capitals, other than TIMED_OUT, RESIGNED and ABORTED"
        )
    return Ending(game_pb2.ENDING_PLUGIN, code)


def _checked_deal(table: plugin.Table, deal: plugin.Deal | None) -> plugin.Deal | None:
    if deal is None:
        return None
    items = list(deal.items)
    if not 0 < deal.count <= len(items) or not all(WORD.fullmatch(item) for item in items):
        raise BrokenPromise("a deal must take one or more of its items, and each must be one word")
    seat = None if deal.seat is None else _checked_seat(table, deal.seat)
    return plugin.Deal(items, deal.count, seat, bool(deal.face_up))


def _checked_seat(table: plugin.Table, seat: Any) -> int:
    if type(seat) is not int or not 0 <= seat < table.players:
        raise BrokenPromise("it named a seat that the table does not have")
    return seat
