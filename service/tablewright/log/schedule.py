"""The table `due`: the games that wait for a bot's move or a time-out, and who is working on each."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Final, NamedTuple

from tablewright.match.duties import Duty

LONGEST_HOLD_MS: Final = 60_000


class Job(NamedTuple):
    """A row of `due`."""

    game_id: str
    position: int
    """Of the entry that it was written with."""


def soonest_query(due: str, is_usable: str) -> str:
    """One row, for `soonest_in`."""
    return "SELECT " + ", ".join(
        f"""(SELECT time_ms FROM {due} AS due WHERE duty = {duty.value} AND {is_usable}
        ORDER BY time_ms LIMIT 1)"""
        for duty in Duty
    )


def soonest_in(row: Sequence[int | None]) -> dict[Duty, int]:
    return {duty: ms for duty, ms in zip(Duty, row, strict=True) if ms is not None}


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
