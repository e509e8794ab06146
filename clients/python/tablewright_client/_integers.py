"""Integers of any type, such as numpy's. The compiled rules take only Python's own."""

from operator import index
from typing import Any


def plain_int(value: Any) -> Any:
    """An integer as an `int`. Anything else, a bool too, is left for its reader to judge."""
    try:
        return value if isinstance(value, bool) else index(value)
    except TypeError:
        return value
