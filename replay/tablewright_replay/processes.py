"""Sharing independent pieces of work among processes. The results still come in order."""

import multiprocessing
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from typing import Final, TypeVar

from tablewright.processes.cpu_limit import usable_cores
from tablewright.processes.orphans import die_with_parent, end_children
from tablewright_replay.errors import BadInput
from tablewright_replay.output.progress import progress_bar
from tablewright_replay.output.terminal import open_console

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_FOR_EACH_JOB: Final = 200


def share_out(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int | None, noun: str
) -> list[Result]:
    """By default there is a job for each core. A terminal shows a bar that counts the `noun`."""
    with (
        progress_bar(open_console(stderr=True), sys.stderr.isatty()) as progress,
        closing(_results(work, items, min(jobs or usable_cores(), len(items)))) as results,
    ):
        return list(progress.track(results, len(items), description=noun))


def _results(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Generator[Result, None, None]:
    if jobs <= 1:
        yield from map(work, items)
        return
    size = max(1, len(items) // (jobs * _BATCHES_FOR_EACH_JOB))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), die_with_parent) as pool:
        try:
            # Not `pool.map`: it cancels its futures, and Python 3.11 trips on those if a child is killed.
            for future in [pool.submit(_work_through, work, batch) for batch in batches]:
                yield from future.result()
        except BrokenProcessPool:
            raise BadInput("One of the processes died, so there is no result.") from None
        except BaseException:
            end_children()  # Or Ctrl-C would wait for work that may never end.
            raise


def _work_through(work: Callable[[Item], Result], batch: Sequence[Item]) -> list[Result]:
    return [work(item) for item in batch]
