"""What a store of the log must do. Its methods block, and may be called from any thread."""

import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Final, NamedTuple, Self

from tablewright.log.listening import Audience
from tablewright.log.rows import GameRows, Strays
from tablewright.match.duties import Due, Duty
from tablewright.match.match import Match
from tablewright.record.chain import Link
from tablewright.record.snapshots import Snapshot

PAGE: Final = 128
"""The rows to read or append at once, so that memory stays flat and no lock is held for long."""

LONGEST_HOLD_MS: Final = 60_000

DOWNTIMES_KEPT: Final = 1000
LATEST_BEAT_MS: Final = 10_000
"""A beat may wait this long for the log, and so come after others that bear a later time."""
END_OF_BEATS_MS: Final = 2**47
"""In the year 6429. A later heartbeat is junk."""
ANY_SERVER: Final = 1
"""The row of `heartbeat` that every beat writes. Each other row is for the servers with one ability."""

PROBE_BYTES: Final = 2**16
"""After a write has failed, a log counts as healthy again once it has taken a write of this size."""


class LogError(Exception):
    """The log cannot be used. The message is one line for the operator, with no password in it."""


class LogUnavailable(LogError):
    """The log is down, locked or full. A write that fails so may still have been made."""


class LogUnreadable(LogError):
    """The log is missing, foreign, cut off, damaged, or from a later release."""


def newer_schema(location: str, version: int, known: int) -> LogUnreadable:
    return LogUnreadable(
        f"The log {location} has schema version {version}, and this release knows only up to "
        f"{known}. Upgrade Tablewright."
    )


def not_empty(location: str) -> LogError:
    return LogError(f"The log {location} already holds games. Give a new or empty one.")


def is_id_prefix(text: str) -> bool:
    """Whether it is worth a query: a database may refuse other text, such as a NUL."""
    return not text.strip("0123456789abcdef")


@dataclass(frozen=True)
class Identity:
    """Made with the log, and kept by its backups and copies."""

    log_id: bytes
    """16 random bytes. A sealed state names them, and another log refuses it."""
    salt: bytes
    """32 secret bytes, which turn a request id into a game id."""

    def is_whole(self) -> bool:
        return (len(self.log_id), len(self.salt)) == (16, 32)


def new_identity() -> Identity:
    return Identity(secrets.token_bytes(16), secrets.token_bytes(32))


class StoredGame(NamedTuple):
    game_id: str
    created_ms: int
    seed: bytes | None
    """Kept beside the chain while the game runs. None once the last entry has revealed it."""
    owner: str = ""
    """The name of the API key that made it. This is the one fact that is not in the entries."""

    @property
    def is_running(self) -> bool:
        return self.seed is not None


def row_for(game_id: str, first: Match, owner: str = "") -> StoredGame:
    """For a new game. Its first deal may have ended it."""
    seed = first.game.chance.reveal() if first.game.outcome is None else None
    return StoredGame(game_id, first.time_ms, seed, owner)


class Derived(NamedTuple):
    """What is kept beside a game's entries, and can be rebuilt from them."""

    due: Due | None = None
    snapshots: Sequence[Snapshot] = ()


NOTHING_DERIVED: Final = Derived()


class Append(NamedTuple):
    link: Link
    previous_hash: bytes
    ends_game: bool
    """If so, the game's seed and its row of `due` go."""
    due: Due | None = None
    """It replaces the game's row of `due`, and any hold on that."""
    was_due: bool = False
    """Whether the game has such a row, which goes if nothing replaces it."""
    snapshot: Snapshot | None = None

    def new_due(self) -> Due | None:
        return None if self.ends_game else self.due

    def clears_due(self) -> bool:
        return self.ends_game or (self.was_due and self.due is None)


class Job(NamedTuple):
    """A row of `due`."""

    game_id: str
    position: int
    """Of the entry that it was written with."""


class Downtime(NamedTuple):
    """A time in which no server could take a move."""

    start_ms: int
    end_ms: int


class Heartbeat(NamedTuple):
    """As a beat leaves it."""

    times_ms: dict[int, int]
    """The latest beat of each row."""
    downtimes: list[Downtime]


class Filling(ABC):
    """An empty log that is becoming a copy of another."""

    @abstractmethod
    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None: ...

    @abstractmethod
    def add_public_key(self, key_id: str, public_key: bytes) -> None: ...


class Store(ABC):
    identity: Identity
    location: str
    """Where the log is, fit to show: it holds no password."""
    keeps_derived: bool
    """False for a log of schema 1 that is read as it is. It has no owner, due row or snapshot."""

    @abstractmethod
    def create(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> bool:
        """Durably add a game with its entries, all or nothing. False if its id is taken."""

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

    @abstractmethod
    def listen(self, audience: Audience, stop: threading.Event) -> None:
        """Tell of other processes' appends until `stop` is set. It outlasts an outage."""

    @abstractmethod
    def game(self, game_id: str) -> StoredGame | None: ...

    @abstractmethod
    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        """The games whose ids start with `prefix`, oldest first, then by id.

        A row whose id is no game's id is left out. One whose time is no integer comes last.
        """

    @abstractmethod
    def count_games(self) -> int:
        """How many `games` should give, counted without the index that it goes by."""

    @abstractmethod
    def strays(self, prefix: str = "") -> Strays:
        """Among the ids that start with `prefix`. With none, this goes through every entry."""

    @abstractmethod
    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        """A whole game, whatever its columns hold, or its first `limit` entries."""

    @abstractmethod
    def refile(self, game: StoredGame, links: Sequence[Link], entries_read: int) -> bool:
        """Durably replace all of a damaged game's rows. False if it has gained an entry since.

        It is left with no row in `due`, and no snapshot.
        """

    @abstractmethod
    def newest_games(
        self, owner: str | None, running: bool | None, before: tuple[int, str], limit: int
    ) -> list[StoredGame]:
        """Newest first, from just before a `created_ms` and an id, by an index. None stands for any."""

    @abstractmethod
    def snapshot(self, game_id: str, before: int) -> Snapshot | None:
        """The latest before a position."""

    @abstractmethod
    def add_snapshots(self, game_id: str, snapshots: Sequence[Snapshot]) -> None:
        """Each replaces any at its position."""

    @abstractmethod
    def now_ms(self) -> int:
        """The database's own clock, which all replicas go by."""

    @abstractmethod
    def beat(
        self, now_ms: int, gap_ms: int, known_ms: int, abilities: Sequence[int] = ()
    ) -> Heartbeat:
        """Record that a server can take moves. The result has the downtimes that end after `known_ms`.

        If the last beat, of any server, is more than `gap_ms` ago, the time since then is a downtime. A
        log that has had none counts from 0. The latest 1,000 are kept. This fails whenever an append would.

        The heartbeat never goes back while any game is due. Otherwise it may, and later downtimes then go.
        """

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

    @abstractmethod
    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        """Adding one twice is harmless."""

    @abstractmethod
    def public_keys(self) -> dict[str, bytes]: ...

    @abstractmethod
    def fill(self, identity: Identity) -> AbstractContextManager[Filling]:
        """Give a log that has no game another identity, and games: all of it durably, or nothing.

        It is left with no heartbeat.
        """

    @abstractmethod
    def check(self) -> None:
        """Raise LogError unless the log can be read and, as far as is known, written."""

    @abstractmethod
    def close(self) -> None: ...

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
