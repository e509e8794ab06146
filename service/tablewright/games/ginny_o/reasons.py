"""Why Ginny-O refuses an action. `errors.proto` explains each."""

from enum import Enum, auto


class GinnyOReason(Enum):
    OFF_THE_BOARD = auto()
    SQUARE_TAKEN = auto()
    NOT_IN_ONE_LINE = auto()
    GAP_IN_PLAY = auto()
    NOT_A_MELD = auto()
    MUST_COVER_CENTRE = auto()
    NOT_CONNECTED = auto()
    JOINS_SECTIONS = auto()
    CANNOT_EXCHANGE = auto()
    CANNOT_PASS = auto()
    OTHER_SECTION = auto()
    NOTHING_PLAYED = auto()
