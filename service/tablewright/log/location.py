"""Where a log is, and opening it."""

import re
from pathlib import Path
from typing import Final

from tablewright.log.sqlite.store import SqliteStore
from tablewright.log.store import Store

NO_LOG: Final = "none"

_DATABASE_ADDRESS: Final = re.compile(r"://|postgres(ql)?(\+\w+)?:/|password\s*=", re.IGNORECASE)


def is_postgres(location: str) -> bool:
    """A mistyped URL counts too: taken for a file's name, it would be shown with its password."""
    return _DATABASE_ADDRESS.search(location) is not None


def open_log(location: str, *, writable: bool) -> Store:
    """Open a SQLite file or a `postgresql://` URL. Only a writable log is created or migrated."""
    if is_postgres(location):
        from tablewright.log.postgres.store import PostgresStore  # psycopg is slow to import.

        return PostgresStore(location, writable=writable)
    return SqliteStore(Path(location), writable=writable)
