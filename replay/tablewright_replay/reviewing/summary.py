"""How each player did. What a stand-in did for a seat is counted apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from tablewright_replay.reviewing.review import STAND_INS, Decision, Review


class Tally:
    """The decisions of one seat, as made by its player or by one stand-in."""

    def __init__(self, seat: int, stand_in: str | None, decisions: list[Decision]) -> None:
        self.seat = seat
        self.stand_in = stand_in
        gradings = [decision.grading for decision in decisions]
        self.grades = Counter(grading.grade for grading in gradings)
        self.accuracy = fmean(grading.accuracy for grading in gradings) if gradings else None
        self.lost: dict[str, float] = {}
        """By unit, the losses of its faults."""
        for grading in gradings:
            if grading.is_fault:
                unit = grading.scale.unit
                self.lost[unit] = self.lost.get(unit, 0) + grading.loss
        self.worst = worst_of(decisions)
        self.unlucky = [decision.number for decision in decisions if decision.is_unlucky]


def tallies(review: Review) -> list[Tally]:
    """By seat, and within a seat its own player first."""
    made: defaultdict[tuple[int, str | None], list[Decision]] = defaultdict(list)
    for decision in review.decisions:
        made[decision.seat, decision.stand_in].append(decision)
    return [
        Tally(seat, stand_in, made[seat, stand_in])
        for seat in range(len(review.recording.names))
        for stand_in in (None, *STAND_INS)
        if review.viewer.seat in (None, seat) and (stand_in is None or made[seat, stand_in])
    ]


def worst_of(decisions: Iterable[Decision]) -> Decision | None:
    faults = [decision for decision in decisions if decision.grading.is_fault]
    return max(faults, key=lambda fault: fault.grading.gravity, default=None)


def losing_decisions(review: Review) -> list[Decision]:
    """Those made for the seats that lost. Nobody has lost a game that nobody has won."""
    verdict = review.recording.verdict
    return [each for each in review.decisions if verdict.winners and not verdict.has_won(each.seat)]
