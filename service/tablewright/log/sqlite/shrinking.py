"""Giving a log's free pages back to the file system, while nobody has it open.

A log in use only fills them again. `auto_vacuum` would shrink that too, but it adds to what moves write.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Final

from tablewright.log.sqlite import file as sqlite_file

_WORTH_SHRINKING: Final = 0.25
"""The share of its pages that must be free, since all the others are written again."""


def shrink(path: Path) -> None:
    """All or nothing. It does nothing if the log is in use, or the disk has no room for a copy."""
    with suppress(sqlite3.Error):
        connection = sqlite_file.open_for_writing(path)
        try:
            [(free, pages)] = connection.execute(
                "SELECT * FROM pragma_freelist_count, pragma_page_count"
            ).fetchall()
            if free >= pages * _WORTH_SHRINKING:
                # It stays in WAL mode, so that after a kill a reader can still open it.
                connection.executescript(
                    """PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE;
                    BEGIN EXCLUSIVE; COMMIT;
                    PRAGMA temp_store = FILE; VACUUM"""
                )
        finally:
            sqlite_file.close_writer(connection)
