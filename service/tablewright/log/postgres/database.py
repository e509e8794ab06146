"""The connections to a log in PostgreSQL, which all parts of its store share."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from tablewright.log.database import Database
from tablewright.log.errors import LogUnavailable, LogUnreadable, newer_schema
from tablewright.log.postgres.cells import GAME
from tablewright.log.postgres.pool import Pool
from tablewright.log.postgres.schema import FLUSH, REPLICATED, SCHEMA_VERSION, migrate, read_schema
from tablewright.log.tables import tables_of
from tablewright.log.values import PROBE_BYTES, Identity

AS_AN_APPEND: Final = ", ".join(
    [
        *(
            f"to_{table} AS (INSERT INTO tablewright.{table} "
            f"SELECT * FROM tablewright.{table} WHERE false)"
            for table in ("entries", "due", "snapshots", "leaf_queue")
        ),
        "to_games AS (UPDATE tablewright.games SET seed = NULL WHERE false)",
    ]
)
"""Parts of a WITH. They write nothing, but they need the locks and the rights that appends need."""

# It is rolled back, since a TRUNCATE would wait for pg_dump, and a DELETE would have to be published.
# The space stays taken until the next vacuum, so each probe needs new space on the disk.
_PROBE: Final = f"""BEGIN;
    WITH {AS_AN_APPEND}
    INSERT INTO tablewright.probe VALUES (repeat('x', {PROBE_BYTES})::bytea);
    ROLLBACK;
    {FLUSH}"""


class PostgresDatabase(Database):
    def __init__(self, url: str, *, writable: bool) -> None:
        self.pool = Pool(url, writable=writable)
        self.query = self.pool.query
        self.writable = writable
        self.needs_probe = False
        self.location = self.pool.location
        try:
            self.pool.check_sessions()
            version, self.identity = self._open_schema()
            self.keeps_derived = version > 1
            self.keeps_ledger = version > 3
            self.is_outdated = version < SCHEMA_VERSION
            self.tables = tables_of("tablewright.", version)
            self.games = f"SELECT {GAME} FROM {self.tables.games} AS games"
            self.pool.open()
        except BaseException:
            self.close()
            raise

    def check(self) -> None:
        rows = self.query(
            """SELECT log_id, schema_version, current_setting('transaction_read_only')::boolean,
                current_setting('synchronous_standby_names') <> ''
            FROM tablewright.identity"""
        )
        if [log_id for log_id, *_ in rows] != [self.identity.log_id]:
            raise self.replaced()
        [(_, version, is_read_only, has_standby)] = rows
        if version > SCHEMA_VERSION:
            raise newer_schema(self.location, version, SCHEMA_VERSION)
        if self.writable and (is_read_only or has_standby):
            self.write(FLUSH)
        if self.needs_probe:
            self.write(_PROBE)
            self.needs_probe = False

    def size_bytes(self) -> int:
        [(size,)] = self.query(
            """SELECT coalesce(sum(pg_total_relation_size(oid)), 0) FROM pg_class
            WHERE relnamespace = to_regnamespace('tablewright') AND relkind = 'r'"""
        )
        return int(size)

    def close(self) -> None:
        self.pool.close()

    def scan(self, query: str, values: Mapping[str, object] | None = None) -> list[Any]:
        with self.pool.long_transaction() as connection:
            connection.execute("SET LOCAL enable_seqscan = on")
            return connection.execute(query, values, binary=True).fetchall()

    def durable_rows(self, query: str, values: Sequence[object]) -> list[Any]:
        """A server tells what it reads, so that must be durable, and from the log that it opened."""
        if not self.writable:
            return self.query(query, values)
        log_id = "(SELECT log_id FROM tablewright.identity LIMIT 1)"
        rows = self.query(f"SELECT *, {log_id}, {REPLICATED} FROM ({query}) AS found", values)
        if rows and rows[0][-2] != self.identity.log_id:
            raise self.replaced()
        return [row[:-2] for row in rows]

    def write(
        self, query: str, values: Sequence[object] | Mapping[str, object] | None = None
    ) -> list[Any]:
        assert self.writable, "the log was opened for reading"
        try:
            return self.query(query, values)
        except LogUnavailable:
            self.needs_probe = True
            raise

    def replaced(self) -> LogUnavailable:
        return LogUnavailable(
            f"Another log has taken the place of {self.location}. Start again to use it."
        )

    def _open_schema(self) -> tuple[int, Identity]:
        with self.pool.connection() as connection:
            version, identity = read_schema(connection, self.location)
        if self.writable and version < SCHEMA_VERSION:
            with self.pool.long_transaction() as connection:
                return SCHEMA_VERSION, migrate(connection, self.location)
        if identity is None:
            raise LogUnreadable(f"There is no log at {self.location}.")
        return version, identity
