"""The writes that only an operator's command makes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager

from tablewright.log.values import NOTHING_DERIVED, Derived, Identity, StoredGame
from tablewright.record.chain import Link


class Filling(ABC):
    """An empty log that is becoming a copy of another."""

    @abstractmethod
    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None: ...

    @abstractmethod
    def add_public_key(self, key_id: str, public_key: bytes) -> None: ...


class Maintenance(ABC):
    @abstractmethod
    def refile(self, game: StoredGame, links: Sequence[Link], entries_read: int) -> bool:
        """Durably replace all of a damaged game's rows. False if it has gained an entry since.

        It is left with no row in `due`, and no snapshot.
        """

    @abstractmethod
    def fill(self, identity: Identity) -> AbstractContextManager[Filling]:
        """Give a log that has no game another identity, and games: all of it durably, or nothing.

        It is left with no heartbeat.
        """
