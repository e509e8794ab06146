"""The bar that a long command shows in a terminal."""

import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Final, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from tablewright.processes.cpu_limit import usable_cores
from tablewright.processes.parallel_map import parallel_map
from tablewright_replay.output.terminal import open_console

Item = TypeVar("Item")
Result = TypeVar("Result")

_STEPS_FOR_EACH_JOB: Final = 200


def progress_bar(console: Console, is_shown: bool) -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (is_shown and console.is_interactive),
    )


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
