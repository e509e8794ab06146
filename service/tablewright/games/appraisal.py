"""What a search makes of the moves that it has tried."""

from math import sqrt

from tablewright.games.table import Action
from tablewright.games.value import Value


class Appraisal(Value):
    def __init__(self, action: Action, worth: float, error: float) -> None:
        self.action = action
        self.worth = worth
        """In points to the mover's side. Only the differences within one position mean anything."""
        self.error = error
        """The standard error of its difference from the best action, on the same samples."""


def appraisals(actions: list[Action], results: list[list[int]], point: int = 1) -> list[Appraisal]:
    """Best first, from each action's result in each of the same samples. Ties keep their order.

    `point` is the result that stands for one point.

    >>> for each in appraisals([Action(), Action()], [[0, 10], [30, 20]], point=10):
    ...     print(each.worth, each.error)
    2.5 0.0
    0.5 1.0
    """
    order = sorted(range(len(actions)), key=lambda index: -sum(results[index]))
    best = results[order[0]]
    count = len(best)
    found = []
    for index in order:
        gaps = [top - own for top, own in zip(best, results[index], strict=True)]
        spread = count * sum([gap * gap for gap in gaps]) - sum(gaps) * sum(gaps)
        error = sqrt(spread / (count * count * max(count - 1, 1))) / point
        found.append(Appraisal(actions[index], sum(results[index]) / (count * point), error))
    return found
