"""The one connection through which a process writes to a SQLite log.

SQLite before 3.51.3 can lose commits if one connection commits while another starts a checkpoint: see
https://sqlite.org/wal.html#walresetbug. So SQLite's own checkpoints are off, and ours run only while we
hold the lock that every commit needs.
"""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final

from tablewright.log.errors import LogUnavailable
from tablewright.log.sqlite import file as sqlite_file
from tablewright.log.sqlite import inserting
from tablewright.log.sqlite.guard import FileGuard

LOCK_SECONDS: Final = 2.0
"""How long a write waits for another process. Those after it do not wait, until one has got through."""

CHECKPOINT_BYTES: Final = 4 * 2**20

_GIVING_WAY_SECONDS: Final = 0.01
"""Long enough for the moves that have queued meanwhile to be written."""
_BEGIN: Final = "BEGIN IMMEDIATE"
_TRY_MILLISECONDS: Final = (
    10  # SQLite would sleep ever longer, and lose its turn to busier writers.
)


class Writer:
    def __init__(self, path: Path, *, to_move: bool) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._is_locked_out = False
        self.has_failed = False
        """Whether a write has, since this was last cleared."""
        self._changes_before = 0
        self.connection = sqlite_file.open_for_writing(path, to_move=to_move)
        try:
            inserting.prepare(self.connection)
            identity = self.connection.execute("SELECT * FROM identity").fetchall()
            self.connection.execute(f"PRAGMA busy_timeout = {_TRY_MILLISECONDS}")
            self.connection.execute(f"PRAGMA journal_size_limit = {CHECKPOINT_BYTES}")
            # What a killed server left in the journal may not have reached the disk yet.
            if Path(f"{path.resolve()}-wal").stat().st_size:
                self._checkpoint()
            self._guard: FileGuard | None = FileGuard(path, identity)
            self.check_files()
        except BaseException:
            self.connection.close()
            raise

    @contextmanager
    def writing(
        self, first: str = _BEGIN, values: Sequence[object] = ()
    ) -> Iterator[sqlite3.Cursor]:
        """Run a statement that takes the lock. One that begins no transaction commits itself.

        Once the block is left with no error, all of it is durable, in the files at the log's path.
        """
        with self._lock, self._saving_the_journal():
            if self._guard is not None and self._guard.has_failed:
                self._guard.check()
            self._changes_before = self.connection.total_changes
            try:
                # A cursor that outlived its connection would keep that one's locks.
                with self.connection, closing(self._in_turn(first, values)) as cursor:
                    yield cursor
            except sqlite3.Error:
                self.has_failed = True
                self.check_files()  # It may name the cause.
                raise
            if self.check_files() > CHECKPOINT_BYTES:
                self._checkpoint()

    def make_room(self, size: int) -> None:
        """Before a write of so many bytes. A large one would hold the lock for its checkpoint too."""
        if size > CHECKPOINT_BYTES // 8:
            with self._lock:
                self._checkpoint()
            time.sleep(_GIVING_WAY_SECONDS)

    def changes(self) -> int:
        """Within `writing`, the rows changed so far. Unlike `rowcount`, it includes a trigger's."""
        return self.connection.total_changes - self._changes_before

    def data_version(self) -> int:
        """A number that changes when any other connection has committed."""
        with self._lock:
            return int(self.connection.execute("PRAGMA data_version").fetchall()[0][0])

    def check_files(self) -> int:
        """Raise LogUnavailable, or return the size of the journal."""
        return 0 if self._guard is None else self._guard.check()

    def shut_others_out(self) -> None:
        """Keep the log to this connection until it is closed."""
        with self._lock:
            sqlite_file.shut_others_out(self.connection, str(self._path))
            if self._guard is not None:
                self._guard.close()
                self._guard = None

    def is_overwritten(self) -> bool:
        return self._guard is not None and self._guard.is_overwritten

    def close(self) -> None:
        with self._lock:
            sqlite_file.close_writer(self.connection)
            if self._guard is not None:
                self._guard.close()
                self._guard = None

    @contextmanager
    def _saving_the_journal(self) -> Iterator[None]:
        """A journal that has been removed is still open here, so its commits can yet be saved."""
        try:
            yield
        except LogUnavailable:
            if not self.is_overwritten():
                with suppress(sqlite3.Error):  # FULL takes the lock that every commit needs.
                    self.connection.execute("PRAGMA wal_checkpoint(FULL)").fetchall()
            raise

    def _in_turn(self, statement: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        deadline = time.monotonic() + (0 if self._is_locked_out else LOCK_SECONDS)
        while True:
            try:
                cursor = self.connection.execute(statement, values)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
                if time.monotonic() > deadline:
                    self._is_locked_out = True
                    raise
            else:
                self._is_locked_out = False
                return cursor

    def _checkpoint(self) -> None:
        """It takes a second connection, since SQLite allows none inside a transaction.

        One that fails loses nothing, and the next write tries again.
        """
        with suppress(sqlite3.Error), self.connection:
            self._in_turn(_BEGIN)
            with closing(sqlite_file.connect_durably(self._path)) as other:
                other.execute("PRAGMA wal_checkpoint(PASSIVE)")
