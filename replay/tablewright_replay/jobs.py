"""What --jobs does for `match` and `review`."""

import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Final, TypeVar

from tablewright.facade.processes import parallel_map, usable_cores
from tablewright_replay.output.progress import progress_bar
from tablewright_replay.output.terminal import open_console

Item = TypeVar("Item")
Result = TypeVar("Result")

_STEPS_FOR_EACH_JOB: Final = 200


def share_out(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int | None, noun: str
) -> list[Result]:
    """By default there is a job for each core. A terminal shows a bar that counts the `noun`."""
    jobs = jobs or usable_cores()
    batch_size = max(1, len(items) // (jobs * _STEPS_FOR_EACH_JOB))
    with (
        progress_bar(open_console(stderr=True), sys.stderr.isatty()) as progress,
        closing(parallel_map(work, items, min(jobs, len(items)), batch_size)) as results,
    ):
        return list(progress.track(results, len(items), description=noun))
