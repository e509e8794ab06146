"""Interrupting other people's code, such as a plug-in or a bot, when it runs for too long.

A thread looks at what is under way, and signals the main thread. So the work itself pays for no timer.
"""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Final

_LOOK_SECONDS: Final = 0.25


class TookTooLong(BaseException):
    """It is no `Exception`, which code that loops is likely to catch."""


@contextmanager
def time_limit(seconds: float, under_way: Callable[[], object]) -> Iterator[None]:
    """For the main thread. `under_way` gives another value for each piece of work, and None between them."""
    if sys.platform == "win32":  # It cannot signal a thread.
        yield
        return
    overdue: list[object] = []
    is_done, main_thread = threading.Event(), threading.get_ident()

    def interrupt(_: int, frame: FrameType | None) -> None:
        if overdue and overdue[0] == under_way() and not (frame and _is_our_guard(frame)):
            raise TookTooLong(f"it ran for over {seconds:g} s")

    def watch() -> None:
        # Looks are counted, and not time, so that a process which was stopped blames nobody.
        last, looks = None, 0
        while not is_done.wait(_LOOK_SECONDS):
            work = under_way()
            last, looks = work, looks + 1 if work == last else 0
            if work is not None and looks * _LOOK_SECONDS >= seconds:
                overdue[:] = [work]
                signal.pthread_kill(main_thread, signal.SIGUSR2)

    handler_before = signal.signal(signal.SIGUSR2, interrupt)
    watcher = threading.Thread(target=watch, name="time-limit", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_done.set()
        watcher.join()
        signal.signal(signal.SIGUSR2, handler_before)


def _is_our_guard(frame: FrameType) -> bool:
    """It must finish its bookkeeping. Nobody else's is spared: in a loop, most signals land in those."""
    is_ours = str(frame.f_globals.get("__name__")).startswith("tablewright.")
    return is_ours and frame.f_code.co_name in ("__enter__", "__exit__")
