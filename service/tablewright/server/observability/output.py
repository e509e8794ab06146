"""Writing to stderr and stdout without ever waiting for whoever reads them.

Both are shared with other processes, so they cannot be made non-blocking. A thread waits instead.
"""

import atexit
import faulthandler
import os
import select
import socket
import struct
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Final

import orjson
from prometheus_client import Counter

ATOMIC_BYTES: Final = 4096
"""A pipe keeps a write of this size whole, so workers' lines never mix."""
MAX_BACKLOG_BYTES: Final = 4 * 2**20

_LAST_LINES_SECONDS: Final = 1.0
_STDERR: Final = 2


class LineWriter:
    """Once its backlog is full it drops lines until that is written, and then says how many."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.dropped = Counter(
            "tablewright_stderr_lines_dropped",
            "The lines dropped because stderr did not take them.",
            registry=None,
        )
        self._changed = threading.Condition()
        self._backlog: deque[bytes] = deque()
        self._backlog_bytes = 0
        self._is_dropping = False
        self._unreported = 0
        threading.Thread(target=self._run, name="stderr-writer", daemon=True).start()

    def write(self, lines: bytes) -> None:
        """Whole lines, of at most ATOMIC_BYTES together."""
        with self._changed:
            if self._is_dropping or self._backlog_bytes + len(lines) > MAX_BACKLOG_BYTES:
                self._is_dropping = True
                self._drop(lines)
                return
            self._backlog_bytes += len(lines)
            self._backlog.append(lines)
            self._changed.notify_all()

    def wait_for_last_lines(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._backlog, _LAST_LINES_SECONDS)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._backlog)
                lines = self._backlog[0]
            unwritten = _write_all(self.descriptor, lines)
            with self._changed:
                self._backlog_bytes -= len(self._backlog.popleft())
                if unwritten:
                    self._drop(unwritten)
                if not self._backlog:
                    self._is_dropping = False
                if self._unreported and not (unwritten or self._is_dropping):
                    self.write(_report_of_dropped(self._unreported))
                    self._unreported = 0
                self._changed.notify_all()

    def _drop(self, lines: bytes) -> None:
        count = lines.count(b"\n")
        self._unreported += count
        self.dropped.inc(count)


def _report_of_dropped(count: int) -> bytes:
    fields = {"count": count, "event": "lines dropped", "timestamp": time.time(), "level": "error"}
    return orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)


def _write_all(descriptor: int, data: bytes) -> bytes:
    """Return what a full disk or a closed pipe has refused."""
    with suppress(OSError):
        while data:
            try:
                data = data[os.write(descriptor, data) :]
            except BlockingIOError:  # Another process has made it non-blocking.
                select.select([], [descriptor], [])
    return data


def print_in_background(text: str) -> None:
    if sys.stdout is not None:
        arguments = sys.stdout.fileno(), os.fsencode(text + "\n")
        threading.Thread(target=_write_all, args=arguments, daemon=True).start()


@cache
def stderr_writer() -> LineWriter:
    """The one way to the stderr that this process was started with."""
    if sys.stderr is None:  # It was closed, so the next file to be opened would take its place.
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)
    return LineWriter(os.dup(_STDERR))


def capture_stderr() -> None:
    """From now on, what libraries and child processes print goes through `stderr_writer` too."""
    writer = stderr_writer()
    atexit.register(writer.wait_for_last_lines)
    if sys.platform == "win32":
        return
    if faulthandler.is_enabled():
        faulthandler.enable(writer.descriptor)  # No thread outlives a crash to pass its report on.
    inlet, outlet = socket.socketpair()
    # C code may print while it holds the interpreter's lock, which the relay needs to make room.
    inlet.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", 0, 20_000))
    os.dup2(inlet.fileno(), _STDERR)
    relay = threading.Thread(target=_relay, args=(outlet, writer), name="stderr-relay", daemon=True)
    relay.start()

    @atexit.register
    def finish_relaying() -> None:
        inlet.shutdown(socket.SHUT_WR)
        relay.join(_LAST_LINES_SECONDS)


def _relay(outlet: socket.socket, writer: LineWriter) -> None:
    with outlet.makefile("rb") as printed:
        while line := printed.readline(ATOMIC_BYTES - 1):
            writer.write(line.removesuffix(b"\n") + b"\n")


@contextmanager
def original_stderr() -> Iterator[None]:
    """For starting a process that captures its own."""
    captured = os.dup(_STDERR)
    os.dup2(stderr_writer().descriptor, _STDERR)
    try:
        yield
    finally:
        os.dup2(captured, _STDERR)
        os.close(captured)
