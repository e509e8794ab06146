"""Doing a job once for all the calls that want it at the same time."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


class _Job(Generic[Result]):
    def __init__(self, task: asyncio.Task[Result]) -> None:
        self.task = task
        self.callers = 0


class SharedWork(Generic[Result]):
    """A job goes on while any of its callers waits. Nothing is kept after that."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, _Job[Result]] = {}

    async def run(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        """All callers with one key get the same value, so none may change it."""
        job = self._jobs.get(key)
        if job is None:
            job = self._jobs[key] = _Job(asyncio.create_task(work()))
        job.callers += 1
        try:
            return await asyncio.shield(job.task)
        finally:
            job.callers -= 1
            if not job.callers:
                job.task.cancel()
                del self._jobs[key]
