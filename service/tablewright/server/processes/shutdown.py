"""The signal to stop, and the deadline that it sets."""

import asyncio
import os
import signal
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import Final

from tablewright.processes.orphans import end_children
from tablewright.server.observability.output import stderr_writer
from tablewright.server.observability.telemetry import Telemetry
from tablewright.server.settings import Settings

STOP_SIGNALS: Final = (signal.SIGTERM, signal.SIGINT)

_CLOSING_SECONDS: Final = 3


def seconds_to_stop(settings: Settings) -> int:
    return settings.drain_delay + settings.grace + _CLOSING_SECONDS


def handle_stop_signals(seconds: float, telemetry: Telemetry) -> asyncio.Event:
    """The event is set at the first one. `seconds` later the process exits, whatever is stuck."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    signals: SimpleQueue[int] = SimpleQueue()  # Unlike an Event, it is safe in a signal handler.

    def enforce_deadline() -> None:
        signals.get()
        with suppress(RuntimeError):  # The loop has already ended.
            loop.call_soon_threadsafe(stop.set)
        time.sleep(seconds)
        try:
            end_children()
            telemetry.log.error("stop timed out")
            stderr_writer().wait_for_last_lines()
        finally:
            os._exit(1)  # An ordinary exit would wait for every executor's threads.

    threading.Thread(target=enforce_deadline, name="stop-deadline", daemon=True).start()
    for each in STOP_SIGNALS:
        signal.signal(each, lambda number, _: signals.put(number))
    return stop
