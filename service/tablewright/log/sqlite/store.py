"""The embedded store."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tablewright.log.listening import Audience
from tablewright.log.rows import (
    GameRows,
    Source,
    Strays,
    game_rows,
    starting_with,
    statuses,
    strays_among,
    strays_query,
)
from tablewright.log.sqlite import due, heartbeat
from tablewright.log.sqlite import file as sqlite_file
from tablewright.log.sqlite.cells import IS_ID, IS_PLACED, OWNER, if_of_type, in_one_row, typed
from tablewright.log.sqlite.inserting import are_in_log, batch_of, insert_game, insert_snapshots
from tablewright.log.sqlite.listener import listen
from tablewright.log.sqlite.writer import Writer
from tablewright.log.store import (
    NOTHING_DERIVED,
    PAGE,
    PROBE_BYTES,
    Append,
    Derived,
    Filling,
    Heartbeat,
    Identity,
    Job,
    LogUnavailable,
    LogUnreadable,
    Store,
    StoredGame,
    is_id_prefix,
    not_empty,
)
from tablewright.log.tables import Tables, tables_of
from tablewright.match.duties import Duty
from tablewright.record.chain import Link
from tablewright.record.snapshots import Snapshot

_LINKS = f"""SELECT position, {typed(entry="BLOB", signature="BLOB")}
    FROM entries WHERE game_id = ? AND {IS_PLACED}"""
_IDENTITY = f"SELECT {typed(log_id='BLOB', salt='BLOB')} FROM identity"
_PUBLIC_KEYS = f"SELECT {typed(key_id='TEXT', public_key='BLOB')} FROM public_keys"
_ADD_PUBLIC_KEY = "INSERT OR IGNORE INTO public_keys VALUES (?, ?)"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _rows_query(tables: Tables) -> str:
    position = if_of_type("position", "integer")
    return f"""SELECT {Source.GAMES}, {if_of_type("created_ms", "integer")}, CAST(seed AS BLOB),
            NULL, NULL, {OWNER}, NULL, NULL
        FROM {tables.games} AS games WHERE game_id = ?1
        UNION ALL SELECT {Source.DUE}, {position}, NULL, NULL, NULL, NULL,
            {if_of_type("duty", "integer")}, {if_of_type("time_ms", "integer")}
        FROM {tables.due} AS due WHERE game_id = ?1
        UNION ALL SELECT *, NULL, NULL, NULL, NULL, NULL FROM (
            SELECT {Source.SNAPSHOTS}, {position}, {typed(content="BLOB")}
            FROM {tables.snapshots} AS snapshots WHERE game_id = ?1 ORDER BY position LIMIT ?2
        )
        UNION ALL SELECT *, NULL, NULL, NULL FROM (
            SELECT {Source.ENTRIES}, {position}, {typed(entry="BLOB", signature="BLOB")},
                {if_of_type("hash", "blob")}
            FROM entries WHERE game_id = ?1 ORDER BY position LIMIT ?2
        )"""


class _Filling(Filling):
    def __init__(self, writer: sqlite3.Cursor) -> None:
        self._writer = writer

    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None:
        insert_game(self._writer, game, links, derived)

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._writer.execute(_ADD_PUBLIC_KEY, (key_id, public_key))


class SqliteStore(Store):
    def __init__(self, path: Path, *, writable: bool, to_move: bool = False) -> None:
        self.location = str(path)
        self._read_lock = threading.Lock()
        self._writer: Writer | None = None
        self._reader: sqlite_file.Reader | None = None
        try:
            with self._translating_errors():
                self._writer = Writer(path, to_move=to_move) if writable else None
                # A connection of its own, so that reads never wait for a write's fsync.
                self._reader = sqlite_file.Reader(path)
            self.keeps_derived = self._reader.schema_version > 1
            self._tables = tables_of("", self._reader.schema_version)
            self._rows = _rows_query(self._tables)
            self._games = f"""SELECT {typed(game_id="TEXT", created_ms="INTEGER")},
                CAST(seed AS BLOB), {OWNER} FROM {self._tables.games} AS games"""
            identities = self._query(_IDENTITY)
            if len(identities) != 1:
                raise LogUnreadable(f"The log {path} is damaged: it has lost its identity.")
            self.identity = Identity(*identities[0])
        except BaseException:
            self.close()
            raise

    def create(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> bool:
        with self._writing() as writer:
            return insert_game(writer, game, links, derived)

    def append(self, appends: Sequence[Append]) -> list[bool]:
        if not appends:
            return []
        batch = batch_of(appends)
        with self._writing(batch.statement, batch.values) as writer:
            assert self._writer is not None
            if self._writer.changes() == batch.most_changes:
                return [True] * len(appends)
            return are_in_log(writer, [each.link for each in appends])

    def read(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        rows = self._query(
            f"{_LINKS} AND position >= ? ORDER BY position LIMIT ?", game_id, start, limit
        )
        return [Link(game_id, position, entry, signature) for position, entry, signature in rows]

    def last(self, game_id: str) -> Link | None:
        rows = self._query(f"{_LINKS} ORDER BY position DESC LIMIT 1", game_id)
        return Link(game_id, *rows[0]) if rows else None

    def ends(self, game_ids: Sequence[str]) -> list[Link]:
        firsts = [link for game_id in game_ids for link in self.read(game_id, 0, 1)]
        return [*firsts, *filter(None, map(self.last, game_ids))]

    def heads(self, game_ids: Sequence[str]) -> dict[str, int]:
        # One row, since each costs a hand-over of the interpreter's lock.
        [(heads,)] = self._query(
            f"""SELECT json_group_object(
                value, (SELECT max(position) FROM entries WHERE game_id = value AND {IS_PLACED})
            ) FROM json_each(?)""",
            json.dumps(list(game_ids)),
        )
        return {game_id: head for game_id, head in json.loads(heads).items() if head is not None}

    def listen(self, audience: Audience, stop: threading.Event) -> None:
        assert self._writer is not None, "the log was opened for reading"
        listen(self._writer, audience, stop)

    def game(self, game_id: str) -> StoredGame | None:
        rows = self._query(f"{self._games} WHERE game_id = ?", game_id)
        return StoredGame(*rows[0]) if rows else None

    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        if not is_id_prefix(prefix):
            return
        # The + keeps SQLite from walking through all games by age to find those with a prefix.
        age = "+created_ms" if prefix else "created_ms"
        wanted = f"{self._games} WHERE {IS_ID} AND {starting_with(prefix)}"
        wanted += " AND seed IS NOT NULL" if running_only else ""
        query = f"""{wanted} AND typeof(created_ms) = 'integer' AND ({age}, game_id) > (?, ?)
            ORDER BY {age}, game_id LIMIT {PAGE}"""
        after = (-(2**63), "")
        while page := [StoredGame(*row) for row in self._query(query, *after)]:
            if (page[-1].created_ms, page[-1].game_id) <= after:
                raise LogUnreadable(
                    f"The log {self.location} is damaged: its games are out of order."
                )
            yield from page
            after = page[-1].created_ms, page[-1].game_id
        undated = self._query(f"{wanted} AND typeof(created_ms) <> 'integer' ORDER BY +game_id")
        yield from map(StoredGame._make, undated)

    def count_games(self) -> int:
        # No index holds the seed, so this reads the table itself.
        return int(self._query(f"SELECT count(typeof(seed)) FROM games WHERE {IS_ID}")[0][0])

    def strays(self, prefix: str = "") -> Strays:
        if not is_id_prefix(prefix):
            return Strays([], 0)
        return strays_among(self._query(strays_query(self._tables, IS_ID, prefix)))

    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        return game_rows(game_id, self._query(self._rows, game_id, limit))

    def refile(self, game: StoredGame, links: Sequence[Link], entries_read: int) -> bool:
        with self._writing() as writer:
            for table in ("games", "due", "snapshots"):
                writer.execute(f"DELETE FROM {table} WHERE game_id = ?", (game.game_id,))
            gone = writer.execute("DELETE FROM entries WHERE game_id = ?", (game.game_id,)).rowcount
            if gone == entries_read and insert_game(writer, game, links, NOTHING_DERIVED):
                return True
            writer.connection.rollback()
            return False

    def newest_games(
        self, owner: str | None, running: bool | None, before: tuple[int, str], limit: int
    ) -> list[StoredGame]:
        scans = [
            f"""SELECT * FROM (
                SELECT * FROM {self._tables.games} AS games
                WHERE {"?1 IS NULL" if owner is None else "owner = ?1"} AND {status}
                AND (created_ms, game_id) < (?2, ?3) AND typeof(created_ms) = 'integer' AND {IS_ID}
                ORDER BY created_ms DESC, game_id DESC LIMIT ?4
            )"""
            for status in statuses(running)
        ]
        columns = f"created_ms, game_id, CASE WHEN seed IS NOT NULL THEN hex(seed) END, {OWNER}"
        [(rows,)] = self._query(
            in_one_row(columns, " UNION ALL ".join(scans)), owner, *before, limit
        )
        newest = sorted(json.loads(rows), key=lambda row: row[:2], reverse=True)[:limit]
        return [
            StoredGame(game_id, created_ms, None if seed is None else bytes.fromhex(seed), name)
            for created_ms, game_id, seed, name in newest
        ]

    def snapshot(self, game_id: str, before: int) -> Snapshot | None:
        rows = self._query(
            f"""SELECT position, {typed(content="BLOB")} FROM {self._tables.snapshots} AS snapshots
            WHERE game_id = ? AND position >= 0 AND position < ? AND {IS_PLACED}
            ORDER BY position DESC LIMIT 1""",
            game_id,
            before,
        )
        return Snapshot(*rows[0]) if rows else None

    def add_snapshots(self, game_id: str, snapshots: Sequence[Snapshot]) -> None:
        with self._writing() as writer:
            insert_snapshots(writer, game_id, snapshots)

    def now_ms(self) -> int:
        return int(self._query(heartbeat.NOW_MS)[0][0])

    def beat(
        self, now_ms: int, gap_ms: int, known_ms: int, abilities: Sequence[int] = ()
    ) -> Heartbeat:
        if self._writer is not None and self._writer.has_failed:
            self.check()  # A beat is so small that it may fit where an entry does not.
        with self._writing() as writer:
            return heartbeat.beat(writer, now_ms, gap_ms, known_ms, abilities)

    def soonest(self) -> dict[Duty, int]:
        [times] = self._query(due.soonest(self._tables.due))
        return {duty: ms for duty, ms in zip(Duty, times, strict=True) if ms is not None}

    def claim(
        self, duty: Duty, due_by_ms: int, now_ms: int, until_ms: int, limit: int
    ) -> list[Job]:
        wanted = int(duty), due_by_ms, now_ms
        if self._query(due.CLAIMABLE, *wanted, 1) == [("[]",)]:
            return []
        with self._writing() as writer:
            [(rows,)] = writer.execute(due.CLAIMABLE, (*wanted, limit)).fetchall()
            writer.execute(due.HOLD_CLAIMED, (until_ms, rows))
        return [Job(game_id, position) for _, game_id, position in sorted(json.loads(rows))]

    def hold(self, job: Job, until_ms: int) -> None:
        with self._writing() as writer:
            writer.execute(due.HOLD, (until_ms, *job))

    def timed_games(self, after_id: str) -> list[str]:
        [(rows,)] = self._query(due.timed_games(self._tables.due), after_id)
        return sorted(game_id for (game_id,) in json.loads(rows))

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        with self._writing() as writer:
            writer.execute(_ADD_PUBLIC_KEY, (key_id, public_key))

    def public_keys(self) -> dict[str, bytes]:
        return dict(self._query(_PUBLIC_KEYS))

    @contextmanager
    def fill(self, identity: Identity) -> Iterator[Filling]:
        # The clearer of two refusals, for a log in service.
        if self._query(f"{self._games} LIMIT 1"):
            raise not_empty(self.location)
        self._shut_others_out()
        with self._writing() as writer:
            if self._query(f"{self._games} LIMIT 1"):
                raise not_empty(self.location)
            writer.execute(
                "UPDATE identity SET log_id = ?, salt = ?", (identity.log_id, identity.salt)
            )
            writer.execute("DELETE FROM heartbeat")
            writer.execute("DELETE FROM downtimes")
            yield _Filling(writer)
        self.identity = identity

    def mark_as_backup(self) -> None:
        """From then on it cannot be opened for writing."""
        with self._writing() as writer:
            writer.execute("UPDATE identity SET is_backup = 1")

    def check(self) -> None:
        if self._writer is not None:
            # Taking the lock shows that nobody else holds it, and writes nothing.
            with self._writing() as writer:
                if self._writer.has_failed:
                    writer.execute("INSERT INTO probe VALUES (randomblob(?))", (PROBE_BYTES,))
                    writer.execute("DELETE FROM probe")
                    writer.connection.commit()
                    self._writer.has_failed = False
        self._query("SELECT 1 FROM identity")

    def close(self) -> None:
        """The last to close folds the journal in, if it is the writer. A damaged one is kept out."""
        is_damaged = self._writer is not None and self._writer.is_overwritten()
        parts = [self._writer, self._reader] if is_damaged else [self._reader, self._writer]
        with self._read_lock:
            for part in filter(None, parts):
                part.close()

    def _shut_others_out(self) -> None:
        assert self._writer is not None, "the log was opened for reading"
        with self._read_lock, self._translating_errors():
            if self._reader is not None:
                self._reader.close()
                self._reader = None
            self._writer.shut_others_out()

    def _query(self, query: str, *values: object) -> list[Any]:
        with self._read_lock, self._translating_errors():
            if self._reader is None:
                assert self._writer is not None  # It has shut all others out, the reader too.
                return self._writer.connection.execute(query, values).fetchall()
            try:
                return self._reader.execute(query, values)
            finally:
                if self._writer is not None:  # What a server reads, it tells.
                    self._writer.check_files()

    @contextmanager
    def _writing(self, *first: Any) -> Iterator[sqlite3.Cursor]:
        assert self._writer is not None, "the log was opened for reading"
        with self._translating_errors(), self._writer.writing(*first) as cursor:
            yield cursor

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise LogUnreadable(f"There is no log at {self.location}.") from None
        except OSError as error:
            raise LogUnavailable(
                f"Cannot open the log {self.location}: {error.strerror}."
            ) from None
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _DAMAGE:
                raise LogUnreadable(
                    f"The log {self.location} is cut off or damaged: {error}."
                ) from None
            raise LogUnavailable(f"The log {self.location} is unavailable: {error}.") from None
