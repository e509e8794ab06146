"""Equality and a `repr` for actions, events and their parts.

A dataclass would give the same, but mypyc leaves its `__init__` interpreted, and every move makes some.
"""

from typing import Any


class Value:
    """It never changes once made, and is equal to another of its class with the same attributes."""

    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and _parts(self) == _parts(other))

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        parts = ", ".join([f"{name}={part!r}" for name, part in _parts(self).items()])
        return f"{type(self).__name__}({parts})"


def _parts(value: Any) -> dict[str, object]:
    """A compiled class has no `__dict__`, but it pickles the same attributes."""
    return value.__getstate__() or {}
