"""`--workers N`: spawning the serving processes, and stopping them together.

This process never starts gRPC. If a worker dies the others are drained and the server exits, since
whatever runs the server knows best how to start it again.
"""

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Final

from tablewright.log.errors import LogError
from tablewright.processes.orphans import die_with_parent, end_children
from tablewright.referee.keys.keyring import KeysError
from tablewright.server.observability.output import capture_stderr, original_stderr
from tablewright.server.observability.stalls import Heartbeats
from tablewright.server.ports import StartError
from tablewright.server.processes.shutdown import STOP_SIGNALS, seconds_to_stop
from tablewright.server.processes.worker import run_worker
from tablewright.server.settings import Settings

_EXIT_SECONDS: Final = 0.5
"""The time that a worker has, past its own deadline, to exit before it is killed."""


class StopError(Exception):
    """The server has stopped, but not cleanly. The message is one line for the operator."""


def supervise(settings: Settings, on_ready: Callable[[], None]) -> None:
    workers: list[BaseProcess] = []
    heartbeats = Heartbeats(settings.workers)
    try:
        for each in STOP_SIGNALS:
            signal.signal(each, _interrupt_once)
        _start(workers, settings, heartbeats)
        on_ready()
        wait([worker.sentinel for worker in workers])
        was_asked_to_stop = False
    except KeyboardInterrupt:
        was_asked_to_stop = True
    finally:
        _ignore_stop_signals()
        exit_codes = _stop(workers, seconds_to_stop(settings) + _EXIT_SECONDS)
    if not was_asked_to_stop:
        raise StopError("A worker process died, so the server has stopped.")
    if None in exit_codes:
        raise StopError("A worker process did not stop in time, and was killed.")
    if exit_codes - {0, -signal.SIGTERM}:  # One that was still starting has served nobody.
        raise StopError("A worker process did not stop cleanly.")


def _interrupt_once(*_: object) -> None:
    _ignore_stop_signals()
    raise KeyboardInterrupt


def _ignore_stop_signals() -> None:
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)


def _start(workers: list[BaseProcess], settings: Settings, heartbeats: Heartbeats) -> None:
    """Each is added to `workers` at once, to be stopped even if the start is interrupted."""
    spawn = multiprocessing.get_context("spawn")
    reports = []
    for number in range(settings.workers):
        report, reporter = spawn.Pipe(duplex=False)
        worker = spawn.Process(target=_work, args=(settings, number, heartbeats, reporter))
        with reporter, original_stderr():
            worker.start()
        workers.append(worker)
        reports.append(report)
    try:
        for report in reports:
            if fault := report.recv():
                raise StartError(fault)
    except EOFError:
        raise StartError("A worker process ended while it was starting.") from None


def _stop(workers: list[BaseProcess], seconds: float) -> set[int | None]:
    """Return the exit codes, with None for a worker that had to be killed."""
    deadline = time.monotonic() + seconds
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
    exit_codes = {worker.exitcode for worker in workers}
    end_children()
    return exit_codes


def _work(
    settings: Settings, number: int, heartbeats: Heartbeats, reporter: "Connection[str, str]"
) -> None:
    die_with_parent()
    capture_stderr()
    try:
        sys.exit(run_worker(settings, lambda: reporter.send(""), number, heartbeats))
    except (StartError, LogError, KeysError) as error:
        with suppress(OSError):  # Nobody listens once the start is over.
            reporter.send(str(error))
        sys.exit(1)
