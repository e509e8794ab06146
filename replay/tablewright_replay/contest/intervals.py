"""95% intervals. The games of one deal are not independent, so each deal is one observation."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import cos, fsum, pi, sin, sqrt, tan
from typing import Final

_CONFIDENCE: Final = 0.95
_MOST_DEGREES: Final = 10_000
"""Beyond this, Student's t hardly changes."""


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def rate(totals: Sequence[Fraction], counts: Sequence[int], swing: float = 0) -> Estimate:
    """The sum of the totals over the sum of the counts, such as points over hands.

    Totals that happen to agree would look certain. So they spread at least as if one were off by `swing`.
    """
    deals = len(totals)
    mean = float(sum(totals) / sum(counts))
    squares = fsum((total - mean * count) ** 2 for total, count in zip(totals, counts, strict=True))
    error = sqrt(max(squares, swing**2) * deals / (deals - 1)) / sum(counts)
    margin = student_t(deals - 1) * error
    return Estimate(mean, mean - margin, mean + margin)


def share(wins: Sequence[Fraction], games: Sequence[int]) -> Estimate:
    """The interval counts one more deal won and one lost, or a short clean sweep would look certain."""
    padded = rate([*wins, Fraction(0), Fraction(games[0])], [*games, games[0], games[0]])
    return Estimate(float(sum(wins) / sum(games)), max(padded.low, 0.0), min(padded.high, 1.0))


def student_t(degrees: int) -> float:
    """How many standard errors the interval reaches each way. SciPy is too large to add for this."""
    degrees = min(degrees, _MOST_DEGREES)
    low, high = 0.0, pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, degrees) < _CONFIDENCE else (low, angle)
    return sqrt(degrees) * tan(low)


def _within(angle: float, degrees: int) -> float:
    """The chance that |t| is under sqrt(degrees) * tan(angle): a finite series, for whole degrees."""
    is_odd = degrees % 2
    total, term = 0.0, cos(angle) if is_odd else 1.0
    for power in range(is_odd, degrees - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if is_odd else sin(angle) * total
