"""Hearing of other replicas' appends, by LISTEN on a connection of its own.

Any role on the database can notify, so a payload is only a hint. And PostgreSQL keeps each notification
until every listener has taken it, and fails the commits that notify once its queue is full. So this
reads in a thread that waits for nothing else, and has the database drop it if its process freezes.
"""

import re
import secrets
import selectors
import threading
import time
from collections.abc import Callable
from typing import Any, Final

from tablewright.log.errors import LogError
from tablewright.log.listening import Audience
from tablewright.log.postgres.pool import Connection, Pool

CHANNEL: Final = "tablewright"

SLOW_POLL_SECONDS: Final = 5.0
ECHO_SECONDS: Final = 2.0
FROZEN_SECONDS: Final = 30
QUEUE_ALARM: Final = 0.05
"""The share of the queue, which holds 8 GB by default, above which the operator is told."""

_RECONNECT_SECONDS: Final = 1.0
_RETRY_LISTEN_SECONDS: Final = 60.0
_STOP_SECONDS: Final = 0.25
_HINT: Final = re.compile("([0-9a-f]{32}):([0-9]{1,10})")

# The first ends a session that asks nothing, and the second one that is blocked in sending to us.
_DROP_IF_FROZEN: Final = """SELECT set_config(name, %s, false) FROM pg_settings
    WHERE name IN ('idle_session_timeout', 'tcp_user_timeout')"""
_STATUS: Final = f"""SELECT '{CHANNEL}' IN (SELECT pg_listening_channels()),
    pg_notification_queue_usage()"""


def listen(pool: Pool, audience: Audience, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            with pool.connection() as connection, selectors.DefaultSelector() as selector:
                _Session(pool, connection, selector, audience, stop).run()
        except LogError as error:
            cause, wait = str(error), _RECONNECT_SECONDS
        else:
            cause = "Notifications do not arrive. A pooler in transaction mode drops them."
            wait = _RETRY_LISTEN_SECONDS
        if not stop.is_set():
            audience.not_listening(cause)
            stop.wait(wait)


class _Session:
    def __init__(
        self,
        pool: Pool,
        connection: Connection,
        selector: selectors.BaseSelector,
        audience: Audience,
        stop: threading.Event,
    ) -> None:
        self._pool = pool
        self._connection = connection
        self._selector = selector
        self._audience = audience
        self._stop = stop
        self._echo = secrets.token_hex(8)
        self._has_echoed = False
        selector.register(connection.fileno(), selectors.EVENT_READ)
        connection.add_notify_handler(lambda notice: self._take(notice.payload))

    def run(self) -> None:
        """Return when told to stop, or on finding that notifications do not come."""
        self._ask(f"LISTEN {CHANNEL}")
        # Behind a pooler LISTEN succeeds too. The test is to hear another connection while idle.
        self._pool.query("SELECT pg_notify(%s, %s)", [CHANNEL, self._echo])
        self._receive(ECHO_SECONDS, lambda: self._has_echoed)
        if not self._has_echoed:
            self._ask(f"UNLISTEN {CHANNEL}")
            return
        self._ask(_DROP_IF_FROZEN, f"{FROZEN_SECONDS}s")
        self._audience.listening()
        while True:
            self._receive(SLOW_POLL_SECONDS, lambda: False)
            if self._stop.is_set():
                return
            self._audience.look_everywhere()
            [(is_listening, queue_share)] = self._ask(_STATUS)
            if not is_listening:
                return
            if queue_share > QUEUE_ALARM:
                self._audience.queue_filling(queue_share)

    def _ask(self, query: str, *values: object) -> list[Any]:
        with self._pool.answering_in_time(self._connection):
            cursor = self._connection.execute(query, values or None, prepare=False)
        return cursor.fetchall() if cursor.description else []

    def _receive(self, seconds: float, is_done: Callable[[], bool]) -> None:
        """psycopg's own `notifies` cannot be used beside a handler, which hears during a query."""
        deadline, line = time.monotonic() + seconds, self._connection.pgconn
        while not (self._stop.is_set() or is_done()) and (left := deadline - time.monotonic()) > 0:
            if self._selector.select(min(left, _STOP_SECONDS)):
                line.consume_input()
                while notice := line.notifies():
                    self._take(notice.extra.decode(errors="replace"))

    def _take(self, payload: str) -> None:
        self._has_echoed |= payload == self._echo
        for word in payload.split():
            if hint := _HINT.fullmatch(word):
                self._audience.hint(hint[1], int(hint[2]))
