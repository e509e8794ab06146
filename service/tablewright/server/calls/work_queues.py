"""The queues in which each kind of costly work waits for a process."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Final

from tablewright.match.duties import Duty
from tablewright.referee.reasons import overloaded
from tablewright.server.calls.process_pool import ProcessPool, Result

MAX_WAITING: Final = 64
STUCK_SECONDS: Final = 30
PROCESSES: Final = 2

_REST_SECONDS: Final = 0.005


class WorkQueue:
    def __init__(
        self,
        pool: ProcessPool,
        at_once: int,
        most_waiting: int,
        should_rest: Callable[[], bool] = lambda: False,
    ) -> None:
        self._pool = pool
        self._at_work = asyncio.Semaphore(at_once)
        self._most_waiting = most_waiting
        self._waiting = 0
        self._should_rest = should_rest

    def check_room(self) -> None:
        if self._waiting >= self._most_waiting:
            raise overloaded("Too many costly calls are waiting.")

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        self.check_room()
        return await self.run_admitted(work, *arguments)

    async def run_admitted(
        self,
        work: Callable[..., Result],
        *arguments: Any,
        guard: AbstractContextManager[None] | None = None,
    ) -> Result:
        """A job that has begun is finished even if its caller leaves: a new process costs more.

        `guard` is entered only once the job's turn has come.
        """

        async def guarded() -> Result:
            with guard or nullcontext():
                return await self._pool.run(STUCK_SECONDS, work, *arguments)

        self._waiting += 1
        try:
            await self._at_work.acquire()
            job = asyncio.create_task(guarded())
            job.add_done_callback(self._end)
            await asyncio.wait([job])
            return job.result()
        finally:
            self._waiting -= 1

    def _end(self, job: asyncio.Task[Any]) -> None:
        if self._waiting > PROCESSES and self._should_rest():
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._at_work.release)
        else:
            self._at_work.release()
        if not job.cancelled():
            job.exception()  # asyncio would print one that nobody has looked at.


class Thinkers:
    """Processes that choose moves. The runner bounds how many bots wait."""

    def __init__(
        self, pool: ProcessPool, advice_at_once: int, should_rest: Callable[[], bool]
    ) -> None:
        self.pool = pool
        self.advice = WorkQueue(pool, advice_at_once, MAX_WAITING, should_rest)
        self._bots = WorkQueue(pool, PROCESSES, 0)
        self._bots_alone = WorkQueue(pool, PROCESSES - 1, 0, should_rest)

    def moves(self, duty: Duty) -> WorkQueue:
        return self._bots_alone if duty is Duty.BOTS_ALONE else self._bots
