"""The ledger in SQLite."""

import json
from collections.abc import Sequence
from typing import Final

from tablewright.log.database import Part
from tablewright.log.ledger import MOST_LEAVES, LeafRow, Ledger, Queued
from tablewright.log.rows import starting_with
from tablewright.log.sqlite.cells import (
    IS_ID,
    IS_PLACED,
    NOW_MS,
    OWNER,
    SAYS_ARCHIVED,
    in_one_row,
    typed,
)
from tablewright.log.sqlite.database import SqliteDatabase
from tablewright.log.sqlite.inserting import insert_leaves
from tablewright.log.tables import OF_A_GAME, removed_first

_COLUMNS: Final = f"""position, {typed(game_id="TEXT")}, {OWNER}, hex(leaf), hex(hashes),
    CAST(head AS TEXT)"""
_GIVEN: Final = "(SELECT value FROM json_each(?))"


class SqliteLedger(Part[SqliteDatabase], Ledger):
    _db: SqliteDatabase

    def queued(self, limit: int) -> list[Queued]:
        waiting = f"""SELECT game_id, kind, {typed(queued_ms="INTEGER")} AS since_ms, (
                SELECT owner FROM {self._db.tables.games} AS games WHERE game_id = queue.game_id
            ) AS owner
            FROM {self._db.tables.leaf_queue} AS queue WHERE {IS_ID} AND typeof(kind) = 'text'
            ORDER BY queued_ms LIMIT ?"""
        columns = f"game_id, kind, {OWNER}, {NOW_MS} - since_ms"
        [(rows,)] = self._db.query(in_one_row(columns, waiting), limit)
        return sorted(map(Queued._make, json.loads(rows)), key=lambda each: -each.waited_ms)

    def extend(
        self, rows: Sequence[LeafRow], dequeued: Sequence[Queued], removed: Sequence[str] = ()
    ) -> bool:
        with self._db.writing() as writer:
            taken = "SELECT 1 FROM leaves WHERE position = ?"
            if rows and writer.execute(taken, [rows[0].position]).fetchall():
                return False
            insert_leaves(writer, rows)
            writer.execute(
                """DELETE FROM leaf_queue WHERE (game_id, kind) IN (
                    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?)
                )""",
                [json.dumps(dequeued)],
            )
            for table in OF_A_GAME if removed else ():
                game_ids = json.dumps(list(removed))
                wanted = f"game_id IN {_GIVEN} AND {removed_first(table)}"
                writer.execute(f"DELETE FROM {table} WHERE {wanted}", [game_ids])
        return True

    def rows(self, start: int, limit: int = MOST_LEAVES) -> list[LeafRow]:
        return self._rows("position >= ? ORDER BY position LIMIT ?", start, limit)

    def rows_at(self, positions: Sequence[int]) -> list[LeafRow]:
        return self._rows(f"position IN {_GIVEN}", json.dumps(list(positions)))

    def rows_for(self, game_ids: Sequence[str]) -> list[LeafRow]:
        return self._rows(f"game_id IN {_GIVEN}", json.dumps(list(game_ids)))

    def last(self) -> LeafRow | None:
        return next(iter(self._rows("true ORDER BY position DESC LIMIT 1")), None)

    def next_with_head(self, position: int) -> LeafRow | None:
        wanted = "position >= ? AND head IS NOT NULL ORDER BY position LIMIT 1"
        return next(iter(self._rows(wanted, position)), None)

    def imported_proof(self, game_id: str) -> bytes | None:
        rows = self._db.query(
            f"SELECT {typed(proof='BLOB')} FROM {self._db.tables.imports} AS imports WHERE game_id = ?",
            game_id,
        )
        return rows[0][0] if rows else None

    def _archived(self, prefix: str) -> list[LeafRow]:
        return self._rows(f"{starting_with(prefix)} AND {SAYS_ARCHIVED} ORDER BY game_id LIMIT 1")

    def _rows(self, wanted: str, *values: object) -> list[LeafRow]:
        leaves = f"SELECT * FROM {self._db.tables.leaves} AS leaves WHERE {IS_PLACED} AND {wanted}"
        [(rows,)] = self._db.query(in_one_row(_COLUMNS, leaves), *values)
        return [
            LeafRow(position, game_id, owner, bytes.fromhex(leaf), bytes.fromhex(hashes), head)
            for position, game_id, owner, leaf, hashes, head in sorted(
                json.loads(rows), key=lambda row: row[0]
            )
        ]
