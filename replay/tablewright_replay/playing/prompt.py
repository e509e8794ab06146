"""Reading what the player types."""

import io
import sys
from contextlib import suppress
from typing import Final

from tablewright_replay.output.terminal import safe

_PROMPT: Final = "Your move: "
_LONGEST_LINE: Final = 1000


def prepare_input() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  # It gives `input` editing keys and a history.


def ask() -> str:
    """Raises EOFError at the end of the input."""
    if sys.stdin is None:
        raise EOFError
    typed = input(_PROMPT)[:_LONGEST_LINE].strip()
    if not sys.stdin.isatty():
        print(safe(typed))  # No terminal has echoed it.
    return typed
