"""Cutting off a PostgreSQL connection that does not answer.

The database's own time-outs cannot help when it is frozen, or when a commit waits for a standby that
has gone.
"""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

import psycopg

_INTERVAL_SECONDS: Final = 0.5


class Watchdog:
    def __init__(self) -> None:
        self._deadlines: dict[socket.socket, float] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="log-watchdog", daemon=True).start()

    @contextmanager
    def watching(self, descriptor: int, seconds: float) -> Iterator[None]:
        # A duplicate, because libpq closes a broken connection's descriptor, which may then be reused.
        with socket.socket(fileno=socket.dup(descriptor)) as line:
            with self._lock:
                deadline = self._deadlines[line] = time.monotonic() + seconds
            try:
                yield
            except psycopg.OperationalError:
                if time.monotonic() < deadline:
                    raise
                raise psycopg.OperationalError(f"no answer came in {seconds} seconds") from None
            finally:
                with self._lock:
                    del self._deadlines[line]

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        while not self._closed.wait(_INTERVAL_SECONDS):
            with self._lock:
                for line, deadline in self._deadlines.items():
                    if deadline < time.monotonic():
                        with suppress(OSError):
                            line.shutdown(socket.SHUT_RDWR)
