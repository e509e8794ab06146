"""Why a match refuses what the rules of its game might allow. `errors.proto` explains each."""

from enum import Enum, auto


class TableReason(Enum):
    BAD_CLOCK = auto()
    GAME_PAUSED = auto()
    SEAT_HELD_BY_BOT = auto()
    OUT_OF_TIME = auto()
    NO_EFFECT = auto()
