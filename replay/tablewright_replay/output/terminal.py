"""Writing to a terminal or a pipe."""

import io
import os
import sys
import unicodedata
from typing import Any, Final

from rich.console import Console

_JOINERS: Final = "\u200c\u200d"  # Persian and Indic names, and emoji, need them.


def safe(text: str) -> str:
    r"""Users' text with every control character spelt out, so that it cannot steer a terminal.

    >>> print(safe("Bo\x1b[2J\n"))
    Bo\u{1b}[2J\u{a}
    """
    if text.isprintable():
        return text
    return "".join([each if _is_harmless(each) else f"\\u{{{ord(each):x}}}" for each in text])


def _is_harmless(character: str) -> bool:
    return (
        character.isprintable() or character in _JOINERS or unicodedata.category(character) == "Zs"
    )


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave it to the command: rich would exit with 1, which means a finding."""
        self.quiet = True
        raise BrokenPipeError


def open_console(*, stderr: bool = False, **settings: Any) -> Console:
    """A console that takes no string for markup, and has no colour in a pipe or under NO_COLOR."""
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    if os.environ.get("NO_COLOR"):
        settings["color_system"] = None
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False, **settings)
