"""What a game waits for a server to do."""

from enum import IntEnum
from typing import NamedTuple


class Duty(IntEnum):
    """The numbers are stored."""

    TIME_OUT = 1
    BOT = 2
    """A quick bot's move, at a table where a person holds a seat."""
    BOTS_ALONE = 3
    """Any bot's move, where none does."""
    SEARCH = 4
    """A strong bot's move, where one does."""


class Due(NamedTuple):
    duty: Duty
    time_ms: int
    """The deadline or, for a bot, the time of the latest entry."""
