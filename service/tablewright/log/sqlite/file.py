"""The SQLite file: recognising it, opening it, and bringing its schema up to date."""

import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Final

from tablewright.log.errors import LogUnavailable, LogUnreadable, newer_schema
from tablewright.log.sqlite.schema import FOR_A_NEW_LOG, MIGRATIONS, SCHEMA_VERSION
from tablewright.log.values import new_identity

MAGIC: Final = b"SQLite format 3\0"

_APPLICATION_ID: Final = int.from_bytes(b"TblW", "big")
_HEADER_BYTES: Final = 100
_BUSY_SECONDS: Final = 10.0


def open_for_writing(path: Path, *, to_move: bool = False) -> sqlite3.Connection:
    """Create the log if there is none. It holds the secrets of running games, hence its mode.

    A log that is opened `to_move` keeps its schema, and may have been marked as moved.
    """
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileNotFoundError as error:
        raise LogUnavailable(f"Cannot make the log {path}: {error.strerror}.") from None
    except FileExistsError:
        if path.is_file() and not path.stat().st_size:
            with suppress(PermissionError):  # It may be another user's, mounted into a container.
                path.chmod(0o600)
        elif not _has_journal(path):
            _check_at_rest(path)
    connection = connect_durably(path)
    try:
        _check_live(connection, path, to_move)  # Before the file is changed.
        if not to_move:
            _migrate(connection, path)
        _use_write_ahead_log(connection)
        _check_live(connection, path, to_move)  # Now that nobody else can take it.
    except BaseException:
        connection.close()
        raise
    return connection


def connect_durably(path: Path) -> sqlite3.Connection:
    """It makes no checkpoint by itself: see writer.py."""
    connection = _connect(path, "mode=rw")
    try:
        connection.execute("PRAGMA synchronous = FULL")
        # On macOS, fsync alone does not reach the disk.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        # There may be no other folder to write to.
        connection.execute("PRAGMA temp_store = MEMORY")
    except BaseException:
        connection.close()
        raise
    return connection


def identity_at_rest(path: Path) -> list[Any] | None:
    """As the main file has it, whatever its journal says. None if that cannot be read."""
    with suppress(sqlite3.Error), closing(_connect(path, "immutable=1")) as connection:
        return connection.execute("SELECT * FROM identity").fetchall()
    return None


class Reader:
    """A connection that changes nothing and creates nothing, not even SQLite's side files."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connect()
        try:
            self.schema_version = _schema_version(self._connection, path)
            if self.schema_version == 0:
                raise LogUnreadable(f"{path} is an empty database, not a Tablewright log.")
        except BaseException:
            self.close()
            raise

    def execute(self, query: str, values: Sequence[object]) -> list[Any]:
        while True:
            try:
                rows = self._connection.execute(query, values).fetchall()
            except sqlite3.Error:
                if not self._was_disturbed():
                    raise
            else:
                if not self._was_disturbed():
                    return rows
            self.close()
            self._connect()

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> None:
        # Of a file in WAL mode with no journal, even a read-only connection would create one. An
        # immutable one does not, but it takes no lock either, so it must watch for a writer.
        self._changed_ns = self._path.stat().st_mtime_ns
        self._is_unlocked = not _has_journal(self._path) and _check_at_rest(self._path)[18] == 2
        self._connection = _connect(self._path, "immutable=1" if self._is_unlocked else "mode=ro")

    def _was_disturbed(self) -> bool:
        return self._is_unlocked and (
            _has_journal(self._path) or self._path.stat().st_mtime_ns != self._changed_ns
        )


def shut_others_out(connection: sqlite3.Connection, location: str) -> None:
    """Keep the log to this connection until it is closed. A server has it open even while idle."""
    try:
        connection.execute("PRAGMA busy_timeout = 0")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA journal_mode = DELETE")
        connection.executescript("BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        raise LogUnavailable(
            f"The log {location} is in use. Stop every server and command that has it open."
        ) from None


def close_writer(connection: sqlite3.Connection) -> None:
    """The last writer folds its journal in, so a log at rest is one file that any reader can open."""
    try:
        connection.execute("PRAGMA busy_timeout = 0")
        connection.execute("PRAGMA journal_mode = DELETE")
    except sqlite3.Error:
        pass  # Another process has the log open.
    connection.close()


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.resolve().as_uri()}?{mode}",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=512,
    )
    # Otherwise one cell that is not UTF-8 would fail its whole query.
    connection.text_factory = partial(bytes.decode, errors="replace")
    return connection


def _has_journal(path: Path) -> bool:
    return any(Path(f"{path.resolve()}-{kind}").exists() for kind in ("wal", "journal"))


def _check_at_rest(path: Path) -> bytes:
    """Return the file's header.

    Closing any descriptor of a file drops the process's POSIX locks on it, so this is only for a log
    that has no journal, and therefore no writer.
    """
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if not header:
        raise LogUnreadable(f"{path} is empty, not a Tablewright log.")
    if not header.startswith(MAGIC):
        raise LogUnreadable(f"{path} is not a Tablewright log.")
    page_size, pages = int.from_bytes(header[16:18], "big"), int.from_bytes(header[28:32], "big")
    if path.stat().st_size < max(page_size * pages, _HEADER_BYTES):
        raise LogUnreadable(f"The log {path} is cut off.")
    return header


def _schema_version(connection: sqlite3.Connection, path: Path) -> int:
    application_id, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application_id != _APPLICATION_ID and (application_id or version or tables):
        raise LogUnreadable(f"{path} is a SQLite database, but not a Tablewright log.")
    if version > SCHEMA_VERSION:
        raise newer_schema(str(path), version, SCHEMA_VERSION)
    return int(version)


def _check_live(connection: sqlite3.Connection, path: Path, even_if_moved: bool) -> None:
    """Writing to a copy would give its running games a second history."""
    if _schema_version(connection, path) == 0:
        return
    for is_backup, moved_to in connection.execute(
        "SELECT is_backup, moved_to FROM identity"
    ).fetchall():
        if is_backup:
            raise LogUnreadable(
                f"{path} is a backup, which can only be read. Make a log of it with `restore`."
            )
        if moved_to is not None and not even_if_moved:
            raise LogUnreadable(
                f"The log {path} has been moved to {moved_to}, and can only be read. "
                "If that move was interrupted, repeat it."
            )


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    if _schema_version(connection, path) == SCHEMA_VERSION:
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        version = _schema_version(connection, path)  # Another process may have got there first.
        _check_live(connection, path, even_if_moved=False)
        for migration in MIGRATIONS[version:]:
            for statement in migration:
                connection.execute(statement)
        if version == 0:
            for statement in FOR_A_NEW_LOG:
                connection.execute(statement)
            identity = new_identity()
            connection.execute(
                "INSERT INTO identity (log_id, salt) VALUES (?, ?)",
                (identity.log_id, identity.salt),
            )
        connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # SQLite does not always wait for a busy lock when it changes the journal mode.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("SELECT count(*) FROM identity").fetchall()  # Creates the journal.
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
