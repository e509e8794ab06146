"""Reading what the player types."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from tablewright.facade.commands import safe

_TICK_S: Final = 0.05
_LONGEST_LINE: Final = 1000


class Overtaken(Exception):
    """Something has happened before the line was entered."""


def prepare_input() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  # It gives `input` editing keys and a history.


def ask(prompt: str) -> str:
    """Raises EOFError at the end of the input."""
    if sys.stdin is None:
        raise EOFError
    typed = input(prompt)[:_LONGEST_LINE].strip()
    if not sys.stdin.isatty():
        print(safe(typed))  # No terminal has echoed it.
    return typed


def ask_until(is_overtaken: Callable[[], bool], prompt: Callable[[], str]) -> str:
    """Like `ask`, but it raises Overtaken once that is so, and drops the line being edited.

    On a terminal the prompt is kept up to date. It must keep its width.
    """
    shown, is_open = prompt(), False

    def tick(*_: object) -> None:
        nonlocal shown, is_open
        if is_open and is_overtaken():
            is_open = False
            raise Overtaken
        if is_open and (latest := prompt()) != shown:
            shown = latest
            _repaint(latest)

    # Only a signal gets the main thread out of `input`, and readline's keys come with no other call.
    answered = threading.Event()
    ticker = threading.Thread(target=_keep_ticking, args=[answered], daemon=True)
    former = signal.signal(signal.SIGUSR1, tick)
    ticker.start()
    try:
        is_open = True
        return ask(shown)
    finally:
        is_open = False
        answered.set()
        ticker.join()
        signal.signal(signal.SIGUSR1, former)


def _keep_ticking(answered: threading.Event) -> None:
    main = threading.main_thread().ident
    assert main is not None
    while not answered.wait(_TICK_S):
        signal.pthread_kill(main, signal.SIGUSR1)


def _repaint(prompt: str) -> None:
    """Unless the line has wrapped, and the prompt is no longer on the cursor's row."""
    readline = sys.modules.get("readline")
    if readline is None or not sys.stdout.isatty() or os.environ.get("TERM", "dumb") == "dumb":
        return
    if len(prompt + readline.get_line_buffer()) < os.get_terminal_size().columns:
        os.write(sys.stdout.fileno(), f"\x1b7\r{prompt}\x1b8".encode())
