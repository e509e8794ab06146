"""The connections to a log in SQLite, which all parts of its store share."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tablewright.log.database import Database
from tablewright.log.errors import LogUnavailable, LogUnreadable
from tablewright.log.sqlite import file as sqlite_file
from tablewright.log.sqlite.cells import OWNER, typed
from tablewright.log.sqlite.schema import SCHEMA_VERSION
from tablewright.log.sqlite.writer import Writer
from tablewright.log.tables import tables_of
from tablewright.log.values import PROBE_BYTES, Identity

_IDENTITY = f"SELECT {typed(log_id='BLOB', salt='BLOB')} FROM identity"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class SqliteDatabase(Database):
    def __init__(self, path: Path, *, writable: bool, to_move: bool = False) -> None:
        self.location = str(path)
        self._read_lock = threading.Lock()
        self.writer: Writer | None = None
        self._reader: sqlite_file.Reader | None = None
        try:
            with self._translating_errors():
                self.writer = Writer(path, to_move=to_move) if writable else None
                # A connection of its own, so that reads never wait for a write's fsync.
                self._reader = sqlite_file.Reader(path)
            self.keeps_derived = self._reader.schema_version > 1
            self.keeps_ledger = self._reader.schema_version > 3
            self.is_outdated = self._reader.schema_version < SCHEMA_VERSION
            self.tables = tables_of("", self._reader.schema_version)
            self.games = f"""SELECT {typed(game_id="TEXT", created_ms="INTEGER")},
                CAST(seed AS BLOB), {OWNER} FROM {self.tables.games} AS games"""
            identities = self.query(_IDENTITY)
            if len(identities) != 1:
                raise LogUnreadable(f"The log {path} is damaged: it has lost its identity.")
            self.identity = Identity(*identities[0])
        except BaseException:
            self.close()
            raise

    def check(self) -> None:
        if self.writer is not None:
            # Taking the lock shows that nobody else holds it, and writes nothing.
            with self.writing() as writer:
                if self.writer.has_failed:
                    writer.execute("INSERT INTO probe VALUES (randomblob(?))", (PROBE_BYTES,))
                    writer.execute("DELETE FROM probe")
                    writer.connection.commit()
                    self.writer.has_failed = False
        self.query("SELECT 1 FROM identity")

    def size_bytes(self) -> int:
        [(size,)] = self.query(
            """SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
        )
        return int(size)

    def close(self) -> None:
        """The last to close folds the journal in, if it is the writer. A damaged one is kept out."""
        is_damaged = self.writer is not None and self.writer.is_overwritten()
        parts = [self.writer, self._reader] if is_damaged else [self._reader, self.writer]
        with self._read_lock:
            for part in filter(None, parts):
                part.close()

    def shut_others_out(self) -> None:
        assert self.writer is not None, "the log was opened for reading"
        with self._read_lock, self._translating_errors():
            if self._reader is not None:
                self._reader.close()
                self._reader = None
            self.writer.shut_others_out()

    def query(self, query: str, *values: object) -> list[Any]:
        with self._read_lock, self._translating_errors():
            if self._reader is None:
                assert self.writer is not None  # It has shut all others out, the reader too.
                return self.writer.connection.execute(query, values).fetchall()
            try:
                return self._reader.execute(query, values)
            finally:
                if self.writer is not None:  # What a server reads, it tells.
                    self.writer.check_files()

    @contextmanager
    def writing(self, *first: Any) -> Iterator[sqlite3.Cursor]:
        assert self.writer is not None, "the log was opened for reading"
        with self._translating_errors(), self.writer.writing(*first) as cursor:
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
