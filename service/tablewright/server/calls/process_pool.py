"""A few child processes that each run one function at a time, and are killed if they do not answer.

`ProcessPoolExecutor` would not do. It has no time limit, and its processes share their pipes, so one
that is stopped or killed in the middle of a message blocks the rest, and the parent's exit.
The processes are spawned, never forked, since a forked child of a gRPC server can hang.
"""

import asyncio
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import Enum
from multiprocessing.connection import Connection
from typing import Any, Final, NamedTuple, TypeVar, cast

from tablewright.games.plugins.faults import limited_to
from tablewright.games.refusal import Refusal
from tablewright.processes.orphans import die_with_parent
from tablewright.referee.reasons import ServiceReason
from tablewright.server.calls.limits import PLUGIN_SECONDS_ELSEWHERE
from tablewright.server.observability.faults import FaultTrace, trace_of

Result = TypeVar("Result")

_NICENESS: Final = 5


class _Refused(NamedTuple):
    """A `Refusal`, which cannot be pickled."""

    reason: Enum
    message: str
    code: str
    cause: FaultTrace


class _Child:
    def __init__(self, plugin_seconds: float) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._pipe, its_end = spawn.Pipe()
        self.process = spawn.Process(target=_serve, args=(its_end, plugin_seconds), daemon=True)
        self._is_in_use = threading.Lock()
        with its_end:
            self.process.start()

    def exchange(self, job: object) -> object:
        """Blocks until the child answers or dies."""
        with self._is_in_use:
            self._pipe.send(job)
            return self._pipe.recv()

    def end(self) -> None:
        """Never waits."""
        self.process.kill()
        threading.Thread(target=self._close, name="process-closer", daemon=True).start()

    def _close(self) -> None:
        """Otherwise its descriptors would last as long as any traceback that holds it."""
        with self._is_in_use:
            self._pipe.close()
        self.process.join()
        with suppress(ValueError):  # Another thread has reaped it, and is about to note that.
            self.process.close()


class ProcessPool:
    def __init__(self, size: int, plugin_seconds: float = PLUGIN_SECONDS_ELSEWHERE) -> None:
        self._plugin_seconds = plugin_seconds
        self._places = asyncio.Semaphore(size)
        self._threads = ThreadPoolExecutor(size, "process-pool")
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._is_closed = False

    async def run(self, seconds: float, work: Callable[..., Result], *arguments: Any) -> Result:
        """`seconds` count from when a process takes the job. Cancelling it kills that process."""
        async with self._places:
            child = self._take_child()
            self._busy.add(child)
            try:
                async with asyncio.timeout(seconds):
                    answer = await asyncio.get_running_loop().run_in_executor(
                        self._threads, child.exchange, (work, arguments)
                    )
            except (TimeoutError, EOFError, OSError) as error:
                raise _lost() from error
            else:
                self._idle.append(child)
            finally:
                self._busy.remove(child)
                if child not in self._idle:
                    child.end()
        if isinstance(answer, _Refused):
            raise Refusal(answer.reason, answer.message, answer.code) from answer.cause
        if isinstance(answer, Exception):
            raise answer
        return cast(Result, answer)

    def close(self) -> None:
        """Never waits. The children hold nothing that could be lost."""
        self._is_closed = True
        for child in [*self._idle, *self._busy]:
            child.process.kill()
        self._threads.shutdown(wait=False)

    def _take_child(self) -> _Child:
        if self._is_closed:
            raise _lost()
        while self._idle:
            child = self._idle.pop()
            if child.process.is_alive():
                return child
            child.end()
        return _Child(self._plugin_seconds)


def _lost() -> Refusal:
    return Refusal(
        ServiceReason.SHUTTING_DOWN, "A worker process ended or was stuck. Repeat the call."
    )


def _serve(pipe: "Connection[Any, Any]", plugin_seconds: float) -> None:
    die_with_parent()
    if sys.platform != "win32":
        os.nice(_NICENESS)  # With no core to spare, moves come first.
    # The parent may have gone.
    with limited_to(plugin_seconds), suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(*pipe.recv()))


def _attempt(work: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    try:
        return work(*arguments)
    except Refusal as refusal:
        return _Refused(refusal.reason, refusal.message, refusal.code, trace_of(refusal))
    except Exception as error:
        return error
