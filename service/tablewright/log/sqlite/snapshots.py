"""Snapshots in SQLite."""

from collections.abc import Sequence

from tablewright.log.database import Part
from tablewright.log.snapshots import Snapshots
from tablewright.log.sqlite.cells import IS_PLACED, typed
from tablewright.log.sqlite.database import SqliteDatabase
from tablewright.log.sqlite.inserting import insert_snapshots
from tablewright.record.snapshots import Snapshot


class SqliteSnapshots(Part[SqliteDatabase], Snapshots):
    def latest(self, game_id: str, before: int) -> Snapshot | None:
        rows = self._db.query(
            f"""SELECT position, {typed(content="BLOB")} FROM {self._db.tables.snapshots} AS snapshots
            WHERE game_id = ? AND position >= 0 AND position < ? AND {IS_PLACED}
            ORDER BY position DESC LIMIT 1""",
            game_id,
            before,
        )
        return Snapshot(*rows[0]) if rows else None

    def add(self, game_id: str, snapshots: Sequence[Snapshot]) -> None:
        with self._db.writing() as writer:
            if writer.execute("SELECT 1 FROM games WHERE game_id = ?", [game_id]).fetchall():
                insert_snapshots(writer, game_id, snapshots)
