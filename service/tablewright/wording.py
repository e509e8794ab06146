"""What the sentences of all commands share."""

import os
import shlex
from pathlib import Path


def hint(*arguments: str | Path) -> str:
    """A command line for the user to copy, which a shell reads back as these arguments."""
    program = os.environ.get("TABLEWRIGHT_COMMAND") or "tablewright"
    return shlex.join([program, *map(_word, arguments)])


def _word(argument: str | Path) -> str:
    """A path must not be taken for a flag, or for the home folder."""
    is_misleading = isinstance(argument, Path) and str(argument).startswith(("-", "~"))
    return f"./{argument}" if is_misleading else str(argument)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def either(choices: list[str]) -> str:
    """
    >>> either(["big"]), either(["5", "small", "big"])
    ('big', '5, small or big')
    """
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
