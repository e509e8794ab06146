"""The log's clock, and the record of when no server could take a move."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Final, NamedTuple

DOWNTIMES_KEPT: Final = 1000
LATEST_BEAT_MS: Final = 10_000
"""A beat may wait this long for the log, and so come after others that bear a later time."""
END_OF_BEATS_MS: Final = 2**47
"""In the year 6429. A later heartbeat is junk."""
ANY_SERVER: Final = 1
"""The row of `heartbeat` that every beat writes. Each other row is for the servers with one ability."""


class Downtime(NamedTuple):
    """A time in which no server could take a move."""

    start_ms: int
    end_ms: int


class Beats(NamedTuple):
    """What the log holds once a beat has been written."""

    times_ms: dict[int, int]
    """The latest beat of each row."""
    downtimes: list[Downtime]


class Heartbeat(ABC):
    @abstractmethod
    def now_ms(self) -> int:
        """The database's own clock, which all replicas go by."""

    @abstractmethod
    def beat(self, now_ms: int, gap_ms: int, known_ms: int, abilities: Sequence[int] = ()) -> Beats:
        """Record that a server can take moves. The result has the downtimes that end after `known_ms`.

        If the last beat, of any server, is more than `gap_ms` ago, the time since then is a downtime. A
        log that has had none counts from 0. The latest 1,000 are kept. This fails whenever an append would.

        The heartbeat never goes back while any game is due. Otherwise it may, and later downtimes then go.
        """
