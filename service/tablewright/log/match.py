"""A refereed game as its entries leave it, and who may add which entry.

The referee, a server's replay, the audit and the operator's abort all advance a game by `Match.after`.
A match never changes, and knows no I/O, clock or key.

Two counts are kept apart. `Match.position` counts entries, and the log, receipts and watches go by it.
`Game.position` counts moves, and chance goes by it.
"""

from typing import Final

from tablewright.engine.game import ABORT, Game
from tablewright.games.refusal import Refusal
from tablewright.games.table import Action, Event
from tablewright.log.flaws import Flaw
from tablewright.v1 import log_pb2

BY_SEAT: Final[int] = log_pb2.SENDER_SEAT
BY_HOST: Final[int] = log_pb2.SENDER_HOST
BY_OPERATOR: Final[int] = log_pb2.SENDER_OPERATOR


class _Permit:
    """Who may send one kind of deed, and whether it names a seat."""

    def __init__(self, senders: list[int], names_seat: bool, rule: str) -> None:
        self.senders = senders
        self.names_seat = names_seat
        self.rule = rule


# The table of who may send what. A resignation is a move.
_MOVE: Final = _Permit(
    [BY_SEAT, BY_HOST], True, "A move names its seat, and comes from that seat or the host."
)
_ABORT: Final = _Permit(
    [BY_HOST, BY_OPERATOR], False, "An abort comes from the host or the operator, for no seat."
)
_MAY_ADD_NOTE: Final = [BY_HOST, BY_OPERATOR]


class Deed:
    """An action, and who sent it for which seat."""

    def __init__(self, sender: int, seat: int | None, action: Action, note: str) -> None:
        self.sender = sender
        """A value of `Sender`."""
        self.seat = seat
        self.action = action
        self.note = note

    def is_permitted(self) -> bool:
        """Whether its sender may send such a deed, for whichever seat."""
        may_send = self.sender in _permit_for(self.action).senders
        return may_send and (not self.note or self.sender in _MAY_ADD_NOTE)


class Match:
    """`game` is never changed, here or by a caller.

    `time_ms`, `deed` and `events` are those of the latest entry. A sealed state does not keep them.
    """

    def __init__(
        self, game: Game, position: int, time_ms: int, deed: Deed | None, events: list[Event]
    ) -> None:
        self.game = game
        self.position = position
        self.time_ms = time_ms
        self.deed = deed
        self.events = events

    def after(self, deed: Deed, time_ms: int) -> "Match":
        """The match one entry later. Raises Refusal if the sender or the rules forbid the deed."""
        self.game.check_running()
        _check_sender(deed)
        game = self.game.copy()
        events = game.settle(game.act(deed.seat, deed.action))
        return Match(game, self.position + 1, time_ms, deed, events)

    def with_script(self, chances: list[Event]) -> "Match":
        """For a reader that lacks the seed: the next entry is to make these deals and draws."""
        game = self.game.copy()
        game.script = chances
        return Match(game, self.position, self.time_ms, self.deed, self.events)

    def needs(self) -> list[str]:
        """The features that the latest entry is the first to need."""
        if self.position > 0:
            return []
        return sorted(self.game.ruleset.features(self.game.table))


def new_match(game: Game, time_ms: int) -> Match:
    """Position 0, from a game that has its seed or script and waits for its first deal."""
    dealt = game.copy()
    return Match(dealt, 0, time_ms, None, dealt.settle([]))


def deed_in(game: Game, sender: int, seat: int | None, action: Action, note: str) -> Deed:
    """A caller's deed, as the log has it. With no seat, it is for the one to move."""
    if not _permit_for(action).names_seat:
        return Deed(sender, None, action, note)
    return Deed(sender, game.turn() if seat is None else seat, action, note)


def _permit_for(action: Action) -> _Permit:
    return _ABORT if action is ABORT else _MOVE


def _check_sender(deed: Deed) -> None:
    permit = _permit_for(deed.action)
    if deed.sender not in permit.senders or permit.names_seat != (deed.seat is not None):
        raise Refusal(Flaw.WRONG_SENDER, permit.rule)
    if deed.note and deed.sender not in _MAY_ADD_NOTE:
        raise Refusal(Flaw.WRONG_SENDER, "Only the host or the operator adds a note.")
