"""A SQLite log on its way to another store."""

from pathlib import Path
from typing import NamedTuple

from tablewright.log.sqlite.store import SqliteStore


class Destination(NamedTuple):
    location: str
    empty_log_id: bytes
    """The id of the empty log that the move replaces. While that log has it, no move has ended."""


class MovingSqliteStore(SqliteStore):
    """No other process can have the log open while this one does. Its schema stays as it is."""

    def __init__(self, path: Path) -> None:
        SqliteStore(path, writable=False).close()  # Opening it for writing could create it.
        super().__init__(path, writable=True, to_move=True)
        try:
            self._db.shut_others_out()
        except BaseException:
            self.close()
            raise

    def destination(self) -> Destination | None:
        [(location, log_id)] = self._db.query("SELECT moved_to, moved_over_log_id FROM identity")
        return None if location is None else Destination(location, log_id)

    def mark_as_moved(self, destination: Destination) -> None:
        """From then on it cannot be served."""
        with self._db.writing() as writer:
            writer.execute("UPDATE identity SET moved_to = ?, moved_over_log_id = ?", destination)
