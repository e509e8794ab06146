"""Command lines for the user to copy."""

import shlex
from pathlib import Path

from tablewright.facade.commands import command_name


def hint(*arguments: str | Path) -> str:
    """A command line that a shell reads back as these arguments."""
    return shlex.join([command_name(), *map(_word, arguments)])


def _word(argument: str | Path) -> str:
    """A path must not be taken for a flag, or for the home folder."""
    is_misleading = isinstance(argument, Path) and str(argument).startswith(("-", "~"))
    return f"./{argument}" if is_misleading else str(argument)
