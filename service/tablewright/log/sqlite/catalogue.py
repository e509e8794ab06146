"""Going through the games in SQLite."""

import json
from collections.abc import Iterator
from functools import cache

from tablewright.log.catalogue import IDS_AT_ONCE, Catalogue, is_id_prefix
from tablewright.log.database import Part
from tablewright.log.errors import LogUnreadable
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
from tablewright.log.sqlite.cells import IS_ID, OWNER, SAYS_ARCHIVED, if_of_type, in_one_row, typed
from tablewright.log.sqlite.database import SqliteDatabase
from tablewright.log.tables import Tables
from tablewright.log.values import PAGE, StoredGame


class SqliteCatalogue(Part[SqliteDatabase], Catalogue):
    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        if not is_id_prefix(prefix):
            return
        # The + keeps SQLite from walking through all games by age to find those with a prefix.
        age = "+created_ms" if prefix else "created_ms"
        wanted = f"{self._db.games} WHERE {IS_ID} AND {starting_with(prefix)}"
        wanted += " AND seed IS NOT NULL" if running_only else ""
        query = f"""{wanted} AND typeof(created_ms) = 'integer' AND ({age}, game_id) > (?, ?)
            ORDER BY {age}, game_id LIMIT {PAGE}"""
        after = (-(2**63), "")
        while page := [StoredGame(*row) for row in self._db.query(query, *after)]:
            if (page[-1].created_ms, page[-1].game_id) <= after:
                raise LogUnreadable(
                    f"The log {self._db.location} is damaged: its games are out of order."
                )
            yield from page
            after = page[-1].created_ms, page[-1].game_id
        undated = self._db.query(f"{wanted} AND typeof(created_ms) <> 'integer' ORDER BY +game_id")
        yield from map(StoredGame._make, undated)

    def newest(
        self, owner: str | None, running: bool | None, before: tuple[int, str], limit: int
    ) -> list[StoredGame]:
        scans = [
            f"""SELECT * FROM (
                SELECT * FROM {self._db.tables.games} AS games
                WHERE {"?1 IS NULL" if owner is None else "owner = ?1"} AND {status}
                AND (created_ms, game_id) < (?2, ?3) AND typeof(created_ms) = 'integer' AND {IS_ID}
                ORDER BY created_ms DESC, game_id DESC LIMIT ?4
            )"""
            for status in statuses(running)
        ]
        columns = f"created_ms, game_id, CASE WHEN seed IS NOT NULL THEN hex(seed) END, {OWNER}"
        [(rows,)] = self._db.query(
            in_one_row(columns, " UNION ALL ".join(scans)), owner, *before, limit
        )
        newest = sorted(json.loads(rows), key=lambda row: row[:2], reverse=True)[:limit]
        return [
            StoredGame(game_id, created_ms, None if seed is None else bytes.fromhex(seed), name)
            for created_ms, game_id, seed, name in newest
        ]

    def _running_after(self, place: tuple[int, str]) -> list[tuple[int, str]]:
        page = f"""SELECT created_ms, game_id FROM games WHERE seed IS NOT NULL
            AND (created_ms, game_id) > (?, ?) AND typeof(created_ms) = 'integer' AND {IS_ID}
            ORDER BY created_ms, game_id LIMIT {IDS_AT_ONCE}"""
        [(rows,)] = self._db.query(in_one_row("created_ms, game_id", page), *place)
        return sorted(map(tuple, json.loads(rows)))

    def count(self) -> int:
        # No index holds the seed, so this reads the table itself.
        return int(self._db.query(f"SELECT count(typeof(seed)) FROM games WHERE {IS_ID}")[0][0])

    def strays(self, prefix: str = "") -> Strays:
        if not is_id_prefix(prefix):
            return Strays([], 0)
        query = strays_query(self._db.tables, IS_ID, SAYS_ARCHIVED, prefix)
        return strays_among(self._db.query(query))

    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        return game_rows(game_id, self._db.query(_rows_query(self._db.tables), game_id, limit))


@cache
def _rows_query(tables: Tables) -> str:
    position = if_of_type("position", "integer")
    return f"""SELECT {Source.GAMES}, {if_of_type("created_ms", "integer")}, CAST(seed AS BLOB),
            NULL, NULL, {OWNER}, NULL, NULL
        FROM {tables.games} AS games WHERE game_id = ?1
        UNION ALL SELECT {Source.DUE}, {position}, NULL, NULL, NULL, NULL,
            {if_of_type("duty", "integer")}, {if_of_type("time_ms", "integer")}
        FROM {tables.due} AS due WHERE game_id = ?1
        UNION ALL SELECT *, NULL, NULL, NULL, NULL, NULL FROM (
            SELECT {Source.LEAVES}, {position}, {typed(leaf="BLOB")}
            FROM {tables.leaves} AS leaves WHERE game_id = ?1
            UNION ALL SELECT {Source.LEAF_QUEUE}, NULL, {typed(kind="BLOB")}
            FROM {tables.leaf_queue} AS queue WHERE game_id = ?1
            UNION ALL SELECT {Source.IMPORTS}, NULL, {typed(proof="BLOB")}
            FROM {tables.imports} AS imports WHERE game_id = ?1
        )
        UNION ALL SELECT *, NULL, NULL, NULL, NULL, NULL FROM (
            SELECT {Source.SNAPSHOTS}, {position}, {typed(content="BLOB")}
            FROM {tables.snapshots} AS snapshots WHERE game_id = ?1 ORDER BY position LIMIT ?2
        )
        UNION ALL SELECT *, NULL, NULL, NULL FROM (
            SELECT {Source.ENTRIES}, {position}, {typed(entry="BLOB", signature="BLOB")},
                {if_of_type("hash", "blob")}
            FROM entries WHERE game_id = ?1 ORDER BY position LIMIT ?2
        )"""
