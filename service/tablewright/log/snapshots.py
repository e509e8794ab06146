"""The table `snapshots`, a cache. record/snapshots.py says what one holds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from tablewright.record.snapshots import Snapshot


class Snapshots(ABC):
    @abstractmethod
    def latest(self, game_id: str, before: int) -> Snapshot | None:
        """The latest before a position."""

    @abstractmethod
    def add(self, game_id: str, snapshots: Sequence[Snapshot]) -> None:
        """Each replaces any at its position. A game that has been removed gets none."""
