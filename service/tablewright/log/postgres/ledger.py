"""The ledger in PostgreSQL."""

from collections.abc import Sequence
from typing import Final

from tablewright.log.database import Part
from tablewright.log.ledger import MOST_LEAVES, LeafRow, Ledger, Queued
from tablewright.log.postgres.cells import NOW_MS, OWNER, SAYS_ARCHIVED
from tablewright.log.postgres.database import PostgresDatabase
from tablewright.log.postgres.inserting import GIVEN_LEAVES, leaf_columns
from tablewright.log.postgres.schema import DURABLY, IS_ID
from tablewright.log.rows import starting_with
from tablewright.log.tables import OF_A_GAME, removed_first

_COLUMNS: Final = f"""position, coalesce(game_id::text, ''), {OWNER}, coalesce(leaf::bytea, ''),
    coalesce(hashes::bytea, ''), head::text"""

# Of batches that race, one inserts the first row. Only that one goes on to write, or to lock, any other.
_EXTEND: Final = f"""
    WITH ours AS (SELECT FROM tablewright.identity WHERE log_id = %(log_id)b),
    batch AS ({GIVEN_LEAVES} WHERE EXISTS (TABLE ours)),
    first AS (
        INSERT INTO tablewright.leaves SELECT * FROM batch ORDER BY position LIMIT 1
        ON CONFLICT DO NOTHING RETURNING position
    ), won AS (SELECT FROM ours WHERE EXISTS (TABLE first) OR NOT EXISTS (TABLE batch)),
    others AS (
        INSERT INTO tablewright.leaves SELECT * FROM batch WHERE position > (TABLE first)
    ), dequeued AS (
        DELETE FROM tablewright.leaf_queue WHERE EXISTS (TABLE won)
        AND game_id = ANY (%(queued_ids)b::text[])
        AND (game_id, kind) IN (SELECT * FROM unnest(%(queued_ids)b::text[], %(kinds)b::text[]))
    )"""
_REMOVE: Final = "".join(
    f""", from_{table} AS (
        DELETE FROM tablewright.{table} WHERE EXISTS (TABLE won) AND game_id = ANY (%(removed)b::text[])
        AND {removed_first(table)}
    )"""
    for table in OF_A_GAME
)
_EXTENDED: Final = f" SELECT EXISTS (TABLE ours), EXISTS (TABLE won), {DURABLY}"


class PostgresLedger(Part[PostgresDatabase], Ledger):
    _db: PostgresDatabase

    def queued(self, limit: int) -> list[Queued]:
        rows = self._db.query(
            f"""SELECT game_id, kind, coalesce((
                SELECT {OWNER} FROM {self._db.tables.games} AS games
                WHERE game_id = queue.game_id LIMIT 1
            ), ''), {NOW_MS} - greatest(queued_ms, 0)
            FROM {self._db.tables.leaf_queue} AS queue WHERE {IS_ID} AND kind IS NOT NULL
            ORDER BY queued_ms LIMIT %s::bigint""",
            [limit],
        )
        return [Queued(*row) for row in rows]

    def extend(
        self, rows: Sequence[LeafRow], dequeued: Sequence[Queued], removed: Sequence[str] = ()
    ) -> bool:
        values = leaf_columns(rows) | {
            "log_id": self._db.identity.log_id,
            "queued_ids": [each.game_id for each in dequeued],
            "kinds": [each.kind for each in dequeued],
            "removed": list(removed),
        }
        statement = _EXTEND + (_REMOVE if removed else "") + _EXTENDED
        [(is_ours, has_won, _)] = self._db.write(statement, values)
        if not is_ours:
            raise self._db.replaced()
        return bool(has_won)

    def rows(self, start: int, limit: int = MOST_LEAVES) -> list[LeafRow]:
        return self._rows("position >= %s::bigint ORDER BY position LIMIT %s::bigint", start, limit)

    def rows_at(self, positions: Sequence[int]) -> list[LeafRow]:
        return self._rows("position = ANY (%b::bigint[])", list(positions))

    def rows_for(self, game_ids: Sequence[str]) -> list[LeafRow]:
        return self._rows("game_id = ANY (%b::text[]) AND position + 0 >= 0", list(game_ids))

    def last(self) -> LeafRow | None:
        return next(iter(self._rows("position >= 0 ORDER BY position DESC LIMIT 1")), None)

    def next_with_head(self, position: int) -> LeafRow | None:
        wanted = "position >= %s::bigint AND head IS NOT NULL ORDER BY position LIMIT 1"
        return next(iter(self._rows(wanted, position)), None)

    def imported_proof(self, game_id: str) -> bytes | None:
        rows = self._db.query(
            f"""SELECT coalesce(proof::bytea, '') FROM {self._db.tables.imports} AS imports
            WHERE game_id = %s""",
            [game_id],
        )
        return rows[0][0] if rows else None

    def _archived(self, prefix: str) -> list[LeafRow]:
        return self._rows(f"{starting_with(prefix)} AND {SAYS_ARCHIVED} ORDER BY game_id LIMIT 1")

    def _rows(self, wanted: str, *values: object) -> list[LeafRow]:
        query = f"SELECT {_COLUMNS} FROM {self._db.tables.leaves} AS leaves WHERE {wanted}"
        rows = [LeafRow(*row) for row in self._db.durable_rows(query, values)]
        return sorted(rows, key=lambda row: row.position)
