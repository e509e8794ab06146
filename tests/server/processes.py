"""The processes that a test's own server has started, as Linux's /proc shows them."""

import os
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

needs_proc = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it needs /proc")


def children(pid):
    found = []
    with suppress(OSError):  # The process has ended.
        for task in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):  # The thread has.
                found += map(int, (task / "children").read_text().split())
    return found


def descendants(pid):
    return [each for child in children(pid) for each in [child, *descendants(child)]]


def workers_of(server):
    """For a server with several. Its other child is multiprocessing's resource tracker."""
    return [
        pid
        for pid in children(server.process.pid)
        if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@contextmanager
def frozen(*pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)
