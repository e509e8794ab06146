"""What may be wrong with a signed game, besides a refusal of the match. docs/findings.md explains each."""

from enum import Enum, auto
from typing import NamedTuple

from tablewright.engine.rulesets import is_built_in


class Flaw(Enum):
    UNREADABLE_ENTRY = auto()
    BAD_SIGNATURE = auto()
    FOREIGN_ENTRY = auto()
    MISPLACED_ENTRY = auto()
    BROKEN_CHAIN = auto()
    UNKNOWN_KEY = auto()
    WRONG_KEY_ID = auto()
    UNTRUSTED_KEY = auto()
    MALFORMED_ENTRY = auto()
    WRONG_SEED = auto()
    WRONG_DEAL = auto()
    WRONG_EVENTS = auto()
    ALTERED_ACTION = auto()
    OTHER_PLAYER_KEY = auto()
    CUT_SHORT = auto()
    REWRITTEN = auto()
    GAME_MISSING = auto()
    CLOSED_AS_DAMAGED = auto()
    MISFILED = auto()
    STRAY_ROWS = auto()
    DAMAGED_IDENTITY = auto()
    BAD_PROOF = auto()
    MISSING_LEAF = auto()
    WRONG_LEAF = auto()
    BROKEN_LEDGER = auto()
    HEAD_NOT_EXTENDED = auto()
    FORKED_LEDGER = auto()
    BROKEN_ROUND = auto()


class Unknown(Enum):
    """Why a game cannot be judged, besides the reasons UNKNOWN_RULESET and PLUGIN_FAULT."""

    UNKNOWN_FEATURE = auto()
    UNKNOWN_TABLE_RULE = auto()
    UNKNOWN_SENDER = auto()
    UNKNOWN_FIELD = auto()


class Fault(NamedTuple):
    flaw: Flaw
    position: int
    message: str


def by_the_rules_of(game: str, message: str, theirs: str = "the server's") -> str:
    """For a finding that rests on a game's rules. An edit to a plug-in's makes honest games fail."""
    if not game or is_built_in(game):
        return message
    return f"{message} The installed plug-in may differ from {theirs}."


class Unsound(Exception):
    """`reason` is the name of a `Flaw` or of a `Reason`."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message


class CannotJudge(Exception):
    """The entry needs a later release, or a plug-in that is missing or has failed.

    `reason` is the name of an `Unknown` or of a `Reason`.
    """

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
