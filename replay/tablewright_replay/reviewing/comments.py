"""A review's sentences, for the terminal and the page alike. They are those of `wording.py`."""

from typing import Final

from tablewright.facade.commands import counted
from tablewright.facade.rules import Viewer, parse_action
from tablewright.facade.telling import listed, player
from tablewright_replay.renderers.critic import POINTS
from tablewright_replay.reviewing.grades import Grade, Ungraded
from tablewright_replay.reviewing.review import Decision, Review, UngradedMove
from tablewright_replay.reviewing.summary import Tally, losing_decisions, worst_of

UNGRADED: Final = {
    Ungraded.FORCED: "Forced.",
    Ungraded.ENDING: "Not graded.",
    Ungraded.UNKNOWN_CARDS: "Not judged: the sheet does not show all of this hand.",
}


def amount(loss: float, unit: str) -> str:
    """
    >>> amount(4.26, "points"), amount(31.2, "points"), amount(12.4, "win_percent")
    ('4.3 points', '31 points', '12% in winning chances')
    """
    if unit != POINTS:
        return f"{loss:.{0 if loss >= 1 else 1}f}% in winning chances"
    return f"{loss:.{0 if loss >= 10 else 1 if loss >= 0.1 else 2}f} points"


def judgement(review: Review, decision: Decision) -> str:
    """The grade, the loss and the best move."""
    grade, loss, _, scale = decision.grading
    if grade is Grade.BEST:
        return "Best."
    best, size = review.critic.phrase(decision.game.table, decision.best), amount(loss, scale.unit)
    if grade is Grade.GOOD:
        return f"Good. To {best} may gain {size}, but that is within the noise."
    return f"{grade.capitalize()}: it loses about {size}. Better was to {best}."


def situation(review: Review, decision: Decision) -> str:
    return review.critic.situation(review.recording.scene(decision.before, Viewer(decision.seat)))


def hindsight(review: Review, decision: Decision) -> str | None:
    """Only where there is a fault or bad luck to tell of."""
    seen, game = decision.hindsight, decision.game
    if seen is None or not (decision.grading.is_fault or decision.is_unlucky):
        return None
    if not seen.tricks_lost:
        return "In hindsight, it cost no trick as the cards lay."
    cost = f"In hindsight, it cost {counted(seen.tricks_lost, 'trick')}"
    if decision.grading.is_fault:
        return f"{cost}."
    best = review.critic.phrase(game.table, parse_action(game.ruleset, seen.best[0]))
    return f"{cost}, which is bad luck. With every card seen, one would {best}."


def maker(review: Review, tally: Tally) -> str:
    if tally.stand_in is not None:
        return f"{tally.stand_in} for {player(tally.seat)}"
    start = review.recording.positions[0].match
    is_bot = start is not None and tally.seat in start.seating.levels
    return player(tally.seat) + " (bot)" * is_bot


def accuracy(tally: Tally) -> str:
    return "-" if tally.accuracy is None else f"{tally.accuracy:.0f}%"


def losses(tally: Tally) -> str:
    return ", ".join(amount(tally.lost[unit], unit) for unit in sorted(tally.lost))


def bad_luck(review: Review, tallies: list[Tally]) -> list[str]:
    return [
        f"{maker(review, tally)}: move{'s' * (len(tally.unlucky) > 1)} "
        f"{listed(list(map(str, tally.unlucky)))}"
        for tally in tallies
        if tally.unlucky
    ]


def turning_point(review: Review) -> str | None:
    """What the losers' play had to do with the result."""
    if not (decisions := losing_decisions(review)):
        return None
    seat = review.viewer.seat
    losers = "the losing side" if review.recording.sides == 2 else "the losers"
    whose = losers if seat is None else f"{player(seat)}'s seat"
    if (worst := worst_of(decisions)) is None:
        return f"The review finds no fault in the play of {whose}."
    who = player(worst.seat)
    who = who if worst.stand_in is None else f"the {worst.stand_in} for {who}"
    loss = amount(worst.grading.loss, worst.grading.scale.unit)
    return f"The costliest move of {whose} was move {worst.number}, by {who}: about {loss}."


def limits(review: Review) -> list[str]:
    """What could not be judged, and why."""
    reasons = [move.reason for move in review.moves if isinstance(move, UngradedMove)]
    told = []
    if unknown := reasons.count(Ungraded.UNKNOWN_CARDS):
        told.append(
            f"{counted(unknown, 'move')} could not be judged: the sheet does not show all the "
            "cards that the mover held. Add that player's `hand` line."
        )
    if not review.recording.verdict.is_sound():
        told.append(f"The review stops where the audit does, at move {review.recording.last_move}.")
    return told
