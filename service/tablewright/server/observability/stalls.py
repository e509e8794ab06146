"""Noticing threads and workers that have stopped making progress."""

import asyncio
import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Final, ParamSpec, TypeVar

STALL_SECONDS: Final = 5
_BEAT_SECONDS: Final = 0.1

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class MonitoredExecutor(ThreadPoolExecutor):
    """Tells threads that are stuck from a queue that is only long."""

    def __init__(self) -> None:
        super().__init__(thread_name_prefix="calls")
        self._busy_since: dict[int, float] = {}

    def submit(
        self,
        work: Callable[Arguments, Result],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Future[Result]:
        def timed() -> Result:
            self._busy_since[threading.get_ident()] = time.monotonic()
            try:
                return work(*arguments, **keywords)
            finally:
                del self._busy_since[threading.get_ident()]

        return super().submit(timed)

    def is_stalled(self) -> bool:
        starts = self._busy_since.copy().values()
        return len(starts) == self._max_workers and time.monotonic() - max(starts) > STALL_SECONDS


class Heartbeats:
    """When each worker's event loop last ran, in memory that they share."""

    def __init__(self, workers: int) -> None:
        self._times = multiprocessing.RawArray("d", workers)

    def keep_beating(self, worker: int) -> None:
        self._times[worker] = time.monotonic()
        asyncio.get_running_loop().call_later(_BEAT_SECONDS, self.keep_beating, worker)

    def stalled_workers(self, seconds: float) -> list[int]:
        """One that is still starting has no connections to keep waiting."""
        limit = time.monotonic() - seconds
        return [worker for worker, last in enumerate(self._times[:]) if 0 < last < limit]
