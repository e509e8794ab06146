"""Sharing the deals of a match among processes. The tallies still come in order."""

import multiprocessing
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Final

from tablewright.server.orphans import die_with_parent, end_children
from tablewright_replay.contest.pairing import Contest, Tally, play_deal
from tablewright_replay.errors import BadInput

_BATCHES_FOR_EACH_JOB: Final = 200


def play_deals(contest: Contest, deals: int, jobs: int) -> Generator[Tally, None, None]:
    numbers = range(1, deals + 1)
    if jobs == 1:
        yield from (play_deal(contest, number) for number in numbers)
        return
    size = max(1, deals // (jobs * _BATCHES_FOR_EACH_JOB))
    batches = [numbers[start : start + size] for start in range(0, deals, size)]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), die_with_parent) as pool:
        try:
            # Not `pool.map`: it cancels its futures, and Python 3.11 trips on those if a child is killed.
            for future in [pool.submit(_play_batch, contest, batch) for batch in batches]:
                yield from future.result()
        except BrokenProcessPool:
            raise BadInput("A process of the match died, so there is no result.") from None
        except BaseException:
            end_children()  # Or Ctrl-C would wait for a player that may never move.
            raise


def _play_batch(contest: Contest, numbers: range) -> list[Tally]:
    return [play_deal(contest, number) for number in numbers]
