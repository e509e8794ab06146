"""No child process outlives its parent, even one that has been stopped with SIGSTOP."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Final

_PR_SET_PDEATHSIG: Final = 1


def die_with_parent() -> None:
    """What every child does first: leave Ctrl-C to the parent, and end when it does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # Not SIGKILL, since this is also sent when only the thread that started the child ends.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGCONT))
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def end_children() -> None:
    """What a parent does last."""
    for child in multiprocessing.active_children():
        child.kill()
    # multiprocessing's resource tracker is not among them. It ends by itself, if it is running.
    if sys.platform == "linux":
        with suppress(ChildProcessError, ProcessLookupError):
            while stopped := os.waitid(os.P_ALL, 0, os.WSTOPPED | os.WNOHANG):
                os.kill(stopped.si_pid, signal.SIGCONT)
