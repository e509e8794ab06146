"""Noticing that a live SQLite log's files have been removed, replaced or overwritten.

SQLite goes on committing to the files that it has open, and would only miss those commits at the next
start. So before a caller is told anything, the files at the log's path must still be the ones in use,
and still hold what they held. https://sqlite.org/walformat.html gives the layouts that are read here.
"""

import mmap
import os
import struct
import threading
from pathlib import Path
from typing import Any, Final, NamedTuple

from tablewright.log.errors import LogUnavailable
from tablewright.log.sqlite import file as sqlite_file

# Page size, frames, checksum, salts; the same again; frames checkpointed, and those being so.
_INDEX: Final = struct.Struct("=14xHI4xII8s8x48xI28xI")
_WAL_HEADER_BYTES: Final = 32
_FRAME_HEADER_BYTES: Final = 24

# Closing any descriptor of an index would drop SQLite's locks on it, for the whole process. So each
# stays open, by its inode, until the file is gone.
_open_indexes: dict[tuple[int, int], tuple[int, mmap.mmap]] = {}
_opening = threading.Lock()


class _Index(NamedTuple):
    """What the `-shm` file says that the other two hold."""

    salts: bytes
    """They change whenever the `-wal` file starts again from its beginning."""
    place: int
    mark: bytes
    """The bytes at that place in the `-wal` file. Their checksum covers every commit in it."""
    checkpoint: tuple[bytes, int] | None
    """The latest. None while one is under way, or while the file is starting again."""


class FileGuard:
    """For a log that this process has open in WAL mode. It may be used from any thread.

    `identity` is the log's table of that name.
    """

    def __init__(self, path: Path, identity: list[Any]) -> None:
        self._db = path.resolve()
        self._files = [self._db, *(Path(f"{self._db}-{end}") for end in ("wal", "shm"))]
        self._inodes = [_inode(file.stat()) for file in self._files]
        self._identity = identity
        self._lock = threading.Lock()
        self._wal = os.open(self._files[1], os.O_RDONLY)
        self._shm = _mapped(self._files[2]) if os.name == "posix" else None
        self._seen: tuple[_Index, os.stat_result | None] | None = None
        self.is_overwritten = False
        self.has_failed = False
        """Whether the last check did."""

    def check(self) -> int:
        """Raise LogUnavailable, or return the size of the `-wal` file."""
        with self._lock:
            self.has_failed = True
            index = self._index()
            database, wal, shm = map(_status_if_same, self._files, self._inodes)
            if index is not None:
                self._check_content(index, database)
            if self.is_overwritten:
                raise LogUnavailable(
                    f"The log {self._db} or its -wal file has been overwritten while in use. "
                    "Stop the server, and restore a backup."
                )
            if database is None or wal is None or shm is None:
                file = self._files[[database, wal, shm].index(None)]
                raise LogUnavailable(
                    f"The file {file} has been removed or replaced while the log was in use. "
                    "Put it back, or stop the server."
                )
            self.has_failed = False
            return wal.st_size

    def close(self) -> None:
        os.close(self._wal)

    def _check_content(self, index: _Index, database: os.stat_result | None) -> None:
        old, old_database = self._seen or (index, database)
        # The latest commit would prove nothing: it may have been written after the damage.
        known = old if old.salts == index.salts and old.mark else index
        is_lost = os.pread(self._wal, len(known.mark), known.place) != known.mark
        is_changed = (
            index.checkpoint is not None
            and index.checkpoint == old.checkpoint
            and self._is_other_database(old_database, database)
        )
        # Another process may have started the file again, or a checkpoint, since the index was read.
        after = self._index()
        if after is not None and (after.salts, after.checkpoint) == (index.salts, index.checkpoint):
            self.is_overwritten |= is_lost or is_changed
            self._seen = index, database

    def _is_other_database(self, old: os.stat_result | None, new: os.stat_result | None) -> bool:
        """Only a checkpoint writes to it. But a new time alone may come from `touch`."""
        if old is None or new is None:
            return False
        return old.st_size != new.st_size or (
            old.st_mtime_ns != new.st_mtime_ns
            and sqlite_file.identity_at_rest(self._db) != self._identity
        )

    def _index(self) -> _Index | None:
        """None while another process is writing it, and on Windows."""
        if self._shm is None:
            return None
        data = self._shm[: _INDEX.size]
        if data[:48] != data[48:96]:
            return None
        page_size, frames, *checksum, salts, done, begun = _INDEX.unpack(data)
        frame_bytes = _FRAME_HEADER_BYTES + (2**16 if page_size == 1 else page_size)
        place = _WAL_HEADER_BYTES + (frames - 1) * frame_bytes + 8 if frames else 0
        mark = salts + struct.pack(">II", *checksum) if frames else b""
        return _Index(salts, place, mark, (salts, done) if done == begun <= frames else None)


def _inode(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _status_if_same(file: Path, inode: tuple[int, int]) -> os.stat_result | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status if _inode(status) == inode else None


def _mapped(index: Path) -> mmap.mmap:
    with _opening:
        for inode, (descriptor, _) in list(_open_indexes.items()):
            if not os.fstat(descriptor).st_nlink:
                os.close(_open_indexes.pop(inode)[0])
        inode = _inode(index.stat())
        if inode not in _open_indexes:
            descriptor = os.open(index, os.O_RDONLY)
            memory = mmap.mmap(descriptor, _INDEX.size, access=mmap.ACCESS_READ)
            _open_indexes[inode] = descriptor, memory
        return _open_indexes[inode][1]
