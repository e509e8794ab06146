"""Things that a game counts for each side, and how closely one such count follows another."""

from collections.abc import Sized
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any, Final

from tablewright import plugin


class Tally:
    """A field with an entry for each seat or side. If those are dataclasses, `part` is a field of theirs."""

    def __init__(self, name: str, part: str = "") -> None:
        self._name = name
        self._part = part

    def counts(self, table: plugin.Table) -> list[int]:
        entries = getattr(table, self._name)
        if self._part:
            entries = [getattr(each, self._part, None) for each in entries or ()]
        return by_side(entries, table)


SCORES: Final = Tally("scores")


def tallies_of(table: plugin.Table) -> list[Tally]:
    found: list[Tally] = []
    for field in fields(table):
        entries = getattr(table, field.name)
        if is_by_seat(entries, table):
            parts = [each.name for each in fields(entries[0])] if is_dataclass(entries[0]) else [""]
            found += [Tally(field.name, part) for part in parts]
    return found


def is_by_seat(entries: Any, table: plugin.Table) -> bool:
    return isinstance(entries, list) and len(entries) in (table.players, len(table.scores))


def by_side(entries: Any, table: plugin.Table) -> list[int]:
    """An entry counts as its number, or its length. Anything else, such as None, counts nothing."""
    counts = [0] * len(table.scores)
    for seat, entry in enumerate(entries if isinstance(entries, list) else []):
        count = len(entry) if isinstance(entry, Sized) else entry
        counts[seat % len(counts)] += count if isinstance(count, int) else 0
    return counts


class Fit:
    """The straight line that best gives the effects from the causes. Each row has a count for each side."""

    def __init__(self, causes: list[list[int]], effects: list[list[int]]) -> None:
        cause, effect = _leads(causes), _leads(effects)
        both = _covariance(cause, effect)
        self.slope = Fraction(both, _covariance(cause, cause) or 1)
        self.explained = self.slope * Fraction(both, _covariance(effect, effect) or 1)
        """The share of the effects' variance."""


def _leads(rows: list[list[int]]) -> list[int]:
    return [each * len(row) - sum(row) if len(row) > 1 else each for row in rows for each in row]


def _covariance(first: list[int], second: list[int]) -> int:
    """Times the square of their number, so that it is whole."""
    products = sum([one * other for one, other in zip(first, second, strict=True)])
    return len(first) * products - sum(first) * sum(second)
