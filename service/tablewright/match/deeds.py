"""What is done in a refereed game, and who may send what."""

from typing import Final

from tablewright.engine.game import ABORT, RESIGN, Game
from tablewright.games.refusal import Refusal
from tablewright.games.table import Action
from tablewright.match.reasons import Breach
from tablewright.match.table_actions import HOST_TOKEN_REPLACED, TableAction
from tablewright.v1 import log_pb2

BY_SEAT: Final[int] = log_pb2.SENDER_SEAT
BY_HOST: Final[int] = log_pb2.SENDER_HOST
BY_OPERATOR: Final[int] = log_pb2.SENDER_OPERATOR
BY_BOT: Final[int] = log_pb2.SENDER_BOT
BY_CLOCK: Final[int] = log_pb2.SENDER_CLOCK
SENDERS: Final[dict[int, str]] = {
    BY_SEAT: "seat",
    BY_HOST: "host",
    BY_OPERATOR: "operator",
    BY_BOT: "bot",
    BY_CLOCK: "clock",
}


class _Permit:
    """Who may send one kind of deed, and whether it names a seat. None leaves that open."""

    def __init__(self, senders: list[int], names_seat: bool | None, rule: str) -> None:
        self.senders = senders
        self.names_seat = names_seat
        self.rule = rule


# The table of who may send what.
_MOVE: Final = _Permit(
    [BY_SEAT, BY_HOST, BY_BOT, BY_CLOCK],
    True,
    "A move names its seat, and comes from that seat, the host, a bot or the clock.",
)
_RESIGNATION: Final = _Permit(
    [BY_SEAT, BY_HOST, BY_CLOCK],
    True,
    "A resignation names its seat, and comes from that seat, the host or the clock.",
)
_ABORT: Final = _Permit(
    [BY_HOST, BY_OPERATOR], False, "An abort comes from the host or the operator, for no seat."
)
_LEAVING: Final = _Permit(
    [BY_SEAT, BY_HOST], True, "A seat leaves and returns by its own word or the host's."
)
_PAUSING: Final = _Permit([BY_HOST], False, "Only the host pauses and resumes, for no seat.")
_TABLE_ACTIONS: Final = {
    "leave": _LEAVING,
    "return": _LEAVING,
    "pause": _PAUSING,
    "resume": _PAUSING,
    "give_time": _Permit([BY_HOST], True, "Only the host gives time, to a seat."),
    "token_replaced": _Permit([BY_HOST], None, "Only the host replaces a token."),
    HOST_TOKEN_REPLACED: _Permit(
        [BY_HOST], False, "Only the host replaces the host's token, for no seat."
    ),
    "outage": _Permit([BY_CLOCK], False, "Only the server gives back an outage, for no seat."),
    "sit": _Permit([BY_SEAT], True, "Only a player sits down, in a seat of their own."),
    "cut": _Permit([BY_SEAT], True, "Only a player cuts, for a seat of their own."),
}
_MAY_ADD_NOTE: Final = [BY_HOST, BY_OPERATOR]


class Signature:
    """A player's word for one deed. Whether it holds is for `record/player_signatures.py` to say."""

    def __init__(self, answers: int, spelling: bytes, signature: bytes) -> None:
        self.answers = answers
        """The position whose receipt was signed."""
        self.spelling = spelling
        """The encoded `Action` as it was sent. Empty for a sitting and for a cut."""
        self.signature = signature


class Deed:
    """An action, and who sent it for which seat."""

    def __init__(
        self,
        sender: int,
        seat: int | None,
        action: Action,
        note: str,
        signed: Signature | None = None,
    ) -> None:
        self.sender = sender
        """A value of `Sender`."""
        self.seat = seat
        self.action = action
        self.note = note
        self.signed = signed

    def is_move(self) -> bool:
        """A resignation and an abort are moves."""
        return not isinstance(self.action, TableAction)

    def gives_up(self) -> bool:
        return self.action is RESIGN or self.action is ABORT

    def broken_rule(self) -> str | None:
        """Why its sender may not send such a deed, for whichever seat."""
        permit = _permit_for(self.action)
        if self.sender not in permit.senders:
            return permit.rule
        if self.note and self.sender not in _MAY_ADD_NOTE:
            return "Only the host or the operator adds a note."
        if self.signed is not None and self.sender != BY_SEAT:
            return "Only a seat signs an action."
        return None

    def check_sender(self) -> None:
        permit = _permit_for(self.action)
        if permit.names_seat is not None and permit.names_seat != (self.seat is not None):
            raise Refusal(Breach.WRONG_SENDER, permit.rule)
        if rule := self.broken_rule():
            raise Refusal(Breach.WRONG_SENDER, rule)


def deed_in(game: Game, sender: int, seat: int | None, action: Action, note: str) -> Deed:
    """A caller's deed, as the log has it. With no seat, it is for the one to move."""
    if not _permit_for(action).names_seat:
        return Deed(sender, None, action, note)
    return Deed(sender, game.turn() if seat is None else seat, action, note)


def _permit_for(action: Action) -> _Permit:
    if isinstance(action, TableAction):
        return _TABLE_ACTIONS[action.name()]
    return _ABORT if action is ABORT else _RESIGNATION if action is RESIGN else _MOVE
