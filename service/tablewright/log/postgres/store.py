"""The store that many replicas share. Each write is one statement, and so one round trip."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final

from tablewright.log.listening import Audience
from tablewright.log.postgres import due, heartbeat
from tablewright.log.postgres.inserting import adding_snapshots, compare_and_append, creation
from tablewright.log.postgres.listener import listen
from tablewright.log.postgres.pool import Connection, Pool
from tablewright.log.postgres.schema import (
    DURABLY,
    FLUSH,
    IS_ID,
    REPLICATED,
    SCHEMA_VERSION,
    allow_updating_identity,
    migrate,
    read_schema,
)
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
from tablewright.log.store import (
    NOTHING_DERIVED,
    PAGE,
    PROBE_BYTES,
    Append,
    Derived,
    Downtime,
    Filling,
    Heartbeat,
    Identity,
    Job,
    LogUnavailable,
    LogUnreadable,
    Store,
    StoredGame,
    is_id_prefix,
    newer_schema,
    not_empty,
)
from tablewright.log.tables import Tables, tables_of
from tablewright.match.duties import Duty
from tablewright.record.chain import Link
from tablewright.record.snapshots import Snapshot

_ADD_PUBLIC_KEY: Final = f"""
    WITH added AS (INSERT INTO tablewright.public_keys VALUES (%s, %b) ON CONFLICT DO NOTHING)
    SELECT {DURABLY}"""

# It is rolled back, since a TRUNCATE would wait for pg_dump, and a DELETE would have to be published.
# The space stays taken until the next vacuum, so each probe needs new space on the disk.
_PROBE: Final = f"""BEGIN;
    WITH {heartbeat.AS_AN_APPEND}
    INSERT INTO tablewright.probe VALUES (repeat('x', {PROBE_BYTES})::bytea);
    ROLLBACK;
    {FLUSH}"""

# Whoever can write to the log may own its tables, and so have dropped their constraints.
_SIGNED: Final = "coalesce(entry::bytea, ''), coalesce(signature::bytea, '')"
_LINKS: Final = f"SELECT game_id, position, {_SIGNED} FROM tablewright.entries"
_OWNER: Final = "coalesce(owner::text, '')"
_GAME: Final = f"game_id, coalesce(created_ms, 0), seed::bytea, {_OWNER}"
_QUICK_ROWS: Final = 4096
"""A longer game is read with no time limit, which takes a connection of its own."""


def _rows_query(tables: Tables) -> str:
    wanted = "WHERE game_id = %(game_id)s"
    in_order = f"{wanted} ORDER BY position LIMIT %(limit)s::bigint"
    return f"""SELECT {Source.GAMES}, created_ms, seed::bytea, NULL::bytea, NULL::bytea, {_OWNER},
            NULL::integer, NULL::bigint
        FROM {tables.games} AS games {wanted}
        UNION ALL SELECT {Source.DUE}, position, NULL, NULL, NULL, NULL, duty, time_ms
        FROM {tables.due} AS due {wanted}
        UNION ALL (
            SELECT {Source.SNAPSHOTS}, position, coalesce(content::bytea, ''), NULL::bytea,
                NULL::bytea, NULL::text, NULL::integer, NULL::bigint
            FROM {tables.snapshots} AS snapshots {in_order}
        ) UNION ALL (
            SELECT {Source.ENTRIES}, position, {_SIGNED}, hash::bytea, NULL::text, NULL::integer,
                NULL::bigint
            FROM tablewright.entries {in_order}
        )"""


class PostgresStore(Store):
    def __init__(self, url: str, *, writable: bool) -> None:
        self._pool = Pool(url, writable=writable)
        self._writable = writable
        self._needs_probe = False
        self.location = self._pool.location
        try:
            self._pool.check_sessions()
            version, self.identity = self._open_schema()
            self.keeps_derived = version > 1
            self._tables = tables_of("tablewright.", version)
            self._rows = _rows_query(self._tables)
            self._games = f"SELECT {_GAME} FROM {self._tables.games} AS games"
            self._pool.open()
        except BaseException:
            self.close()
            raise

    def create(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> bool:
        [(is_ours, created, *_)] = self._write(*creation(self.identity, game, links, derived))
        if not is_ours:
            raise self._replaced()
        return bool(created)

    def append(self, appends: Sequence[Append]) -> list[bool]:
        return list(self._write(*compare_and_append(appends))[0][0]) if appends else []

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

    def listen(self, audience: Audience, stop: threading.Event) -> None:
        listen(self._pool, audience, stop)

    def game(self, game_id: str) -> StoredGame | None:
        rows = self._pool.query(f"{self._games} WHERE game_id = %s", [game_id])
        return StoredGame(*rows[0]) if rows else None

    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        if not is_id_prefix(prefix):
            return
        wanted = f"{self._games} WHERE {IS_ID} AND {starting_with(prefix)}"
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
        return int(self._scan(f"SELECT count(*) FROM tablewright.games WHERE {IS_ID}")[0][0])

    def strays(self, prefix: str = "") -> Strays:
        if not is_id_prefix(prefix):
            return Strays([], 0)
        return strays_among(self._scan(strays_query(self._tables, IS_ID, prefix)))

    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        rows = self._pool.query(self._rows, {"game_id": game_id, "limit": min(limit, _QUICK_ROWS)})
        if len(rows) >= _QUICK_ROWS:
            rows = self._scan(self._rows, {"game_id": game_id, "limit": limit})
        if self._writable:
            self._pool.query(f"SELECT {REPLICATED}")
        return game_rows(game_id, rows)

    def refile(self, game: StoredGame, links: Sequence[Link], entries_read: int) -> bool:
        with self._pool.long_transaction() as connection:
            connection.execute("LOCK tablewright.entries IN EXCLUSIVE MODE")
            count = "SELECT count(*) FROM tablewright.entries WHERE game_id = %s"
            if connection.execute(count, [game.game_id]).fetchall() != [(entries_read,)]:
                return False
            for table in self._tables:
                connection.execute(f"DELETE FROM {table} WHERE game_id = %s", [game.game_id])
            [(is_ours, *_)] = connection.execute(
                *creation(self.identity, game, links, NOTHING_DERIVED)
            )
            if not is_ours:
                raise self._replaced()
        return True

    def newest_games(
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
            f"""(SELECT * FROM {self._tables.games} AS games WHERE {wanted} AND {status} AND {IS_ID}
            ORDER BY {order} LIMIT %(limit)s::bigint)"""
            for status in statuses(running)
        )
        rows = self._pool.query(
            f"""SELECT {_GAME} FROM ({scans}) AS games
            ORDER BY created_ms DESC, game_id DESC LIMIT %(limit)s::bigint""",
            {"owner": owner, "created_ms": before[0], "game_id": before[1], "limit": limit},
        )
        return [StoredGame(*row) for row in rows]

    def snapshot(self, game_id: str, before: int) -> Snapshot | None:
        rows = self._pool.query(
            f"""SELECT position, coalesce(content::bytea, '')
            FROM {self._tables.snapshots} AS snapshots
            WHERE game_id = %s AND position >= 0 AND position < %s::bigint
            ORDER BY position DESC LIMIT 1""",
            [game_id, before],
        )
        return Snapshot(*rows[0]) if rows else None

    def add_snapshots(self, game_id: str, snapshots: Sequence[Snapshot]) -> None:
        if snapshots:
            self._write(*adding_snapshots(game_id, snapshots))

    def now_ms(self) -> int:
        return int(self._pool.query(heartbeat.NOW_MS)[0][0])

    def beat(
        self, now_ms: int, gap_ms: int, known_ms: int, abilities: Sequence[int] = ()
    ) -> Heartbeat:
        if self._needs_probe:
            self.check()  # A beat takes no new space, so it may fit where an entry does not.
        times = {"now_ms": now_ms, "gap_ms": gap_ms, "known_ms": known_ms}
        server = {"log_id": self.identity.log_id, "abilities": list(abilities)}
        [(is_ours, _)] = self._write(heartbeat.BEAT, times | server)
        if not is_ours:
            raise self._replaced()
        rows = self._pool.query(heartbeat.AFTER_BEAT, times)
        return Heartbeat(
            {row: time_ms for row, _, time_ms in rows if row is not None},
            [Downtime(*span) for row, *span in rows if row is None],
        )

    def soonest(self) -> dict[Duty, int]:
        [times] = self._pool.query(due.soonest(self._tables.due))
        return {duty: ms for duty, ms in zip(Duty, times, strict=True) if ms is not None}

    def claim(
        self, duty: Duty, due_by_ms: int, now_ms: int, until_ms: int, limit: int
    ) -> list[Job]:
        wanted = {"duty": int(duty), "due_by_ms": due_by_ms, "now_ms": now_ms}
        if not self._pool.query(due.ANY_CLAIMABLE, wanted):
            return []
        rows = self._write(due.CLAIM, wanted | {"until_ms": until_ms, "limit": limit})
        return [Job(game_id, position) for game_id, position, _ in rows]

    def hold(self, job: Job, until_ms: int) -> None:
        self._write(due.HOLD, [until_ms, *job])

    def timed_games(self, after_id: str) -> list[str]:
        return [row[0] for row in self._pool.query(due.timed_games(self._tables.due), [after_id])]

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._write(_ADD_PUBLIC_KEY, [key_id, public_key])

    def public_keys(self) -> dict[str, bytes]:
        columns = "coalesce(key_id::text, ''), coalesce(public_key::bytea, '')"
        return dict(self._pool.query(f"SELECT {columns} FROM tablewright.public_keys"))

    @contextmanager
    def fill(self, identity: Identity) -> Iterator[Filling]:
        if self._pool.query(f"{self._games} LIMIT 1"):  # Before the lock, which holds up servers.
            raise not_empty(self.location)
        with self._pool.long_transaction() as connection:
            connection.execute("LOCK tablewright.games IN EXCLUSIVE MODE")
            if connection.execute(f"{self._games} LIMIT 1").rowcount:
                raise not_empty(self.location)
            allow_updating_identity(connection)
            if not connection.execute(
                "UPDATE tablewright.identity SET log_id = %s, salt = %s WHERE log_id = %s",
                (identity.log_id, identity.salt, self.identity.log_id),
            ).rowcount:
                raise self._replaced()
            connection.execute("DELETE FROM tablewright.heartbeat")
            connection.execute("DELETE FROM tablewright.downtimes")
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

    def _open_schema(self) -> tuple[int, Identity]:
        with self._pool.connection() as connection:
            version, identity = read_schema(connection, self.location)
        if self._writable and version < SCHEMA_VERSION:
            with self._pool.long_transaction() as connection:
                return SCHEMA_VERSION, migrate(connection, self.location)
        if identity is None:
            raise LogUnreadable(f"There is no log at {self.location}.")
        return version, identity

    def _links(self, query: str, *values: object) -> list[Link]:
        """A server tells what it reads, so that must be durable, and from the log that it opened."""
        if not self._writable:
            return [Link(*row) for row in self._pool.query(query, values)]
        log_id = "(SELECT log_id FROM tablewright.identity LIMIT 1)"
        rows = self._pool.query(f"SELECT *, {log_id}, {REPLICATED} FROM ({query}) AS links", values)
        if rows and rows[0][4] != self.identity.log_id:
            raise self._replaced()
        return [Link(*row[:4]) for row in rows]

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
        self._connection.execute(*creation(self._identity, game, links, derived))

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._connection.execute(_ADD_PUBLIC_KEY, (key_id, public_key))
