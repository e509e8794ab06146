"""Writing to a terminal or a pipe."""

import io
import os
import sys
from typing import Any

from rich.console import Console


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
