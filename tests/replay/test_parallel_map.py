"""The commands' process pool."""

import multiprocessing
import os
from concurrent.futures import BrokenExecutor
from contextlib import closing
from itertools import count, islice

import pytest

from tablewright.processes.parallel_map import parallel_map


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_before_the_items_end_and_no_process_is_left(jobs):
    with closing(parallel_map(abs, count(0, -1), jobs, 3)) as results:
        assert list(islice(results, 500)) == list(range(500))
    assert not multiprocessing.active_children()


def test_a_process_that_dies_ends_the_work():
    with pytest.raises(BrokenExecutor):
        list(parallel_map(os._exit, [1, 1, 1], 2, 1))
