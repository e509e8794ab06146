"""Connections to PostgreSQL that fail quickly in an outage, and come back by themselves."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Final, Self, TypeAlias

import psycopg
from psycopg import errors
from psycopg_pool import ConnectionPool, PoolTimeout

from tablewright.log.errors import LogUnavailable, LogUnreadable
from tablewright.log.postgres.pooler import is_pooled, shares_sessions
from tablewright.log.postgres.url import read_url, shown_url
from tablewright.log.postgres.watchdog import Watchdog

Connection: TypeAlias = psycopg.Connection[tuple[Any, ...]]

MAX_CONNECTIONS: Final = 8
ANSWER_SECONDS: Final = 5

_CONNECTION_WAIT_SECONDS: Final = 2.0
_RETRY_SECONDS: Final = 0.25

# The URL may override these.
_DEFAULTS: Final = {
    "connect_timeout": "5",
    "fallback_application_name": "tablewright",
    "keepalives_idle": "10",
    "keepalives_interval": "2",
    "keepalives_count": "3",
}
# A stricter isolation would turn a lost race into an error. Every query of ours is served by an
# index, and a plan that was made while the tables were small must not outlive that.
_SESSION: Final = f"""SET default_transaction_isolation = 'read committed';
    SET statement_timeout = '{ANSWER_SECONDS - 1}s';
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET jit = off;
    SET client_min_messages = warning;"""
# A backend that waits for a standby does not notice that its client has given up. Each new connection
# ends those, so that they cannot pile up. A long transaction, whose last query is COMMIT, may wait.
# Appends that queue behind such a backend wait for an `object`: the lock that orders notifications.
_END_ABANDONED_COMMITS: Final = f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE wait_event IN ('SyncRep', 'object') AND query_start < now() - interval '{ANSWER_SECONDS - 1}s'
    AND (datname, usename, application_name)
        = (current_database(), session_user, current_setting('application_name'))
    AND query <> 'COMMIT'"""
_DAMAGE: Final = (
    errors.DataCorrupted,
    errors.IndexCorrupted,
    errors.UndefinedTable,
    errors.UndefinedColumn,
)

# Unhandled, psycopg's warnings would be printed among the server's JSON lines.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


@contextmanager
def _replicated(connection: Connection) -> Iterator[None]:
    """A commit whose wait for the standby is cancelled succeeds all the same, with only a warning."""
    cancelled = []

    def note(notice: errors.Diagnostic) -> None:
        if notice.source_function == "SyncRepWaitForLSN":  # The message may be translated.
            cancelled.append(True)

    connection.add_notice_handler(note)
    try:
        yield
    finally:
        connection.remove_notice_handler(note)
    if cancelled:
        raise psycopg.OperationalError("a commit's wait for the standby was cancelled")


class Pool:
    def __init__(self, url: str, *, writable: bool) -> None:
        parameters = read_url(url)
        self.location = shown_url(parameters)
        # Of several hosts, a writer takes the one that is the primary now.
        role = {"target_session_attrs": "read-write"} if writable else {}
        self._parameters: dict[str, Any] = (
            _DEFAULTS | role | parameters | {"autocommit": True, "client_encoding": "utf8"}
        )
        self._writable = writable
        self._connection_fault: psycopg.Error | None = None
        self._down_until: float | None = None
        self._watchdog = Watchdog()
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            connection_class=self._connection_class(),
            kwargs=self._parameters,
            configure=self._configure,
            min_size=1,
            max_size=MAX_CONNECTIONS,
            reconnect_timeout=_RETRY_SECONDS,  # No long backoff: the next query starts a new attempt.
            open=False,
        )

    def check_sessions(self) -> None:
        """Call this first. Our settings must not reach a pooler's other clients."""
        with (
            self._translating_errors(),
            psycopg.connect(**self._parameters) as one,
            self.answering_in_time(one),
        ):
            if not is_pooled(one):
                return
            with (
                psycopg.connect(**self._parameters) as other,
                self.answering_in_time(other),
                suppress(errors.ProtocolViolation),  # In statement mode, it refuses a transaction.
            ):
                if not shares_sessions(one, other):
                    return
        raise LogUnavailable(
            f"The log {self.location} is behind a pooler that shares sessions among its clients. "
            "Connect to PostgreSQL itself, or put the pooler in session mode."
        )

    def open(self) -> None:
        self._pool.open()

    def close(self) -> None:
        self._pool.close(timeout=1)
        self._watchdog.close()

    def query(
        self,
        query: str,
        values: Sequence[object] | Mapping[str, object] | None = None,
    ) -> list[Any]:
        """Run a query that is safe to repeat, as a transaction of its own."""
        retry_until = time.monotonic() + _RETRY_SECONDS
        with self._translating_errors():
            while True:
                connection = self._borrow()
                try:
                    with (
                        self._watchdog.watching(connection.fileno(), ANSWER_SECONDS),
                        _replicated(connection),
                    ):
                        cursor = connection.execute(query, values, binary=values is not None)
                    return cursor.fetchall() if cursor.rownumber is not None else []
                except errors.ReadOnlySqlTransaction:
                    connection.close()  # The primary may be elsewhere by now.
                    raise
                except psycopg.OperationalError:
                    # After a restart, every idle connection is dead.
                    if not connection.broken or time.monotonic() > retry_until:
                        raise
                finally:
                    self._pool.putconn(connection)

    @contextmanager
    def long_transaction(self) -> Iterator[Connection]:
        """On a connection of its own, and with no time limit."""
        with self.connection() as connection, _replicated(connection), connection.transaction():
            connection.execute("SET LOCAL statement_timeout = 0")
            connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield connection

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Outside the pool, so that a failure to connect is told at once."""
        with self._translating_errors(), psycopg.connect(**self._parameters) as connection:
            self._configure(connection)
            yield connection

    def answering_in_time(self, connection: Connection) -> AbstractContextManager[None]:
        """Cut a connection off if the block takes too long."""
        return self._watchdog.watching(connection.fileno(), ANSWER_SECONDS)

    def _configure(self, connection: Connection) -> None:
        # A pooler may lend us a session that listens, and psycopg would keep all that it hears.
        connection.add_notify_handler(lambda _: None)
        with self.answering_in_time(connection):
            connection.execute(_SESSION)
            if self._writable:
                with suppress(errors.InsufficientPrivilege):
                    connection.execute(_END_ABANDONED_COMMITS)
            elif not is_pooled(connection):  # Even in session mode, one may not reset its sessions.
                connection.execute("SET default_transaction_read_only = on")

    def _connection_class(self) -> type[Connection]:
        """psycopg's pool connects in the background, and would keep the cause of a failure to itself."""
        pool = self

        class Reporting(psycopg.Connection[tuple[Any, ...]]):
            @classmethod
            def connect(cls, *arguments: Any, **options: Any) -> Self:
                try:
                    connection = super().connect(*arguments, **options)
                except psycopg.Error as error:
                    pool._connection_fault = error
                    raise
                pool._connection_fault = pool._down_until = None
                return connection

        return Reporting

    def _borrow(self) -> Connection:
        """In an outage one caller at a time waits, briefly. Otherwise they would fill every thread."""
        down_until, wait = self._down_until, _CONNECTION_WAIT_SECONDS
        if down_until is not None:
            if time.monotonic() < down_until:
                raise self._no_connection()
            self._down_until, wait = time.monotonic() + _RETRY_SECONDS, _RETRY_SECONDS
        try:
            connection = self._pool.getconn(wait)
        except PoolTimeout:
            self._down_until = time.monotonic() + _RETRY_SECONDS
            raise self._no_connection() from None
        self._down_until = None
        return connection

    def _no_connection(self) -> psycopg.Error:
        return psycopg.OperationalError(str(self._connection_fault or "no connection came in time"))

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            # The first line only: the details may quote a row, and so a seed.
            cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
            if isinstance(error, _DAMAGE):
                raise LogUnreadable(f"The log {self.location} is damaged: {cause}.") from None
            raise LogUnavailable(f"The log {self.location} is unavailable: {cause}.") from None
