"""Saying no: a stable reason for programs, and a sentence for the player."""

from enum import Enum, auto
from typing import Final

from mypy_extensions import i64

_QUOTED_CHARACTERS: Final = 40
_LONGEST_CAUSE: Final = 200


class Reason(Enum):
    """The reasons that any game can meet. `errors.proto` explains each."""

    MALFORMED_REQUEST = auto()
    MALFORMED_ACTION = auto()
    WRONG_GAME = auto()
    IMPOSSIBLE_STATE = auto()
    UNKNOWN_RULESET = auto()
    BAD_PLAYERS = auto()
    BAD_TABLE_RULE = auto()
    NO_SUCH_SEAT = auto()
    SCRIPT_EXHAUSTED = auto()
    IMPOSSIBLE_CHANCE = auto()
    UNREADABLE_LINE = auto()
    WRONG_SCORE = auto()
    BAD_BOT = auto()
    REFEREED_GAMES_ONLY = auto()

    GAME_OVER = auto()
    NOT_YOUR_TURN = auto()
    WRONG_PHASE = auto()
    CARD_NOT_HELD = auto()
    ILLEGAL_ACTION = auto()
    AWAITING_PLAYERS = auto()

    LIMIT_EXCEEDED = auto()
    PLUGIN_FAULT = auto()


class Refusal(Exception):
    """A call that is turned down. Nothing has changed."""

    def __init__(self, reason: Enum, message: str, code: str = "") -> None:
        """`reason` is named as in `errors.proto`. Only a plug-in gives a `code` of its own."""
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.code: str = code or reason.name

    def reworded(self, message: str) -> "Refusal":
        return Refusal(self.reason, message, self.code)


def quote(text: str) -> str:
    r"""A little of a caller's text, made safe for a message, a header and a terminal.

    >>> print(quote("bid\x1b[2J"))
    'bid\x1b[2J'
    """
    if len(text) > _QUOTED_CHARACTERS:
        return repr(text[:_QUOTED_CHARACTERS]) + "..."
    return repr(text)


def one_line(cause: str) -> str:
    """The start of an exception's text, made safe for a message and a terminal."""
    return "".join([each if each.isprintable() else " " for each in cause[:_LONGEST_CAUSE]])


def expected(what: str, found: str) -> Refusal:
    return Refusal(Reason.MALFORMED_ACTION, f"Expected {what}, but found {quote(found)}.")


def impossible_state(message: str) -> Refusal:
    return Refusal(Reason.IMPOSSIBLE_STATE, f"This state is impossible: {message}.")


def within(name: str, value: i64, low: i64, high: i64) -> i64:
    """A number of a state, if it is in bounds."""
    if not low <= value <= high:
        raise impossible_state(f"{name} is {value}, and must be from {low} to {high}")
    return value


def nothing_hidden() -> Refusal:
    return Refusal(Reason.GAME_OVER, "The game is over, so nothing is hidden.")
