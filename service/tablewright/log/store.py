"""A store keeps the signed entries of games, which are the truth. Each of its other jobs is a part.

Every method blocks, and may be called from any thread.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Self

from tablewright.log.catalogue import Catalogue
from tablewright.log.database import Database
from tablewright.log.heartbeat import Heartbeat
from tablewright.log.ledger import Ledger
from tablewright.log.listening import Audience
from tablewright.log.maintenance import Maintenance
from tablewright.log.schedule import Schedule
from tablewright.log.snapshots import Snapshots
from tablewright.log.values import (
    NOTHING_DERIVED,
    PAGE,
    Append,
    Derived,
    Identity,
    StoredGame,
    WholeGame,
)
from tablewright.record.chain import Link


class Store(ABC):
    catalogue: Catalogue
    heartbeat: Heartbeat
    ledger: Ledger
    maintenance: Maintenance
    schedule: Schedule
    snapshots: Snapshots
    _db: Database

    @property
    def identity(self) -> Identity:
        return self._db.identity

    @property
    def is_outdated(self) -> bool:
        """Whether it is of an older schema, so that opening it for writing would migrate it."""
        return self._db.is_outdated

    @property
    def keeps_derived(self) -> bool:
        """False for a log of schema 1 that is read as it is. It has no owner, due row or snapshot."""
        return self._db.keeps_derived

    @property
    def keeps_ledger(self) -> bool:
        """False for a log of schema 3 or older that is read as it is. Its ledger reads as empty."""
        return self._db.keeps_ledger

    @property
    def location(self) -> str:
        """Where the log is, fit to show: it holds no password."""
        return self._db.location

    def create(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> bool:
        return self.create_all([WholeGame(game, links, derived)])

    @abstractmethod
    def create_all(self, games: Sequence[WholeGame]) -> bool:
        """Durably add games with their entries, all or none. False if a game or a leaf has an id of theirs.

        Two calls that share any id must share their first.
        """

    @abstractmethod
    def append(self, appends: Sequence[Append]) -> list[bool]:
        """Compare and append up to PAGE entries, durably, and tell for each whether it is in the log.

        One goes in if its position is free and the entry before has its `previous_hash`. Its
        deadline and its snapshot are written with it, or not at all.
        """

    @abstractmethod
    def read(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        """A game's entries from a position on, in order."""

    @abstractmethod
    def last(self, game_id: str) -> Link | None: ...

    @abstractmethod
    def ends(self, game_ids: Sequence[str]) -> list[Link]:
        """The first and the latest entry of each of up to PAGE games, in any order."""

    @abstractmethod
    def heads(self, game_ids: Sequence[str]) -> dict[str, int]:
        """The latest position of each of these games that has any entry."""

    def running_among(self, game_ids: Sequence[str]) -> list[str]:
        """In the same order. A game that the log lacks is not running."""
        running = self._running_among(game_ids)
        return [game_id for game_id in game_ids if game_id in running]

    @abstractmethod
    def _running_among(self, game_ids: Sequence[str]) -> set[str]: ...

    @abstractmethod
    def listen(self, audience: Audience, stop: threading.Event) -> None:
        """Tell of other processes' appends until `stop` is set. It outlasts an outage."""

    @abstractmethod
    def game(self, game_id: str) -> StoredGame | None: ...

    @abstractmethod
    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        """Adding one twice is harmless."""

    @abstractmethod
    def public_keys(self) -> dict[str, bytes]: ...

    def check(self) -> None:
        """Raise LogError unless the log can be read and, as far as is known, written."""
        self._db.check()

    def size_bytes(self) -> int:
        """Without the journal. Only SQLite can cheaply leave out the space that it will use again."""
        return self._db.size_bytes()

    def close(self) -> None:
        self._db.close()

    def links(self, game_id: str) -> Iterator[Link]:
        """All of a game's entries, a page at a time."""
        start = 0
        while True:
            page = self.read(game_id, start)
            yield from page
            if len(page) < PAGE:
                return
            start = page[-1].position + 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
