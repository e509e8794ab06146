"""Snapshots in PostgreSQL."""

from collections.abc import Sequence

from tablewright.log.database import Part
from tablewright.log.postgres.database import PostgresDatabase
from tablewright.log.postgres.inserting import adding_snapshots
from tablewright.log.snapshots import Snapshots
from tablewright.record.snapshots import Snapshot


class PostgresSnapshots(Part[PostgresDatabase], Snapshots):
    def latest(self, game_id: str, before: int) -> Snapshot | None:
        rows = self._db.query(
            f"""SELECT position, coalesce(content::bytea, '')
            FROM {self._db.tables.snapshots} AS snapshots
            WHERE game_id = %s AND position >= 0 AND position < %s::bigint
            ORDER BY position DESC LIMIT 1""",
            [game_id, before],
        )
        return Snapshot(*rows[0]) if rows else None

    def add(self, game_id: str, snapshots: Sequence[Snapshot]) -> None:
        if snapshots:
            self._db.write(*adding_snapshots(game_id, snapshots))
