"""What the sentences of all commands and games share."""

import os
import shlex
import unicodedata
from pathlib import Path
from typing import Final

_JOINERS: Final = "\u200c\u200d"  # Persian and Indic names, and emoji, need them.


def hint(*arguments: str | Path) -> str:
    """A command line for the user to copy, which a shell reads back as these arguments."""
    program = os.environ.get("TABLEWRIGHT_COMMAND") or "tablewright"
    return shlex.join([program, *map(_word, arguments)])


def _word(argument: str | Path) -> str:
    """A path must not be taken for a flag, or for the home folder."""
    is_misleading = isinstance(argument, Path) and str(argument).startswith(("-", "~"))
    return f"./{argument}" if is_misleading else str(argument)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def either(choices: list[str]) -> str:
    """
    >>> either(["big"]), either(["5", "small", "big"])
    ('big', '5, small or big')
    """
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def duration(time_ms: int) -> str:
    """Exact, in words.

    >>> duration(90_500), duration(7_200_000), duration(10)
    ('1 min 30.5 s', '2 h', '0.01 s')
    """
    minutes, rest_ms = divmod(time_ms, 60_000)
    parts = {
        "d": minutes // 1440,
        "h": minutes // 60 % 24,
        "min": minutes % 60,
        "s": rest_ms / 1000,
    }
    return " ".join(f"{count:g} {unit}" for unit, count in parts.items() if count) or "0 s"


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
