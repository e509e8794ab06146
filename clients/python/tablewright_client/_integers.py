"""Integers of any type, such as numpy's. The compiled rules take only Python's own."""

from operator import index
from typing import Any


def plain_int(value: Any) -> Any:
    """An integer as an `int`. Anything else, a bool too, is left for its reader to judge."""
    try:
        return value if isinstance(value, bool) else index(value)
    except TypeError:
        return value


def required_int(value: Any, rule: str) -> int:
    """`rule` starts the error's sentence, as in "`count` is an integer"."""
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{rule}, not {type(value).__name__}.") from None
