"""Why a match refuses what the rules of its game might allow. `errors.proto` explains each."""

from enum import Enum, auto


class TableReason(Enum):
    BAD_CLOCK = auto()
    GAME_PAUSED = auto()
    SEAT_HELD_BY_BOT = auto()
    OUT_OF_TIME = auto()
    NO_EFFECT = auto()
    HINT_FORBIDDEN = auto()


class SigningReason(Enum):
    BAD_PLAYER_KEY = auto()
    UNCLEAR_SPELLING = auto()
    CUT_MISMATCH = auto()
    SEAT_TAKEN = auto()
    ROSTER_CLOSED = auto()
    NO_SIGNING = auto()
    UNSIGNED_ACTION = auto()
    WRONG_SIGNATURE = auto()
    WRONG_PLAYER_KEY = auto()


class Breach(Enum):
    """What no honest server writes. Only an audit gives these names: docs/findings.md explains each."""

    WRONG_SENDER = auto()
    WRONG_TIME = auto()
    EARLY_TIMEOUT = auto()
    STALE_SIGNATURE = auto()
