"""The commands' process pool: `map` in several processes, with the results still in order."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from typing import Final, TypeVar

from tablewright.processes.orphans import die_with_parent, end_children

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_FOR_EACH_JOB: Final = 32
"""Under way at once: enough that a slow one leaves no process idle, and memory still stays flat."""


def parallel_map(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, batch_size: int
) -> Generator[Result, None, None]:
    """One job needs no other process. If a process dies, this raises `BrokenExecutor`."""
    if jobs <= 1:
        yield from map(work, items)
        return
    rest = iter(items)
    under_way: deque[Future[list[Result]]] = deque()
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), die_with_parent) as pool:
        # Not `pool.map`: it reads every item first, and Python 3.11 trips on the futures that it cancels.
        try:
            while batch := list(islice(rest, batch_size)):
                under_way.append(pool.submit(_work_through, work, batch))
                if len(under_way) == jobs * _BATCHES_FOR_EACH_JOB:
                    yield from under_way.popleft().result()
            while under_way:
                yield from under_way.popleft().result()
        except BaseException:
            end_children()  # Or Ctrl-C would wait for work that may never end.
            raise


def _work_through(work: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return [work(item) for item in batch]
