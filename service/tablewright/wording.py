"""What the sentences of all commands share."""

import os


def command_name() -> str:
    """How the user starts this program, for a hint."""
    return os.environ.get("TABLEWRIGHT_COMMAND") or "tablewright"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def either(choices: list[str]) -> str:
    """
    >>> either(["big"]), either(["5", "small", "big"])
    ('big', '5, small or big')
    """
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
