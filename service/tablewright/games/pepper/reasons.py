"""Why Pepper refuses an action. `errors.proto` explains each."""

from enum import Enum, auto


class PepperReason(Enum):
    BID_TOO_LOW = auto()
    BID_OUT_OF_RANGE = auto()
    DEALER_MUST_BID = auto()
    MUST_FOLLOW_SUIT = auto()
