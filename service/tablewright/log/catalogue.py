"""Going through the games of a log, to list them or to account for every row."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Final

from tablewright.log.rows import GameRows, Strays
from tablewright.log.values import StoredGame

IDS_AT_ONCE: Final = 1024


class Catalogue(ABC):
    @abstractmethod
    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        """The games whose ids start with `prefix`, oldest first, then by id.

        A row whose id is no game's id is left out. One whose time is no integer comes last.
        """

    @abstractmethod
    def newest(
        self, owner: str | None, running: bool | None, before: tuple[int, str], limit: int
    ) -> list[StoredGame]:
        """Newest first, from just before a `created_ms` and an id, by an index. None stands for any."""

    def running_ids(self) -> set[str]:
        """From the index of running games alone, a page at a time."""
        game_ids, after = set[str](), (-(2**63), "")
        while (page := self._running_after(after)) and page[-1] > after:
            game_ids.update([game_id for _, game_id in page])
            after = page[-1]
        return game_ids

    @abstractmethod
    def _running_after(self, place: tuple[int, str]) -> list[tuple[int, str]]:
        """The `created_ms` and the id of the next IDS_AT_ONCE running games, in order."""

    @abstractmethod
    def count(self) -> int:
        """How many `games` should give, counted without the index that it goes by."""

    @abstractmethod
    def strays(self, prefix: str = "") -> Strays:
        """Among the ids that start with `prefix`. With none, this goes through every entry."""

    @abstractmethod
    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        """A whole game, whatever its columns hold, or its first `limit` entries."""


def is_id_prefix(text: str) -> bool:
    """Whether it is worth a query: a database may refuse other text, such as a NUL."""
    return not text.strip("0123456789abcdef")
