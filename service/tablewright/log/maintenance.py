"""The writes that only an operator's command makes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager

from tablewright.log.ledger import LeafRow
from tablewright.log.values import NOTHING_DERIVED, Derived, Identity, StoredGame
from tablewright.record.chain import Link


class Filling(ABC):
    """An empty log that is becoming a copy of another."""

    @abstractmethod
    def add_leaves(self, rows: Sequence[LeafRow]) -> None:
        """Up to MOST_LEAVES."""

    @abstractmethod
    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None:
        """Any leaf of it that has not been added is queued."""

    @abstractmethod
    def remove_game(self, game_id: str) -> bool:
        """Take back a game, but not its leaves. False if it has not been added."""

    @abstractmethod
    def add_public_key(self, key_id: str, public_key: bytes) -> None: ...


class Maintenance(ABC):
    @abstractmethod
    def refile(
        self,
        game: StoredGame,
        links: Sequence[Link],
        entries_read: int,
        derived: Derived = NOTHING_DERIVED,
    ) -> bool:
        """Durably replace all of a damaged game's rows. False if it has gained an entry since.

        Its leaves stay, and any that it lacks is queued.
        """

    @abstractmethod
    def clear_remains(self, game_id: str) -> bool:
        """Delete a few of the rows that an archived game has left. False if there were none."""

    @abstractmethod
    def fill(self, identity: Identity) -> AbstractContextManager[Filling]:
        """Give a log that has no game and no leaf another identity, and games: all of it durably, or nothing.

        It is left with no heartbeat.
        """
