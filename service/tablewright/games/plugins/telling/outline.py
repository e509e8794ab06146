"""A plug-in's data as plain words, for a game that does not draw or tell it itself."""

from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple

NOTHING: Final = "-"


class Row(NamedTuple):
    depth: int
    label: str
    words: list[str]
    """None at all if the rows below give its parts."""


def spaced(name: str) -> str:
    return name.replace("_", " ")


def rows(data: Mapping[str, Any], depth: int = 0) -> Iterator[Row]:
    """
    >>> for row in rows({"pot_size": 3, "hands": [["2C", "QS"], None]}):
    ...     print(*row)
    0 pot size ['3']
    0 hands []
    1 0 ['2C', 'QS']
    1 1 ['-']
    """
    for key, value in data.items():
        if _is_flat(value):
            yield Row(depth, spaced(key), _words(value))
        else:
            yield Row(depth, spaced(key), [])
            yield from rows(_parts(value), depth + 1)


def phrase(data: Mapping[str, Any]) -> str:
    """
    >>> phrase({"cards": ["2C", "QS"], "by": {"seat": 1, "is_last": True}})
    'cards 2C QS, by (seat 1, is last yes)'
    """
    return ", ".join(f"{spaced(key)} {_inline(value)}" for key, value in data.items())


def _inline(value: Any) -> str:
    if _is_flat(value):
        return " ".join(_words(value))
    return f"({phrase(value) if isinstance(value, dict) else ', '.join(map(_inline, value))})"


def _parts(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {str(at): each for at, each in enumerate(value)}


def _is_flat(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(each, list | dict) for each in value)
    return not (isinstance(value, dict) and value)


def _words(value: Any) -> list[str]:
    return [_word(each) for each in (value if isinstance(value, list) and value else [value])]


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return NOTHING if value in (None, "", [], {}) else str(value)
