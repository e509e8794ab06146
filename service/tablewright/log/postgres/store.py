"""The store that many replicas share. Each write is one statement, and so one round trip."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final

from tablewright.log.chain import Link
from tablewright.log.postgres.pool import Connection, Pool
from tablewright.log.postgres.schema import (
    DURABLY,
    FLUSH,
    REPLICATED,
    SCHEMA_VERSION,
    allow_updating_identity,
    migrate,
    read_schema,
)
from tablewright.log.rows import (
    GameRows,
    Strays,
    game_rows,
    starting_with,
    strays_among,
    strays_query,
)
from tablewright.log.store import (
    NOTHING_DERIVED,
    PAGE,
    PROBE_BYTES,
    Append,
    Derived,
    Filling,
    Identity,
    LogUnavailable,
    LogUnreadable,
    Store,
    StoredGame,
    is_id_prefix,
    newer_schema,
    not_empty,
)

_CREATE: Final = f"""
    WITH ours AS (SELECT FROM tablewright.identity WHERE log_id = %(log_id)b),
    game AS (
        INSERT INTO tablewright.games SELECT %(game_id)s::text, %(created_ms)s::bigint, %(seed)b::bytea
        FROM ours ON CONFLICT DO NOTHING RETURNING game_id
    ), entries AS (
        INSERT INTO tablewright.entries SELECT * FROM game, unnest(
            %(positions)b::integer[], %(entries)b::bytea[], %(signatures)b::bytea[], %(hashes)b::bytea[]
        )
    )
    SELECT EXISTS (TABLE ours), EXISTS (TABLE game), {DURABLY},
        CASE WHEN NOT EXISTS (TABLE game) THEN {REPLICATED} END"""

# An insert waits for another replica's insert at the same position. All insert in one order, so no two
# can wait for each other. Only the one that has inserted a game's ending goes on to lock its row.
_COMPARE_AND_APPEND: Final = f"""
    WITH batch AS (
        SELECT * FROM unnest(
            %b::text[], %b::integer[], %b::bytea[], %b::bytea[], %b::bytea[], %b::bytea[], %b::boolean[]
        ) WITH ORDINALITY AS batch (game_id, position, entry, signature, hash, previous, ends_game, turn)
    ), inserted AS (
        INSERT INTO tablewright.entries
        SELECT game_id, position, entry, signature, hash FROM batch
        WHERE previous = (
            SELECT hash FROM tablewright.entries
            WHERE game_id = batch.game_id AND position = batch.position - 1
        )
        ORDER BY game_id COLLATE "C", position, turn
        ON CONFLICT DO NOTHING RETURNING hash
    ), ended AS (
        UPDATE tablewright.games SET seed = NULL
        WHERE game_id = ANY (ARRAY (SELECT game_id FROM batch WHERE ends_game AND hash IN (TABLE inserted)))
    )
    SELECT ARRAY (
        SELECT hash IN (TABLE inserted) OR hash IS NOT DISTINCT FROM (
            SELECT hash FROM tablewright.entries WHERE game_id = batch.game_id AND position = batch.position
        ) FROM batch ORDER BY turn
    ), {DURABLY}, CASE WHEN NOT EXISTS (TABLE inserted) THEN {REPLICATED} END"""

_ADD_PUBLIC_KEY: Final = f"""
    WITH added AS (INSERT INTO tablewright.public_keys VALUES (%s, %b) ON CONFLICT DO NOTHING)
    SELECT {DURABLY}"""

# It is rolled back, since a TRUNCATE would wait for pg_dump, and a DELETE would have to be published.
# The space stays taken until the next vacuum, so each probe needs new space on the disk.
_PROBE: Final = f"""BEGIN;
    INSERT INTO tablewright.probe VALUES (repeat('x', {PROBE_BYTES})::bytea);
    ROLLBACK;
    {FLUSH}"""

# Whoever can write to the log may own its tables, and so have dropped their constraints.
_SIGNED: Final = "coalesce(entry::bytea, ''), coalesce(signature::bytea, '')"
_IS_ID: Final = "coalesce(game_id ~ '^[0-9a-f]+$' AND length(game_id) = 32, false)"
_LINKS: Final = f"SELECT game_id, position, {_SIGNED} FROM tablewright.entries"
_GAMES: Final = "SELECT game_id, coalesce(created_ms, 0), seed::bytea FROM tablewright.games"
_ROWS: Final = f"""
    SELECT created_ms, seed::bytea, NULL, NULL FROM tablewright.games WHERE game_id = %(game_id)s
    UNION ALL (
        SELECT position, {_SIGNED}, hash::bytea FROM tablewright.entries
        WHERE game_id = %(game_id)s ORDER BY position LIMIT %(limit)s::bigint
    )"""
_QUICK_ROWS: Final = 4096
"""A longer game is read with no time limit, which takes a connection of its own."""


def _creation(identity: Identity, game: StoredGame, links: Sequence[Link]) -> dict[str, object]:
    return game._asdict() | {
        "log_id": identity.log_id,
        "positions": [link.position for link in links],
        "entries": [link.entry for link in links],
        "signatures": [link.signature for link in links],
        "hashes": [link.hash() for link in links],
    }


class PostgresStore(Store):
    def __init__(self, url: str, *, writable: bool) -> None:
        self._pool = Pool(url, writable=writable)
        self._writable = writable
        self._needs_probe = False
        self.location = self._pool.location
        try:
            self.identity = self._open_schema()
            self._pool.open()
        except BaseException:
            self.close()
            raise

    def create(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> bool:
        [(is_ours, created, *_)] = self._write(_CREATE, _creation(self.identity, game, links))
        if not is_ours:
            raise self._replaced()
        return bool(created)

    def append(self, appends: Sequence[Append]) -> list[bool]:
        rows = [
            (link.game_id, link.position, link.entry, link.signature, link.hash(), previous, ends)
            for link, previous, ends, *_ in appends
        ]
        columns = [list(column) for column in zip(*rows, strict=True)]
        return list(self._write(_COMPARE_AND_APPEND, columns)[0][0]) if rows else []

    def read(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        return self._links(
            f"{_LINKS} WHERE game_id = %s AND position >= %s::bigint ORDER BY position LIMIT %s::bigint",
            game_id,
            start,
            limit,
        )

    def last(self, game_id: str) -> Link | None:
        links = self._links(
            f"{_LINKS} WHERE game_id = %s AND position >= 0 ORDER BY position DESC LIMIT 1", game_id
        )
        return links[0] if links else None

    def ends(self, game_ids: Sequence[str]) -> list[Link]:
        end = f"{_LINKS} WHERE game_id = id AND position >= 0 ORDER BY position"
        return self._links(
            f"""SELECT ends.* FROM unnest(%b::text[]) AS id,
            LATERAL (({end} LIMIT 1) UNION ALL ({end} DESC LIMIT 1)) AS ends""",
            list(game_ids),
        )

    def heads(self, game_ids: Sequence[str]) -> dict[str, int]:
        rows = self._pool.query(
            """SELECT id, (SELECT max(position) FROM tablewright.entries WHERE game_id = id)
            FROM unnest(%b::text[]) AS id""",
            [list(game_ids)],
        )
        return {game_id: head for game_id, head in rows if head is not None}

    def game(self, game_id: str) -> StoredGame | None:
        rows = self._pool.query(f"{_GAMES} WHERE game_id = %s", [game_id])
        return StoredGame(*rows[0]) if rows else None

    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        if not is_id_prefix(prefix):
            return
        wanted = f"{_GAMES} WHERE {_IS_ID} AND {starting_with(prefix)}"
        wanted += " AND seed IS NOT NULL" if running_only else ""
        query = f"""{wanted} AND (created_ms, game_id) > (%s::bigint, %s)
            ORDER BY created_ms, game_id LIMIT {PAGE}"""
        after = (-(2**63), "")
        while page := [StoredGame(*row) for row in self._pool.query(query, after)]:
            yield from page
            after = page[-1].created_ms, page[-1].game_id
        undated = self._pool.query(f"{wanted} AND created_ms IS NULL ORDER BY game_id")
        yield from map(StoredGame._make, undated)

    def count_games(self) -> int:
        return int(self._scan(f"SELECT count(*) FROM tablewright.games WHERE {_IS_ID}")[0][0])

    def strays(self, prefix: str = "") -> Strays:
        if not is_id_prefix(prefix):
            return Strays([], 0)
        return strays_among(self._scan(strays_query("tablewright.", _IS_ID, prefix)))

    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        rows = self._pool.query(_ROWS, {"game_id": game_id, "limit": min(limit, _QUICK_ROWS)})
        if len(rows) >= _QUICK_ROWS:
            rows = self._scan(_ROWS, {"game_id": game_id, "limit": limit})
        if self._writable:
            self._pool.query(f"SELECT {REPLICATED}")
        return game_rows(game_id, rows)

    def refile(self, game: StoredGame, links: Sequence[Link], entries_read: int) -> bool:
        with self._pool.long_transaction() as connection:
            connection.execute("LOCK tablewright.entries IN EXCLUSIVE MODE")
            count = "SELECT count(*) FROM tablewright.entries WHERE game_id = %s"
            if connection.execute(count, [game.game_id]).fetchall() != [(entries_read,)]:
                return False
            connection.execute("DELETE FROM tablewright.entries WHERE game_id = %s", [game.game_id])
            connection.execute("DELETE FROM tablewright.games WHERE game_id = %s", [game.game_id])
            [(is_ours, *_)] = connection.execute(_CREATE, _creation(self.identity, game, links))
            if not is_ours:
                raise self._replaced()
        return True

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._write(_ADD_PUBLIC_KEY, [key_id, public_key])

    def public_keys(self) -> dict[str, bytes]:
        columns = "coalesce(key_id::text, ''), coalesce(public_key::bytea, '')"
        return dict(self._pool.query(f"SELECT {columns} FROM tablewright.public_keys"))

    @contextmanager
    def fill(self, identity: Identity) -> Iterator[Filling]:
        with self._pool.long_transaction() as connection:
            connection.execute("LOCK tablewright.games IN EXCLUSIVE MODE")
            if connection.execute(f"{_GAMES} LIMIT 1").rowcount:
                raise not_empty(self.location)
            allow_updating_identity(connection)
            if not connection.execute(
                "UPDATE tablewright.identity SET log_id = %s, salt = %s WHERE log_id = %s",
                (identity.log_id, identity.salt, self.identity.log_id),
            ).rowcount:
                raise self._replaced()
            connection.execute(f"SELECT {DURABLY}")
            yield _Filling(connection, identity)
        self.identity = identity

    def check(self) -> None:
        rows = self._pool.query(
            """SELECT log_id, schema_version, current_setting('transaction_read_only')::boolean,
                current_setting('synchronous_standby_names') <> ''
            FROM tablewright.identity"""
        )
        if [log_id for log_id, *_ in rows] != [self.identity.log_id]:
            raise self._replaced()
        [(_, version, is_read_only, has_standby)] = rows
        if version > SCHEMA_VERSION:
            raise newer_schema(self.location, version, SCHEMA_VERSION)
        if self._writable and (is_read_only or has_standby):
            self._write(FLUSH)
        if self._needs_probe:
            self._write(_PROBE)
            self._needs_probe = False

    def close(self) -> None:
        self._pool.close()

    def _open_schema(self) -> Identity:
        with self._pool.connection() as connection:
            version, identity = read_schema(connection, self.location)
        if self._writable and version < SCHEMA_VERSION:
            with self._pool.long_transaction() as connection:
                return migrate(connection, self.location)
        if identity is None:
            raise LogUnreadable(f"There is no log at {self.location}.")
        return identity

    def _links(self, query: str, *values: object) -> list[Link]:
        """A server tells what it reads, so that must be as durable as what it writes."""
        if self._writable:
            query = f"SELECT *, {REPLICATED} FROM ({query}) AS links"
        return [Link(*row[:4]) for row in self._pool.query(query, values)]

    def _scan(self, query: str, values: Mapping[str, object] | None = None) -> list[Any]:
        with self._pool.long_transaction() as connection:
            connection.execute("SET LOCAL enable_seqscan = on")
            return connection.execute(query, values, binary=True).fetchall()

    def _write(
        self, query: str, values: Sequence[object] | Mapping[str, object] | None = None
    ) -> list[Any]:
        assert self._writable, "the log was opened for reading"
        try:
            return self._pool.query(query, values)
        except LogUnavailable:
            self._needs_probe = True
            raise

    def _replaced(self) -> LogUnavailable:
        return LogUnavailable(
            f"Another log has taken the place of {self.location}. Start again to use it."
        )


class _Filling(Filling):
    def __init__(self, connection: Connection, identity: Identity) -> None:
        self._connection = connection
        self._identity = identity

    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None:
        self._connection.execute(_CREATE, _creation(self._identity, game, links))

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._connection.execute(_ADD_PUBLIC_KEY, (key_id, public_key))
