"""From what the strong bot makes of a move to its loss and its grade."""

from enum import StrEnum
from typing import Final, NamedTuple

from tablewright_replay.renderers.critic import WIN_PERCENT, Scale

_STANDARD_ERRORS: Final = 3
"""Two would do for one rival. But the best of a dozen noisy moves looks better than it is."""


class Grade(StrEnum):
    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


class Ungraded(StrEnum):
    """Why a move has no grade."""

    FORCED = "forced"
    ENDING = "ending"
    UNKNOWN_CARDS = "unknown_cards"


MARKS: Final = {Grade.INACCURACY: "?!", Grade.MISTAKE: "?", Grade.BLUNDER: "??"}
"""Of the grades that are faults."""


class Grading(NamedTuple):
    grade: Grade
    loss: float
    noise: float
    """No loss up to this is a fault."""
    scale: Scale

    @property
    def is_fault(self) -> bool:
        return self.grade in MARKS

    @property
    def gravity(self) -> float:
        """The loss in mistakes, so that losses in different units compare. Noise counts for nothing."""
        return self.loss / self.scale.mistake if self.is_fault else 0

    @property
    def accuracy(self) -> float:
        """In percent. It halves with each mistake's worth of loss."""
        return float(100 / 2**self.gravity)


def grading_of(gap: float, error: float, scale: Scale) -> Grading:
    """The move is `gap` behind the best, with that standard `error`, as an `Appraisal` counts them."""
    gap, error = gap * scale.factor, error * scale.factor
    loss = _discounted(gap, error, scale)
    noise = _discounted(scale.doubt + _STANDARD_ERRORS * error, error, scale)
    if round(gap, 2) <= round(scale.tie, 2):
        return Grading(Grade.BEST, 0, noise, scale)
    if scale.unit == WIN_PERCENT:
        loss = min(loss, 100)  # Points count a little even then.
    if loss <= noise:
        grade = Grade.GOOD
    elif loss < scale.mistake:
        grade = Grade.INACCURACY
    else:
        grade = Grade.MISTAKE if loss < scale.blunder else Grade.BLUNDER
    return Grading(grade, loss, noise, scale)


def _discounted(gap: float, error: float, scale: Scale) -> float:
    """At least half is left, so that a move behind the best always has a loss."""
    return round(max(gap - scale.optimism * error, gap / 2), 2)
