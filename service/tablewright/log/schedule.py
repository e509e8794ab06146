"""The table `due`: the games that wait for a bot's move or a time-out, and who is working on each."""

from abc import ABC, abstractmethod
from typing import Final, NamedTuple

from tablewright.match.duties import Duty

LONGEST_HOLD_MS: Final = 60_000


class Job(NamedTuple):
    """A row of `due`."""

    game_id: str
    position: int
    """Of the entry that it was written with."""


class Schedule(ABC):
    @abstractmethod
    def soonest(self) -> dict[Duty, int]:
        """The earliest time in `due` of each duty that has any row, held or not."""

    @abstractmethod
    def claim(
        self, duty: Duty, due_by_ms: int, now_ms: int, until_ms: int, limit: int
    ) -> list[Job]:
        """Take the earliest rows that are due and not held, and hold them until a time.

        Replicas that claim at once get different rows. A hold only shares out work, so it need not be
        durable. One that ends more than LONGEST_HOLD_MS from now counts for nothing.
        """

    @abstractmethod
    def hold(self, job: Job, until_ms: int) -> None:
        """Change when a hold ends, unless a later entry has replaced the row."""

    @abstractmethod
    def timed_games(self, after_id: str) -> list[str]:
        """The next PAGE ids, in order, of the games that wait for a time-out."""
