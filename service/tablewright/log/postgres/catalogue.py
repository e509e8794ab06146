"""Going through the games in PostgreSQL."""

from collections.abc import Iterator
from functools import cache
from typing import Final

from tablewright.log.catalogue import IDS_AT_ONCE, Catalogue, is_id_prefix
from tablewright.log.database import Part
from tablewright.log.postgres.cells import GAME, OWNER, SAYS_ARCHIVED, SIGNED
from tablewright.log.postgres.database import PostgresDatabase
from tablewright.log.postgres.schema import IS_ID, REPLICATED
from tablewright.log.rows import (
    GameRows,
    Source,
    Strays,
    game_rows,
    starting_with,
    statuses,
    strays_among,
    strays_query,
)
from tablewright.log.tables import Tables
from tablewright.log.values import PAGE, StoredGame

_QUICK_ROWS: Final = 4096
"""A longer game is read with no time limit, which takes a connection of its own."""


class PostgresCatalogue(Part[PostgresDatabase], Catalogue):
    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        if not is_id_prefix(prefix):
            return
        wanted = f"{self._db.games} WHERE {IS_ID} AND {starting_with(prefix)}"
        wanted += " AND seed IS NOT NULL" if running_only else ""
        query = f"""{wanted} AND (created_ms, game_id) > (%s::bigint, %s)
            ORDER BY created_ms, game_id LIMIT {PAGE}"""
        after = (-(2**63), "")
        while page := [StoredGame(*row) for row in self._db.query(query, after)]:
            yield from page
            after = page[-1].created_ms, page[-1].game_id
        undated = self._db.query(f"{wanted} AND created_ms IS NULL ORDER BY game_id")
        yield from map(StoredGame._make, undated)

    def newest(
        self, owner: str | None, running: bool | None, before: tuple[int, str], limit: int
    ) -> list[StoredGame]:
        place = "%(created_ms)s::bigint, %(game_id)s"
        wanted, order = f"(created_ms, game_id) < ({place})", "created_ms DESC, game_id DESC"
        if owner is not None:
            # Given `owner =`, PostgreSQL may go by age, and read through everybody else's games.
            wanted = f"""owner >= %(owner)s AND owner <= %(owner)s
                AND (owner, created_ms, game_id) < (%(owner)s, {place})"""
            order = f"owner DESC, {order}"
        scans = " UNION ALL ".join(
            f"""(SELECT * FROM {self._db.tables.games} AS games WHERE {wanted} AND {status} AND {IS_ID}
            ORDER BY {order} LIMIT %(limit)s::bigint)"""
            for status in statuses(running)
        )
        rows = self._db.query(
            f"""SELECT {GAME} FROM ({scans}) AS games
            ORDER BY created_ms DESC, game_id DESC LIMIT %(limit)s::bigint""",
            {"owner": owner, "created_ms": before[0], "game_id": before[1], "limit": limit},
        )
        return [StoredGame(*row) for row in rows]

    def _running_after(self, place: tuple[int, str]) -> list[tuple[int, str]]:
        page = f"""SELECT created_ms, game_id FROM tablewright.games WHERE seed IS NOT NULL
            AND (created_ms, game_id) > (%s::bigint, %s) AND {IS_ID}
            ORDER BY created_ms, game_id LIMIT {IDS_AT_ONCE}"""
        return self._db.query(page, place)

    def count(self) -> int:
        return int(self._db.scan(f"SELECT count(*) FROM tablewright.games WHERE {IS_ID}")[0][0])

    def strays(self, prefix: str = "") -> Strays:
        if not is_id_prefix(prefix):
            return Strays([], 0)
        query = strays_query(self._db.tables, IS_ID, SAYS_ARCHIVED, prefix)
        return strays_among(self._db.scan(query))

    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        query = _rows_query(self._db.tables)
        rows = self._db.query(query, {"game_id": game_id, "limit": min(limit, _QUICK_ROWS)})
        if len(rows) >= _QUICK_ROWS:
            rows = self._db.scan(query, {"game_id": game_id, "limit": limit})
        if self._db.writable:
            self._db.query(f"SELECT {REPLICATED}")
        return game_rows(game_id, rows)


@cache
def _rows_query(tables: Tables) -> str:
    wanted = "WHERE game_id = %(game_id)s"
    in_order = f"{wanted} ORDER BY position LIMIT %(limit)s::bigint"
    return f"""SELECT {Source.GAMES}, created_ms, seed::bytea, NULL::bytea, NULL::bytea, {OWNER},
            NULL::integer, NULL::bigint
        FROM {tables.games} AS games {wanted}
        UNION ALL SELECT {Source.DUE}, position, NULL, NULL, NULL, NULL, duty, time_ms
        FROM {tables.due} AS due {wanted}
        UNION ALL SELECT *, NULL, NULL, NULL, NULL, NULL FROM (
            SELECT {Source.LEAVES}, position, coalesce(leaf::bytea, '')
            FROM {tables.leaves} AS leaves {wanted}
            UNION ALL SELECT {Source.LEAF_QUEUE}, NULL, convert_to(coalesce(kind::text, ''), 'UTF8')
            FROM {tables.leaf_queue} AS queue {wanted}
            UNION ALL SELECT {Source.IMPORTS}, NULL, coalesce(proof::bytea, '')
            FROM {tables.imports} AS imports {wanted}
        ) AS in_ledger
        UNION ALL (
            SELECT {Source.SNAPSHOTS}, position, coalesce(content::bytea, ''), NULL::bytea,
                NULL::bytea, NULL::text, NULL::integer, NULL::bigint
            FROM {tables.snapshots} AS snapshots {in_order}
        ) UNION ALL (
            SELECT {Source.ENTRIES}, position, {SIGNED}, hash::bytea, NULL::text, NULL::integer,
                NULL::bigint
            FROM tablewright.entries {in_order}
        )"""
