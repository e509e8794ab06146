"""Why a match refuses what the rules of its game might allow. `errors.proto` explains each."""

from enum import Enum, auto


class TableReason(Enum):
    BAD_CLOCK = auto()
    GAME_PAUSED = auto()
    SEAT_HELD_BY_BOT = auto()
    OUT_OF_TIME = auto()
    NO_EFFECT = auto()


class Breach(Enum):
    """What no honest server asks of a match. Only an audit meets these: docs/findings.md explains each."""

    WRONG_SENDER = auto()
    WRONG_TIME = auto()
    EARLY_TIMEOUT = auto()
