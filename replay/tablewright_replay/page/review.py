"""A review as `review.js` reads it."""

from typing import Any

from tablewright_replay.reviewing import comments
from tablewright_replay.reviewing.grades import MARKS, Grade
from tablewright_replay.reviewing.review import Decision, Review, UngradedMove
from tablewright_replay.reviewing.summary import Tally, losing_decisions, tallies, worst_of


def review_data(review: Review) -> dict[str, Any]:
    worst = worst_of(losing_decisions(review))
    return {
        "columns": [[grade, MARKS.get(grade)] for grade in Grade],
        "rows": [_row(review, tally) for tally in tallies(review)],
        "moves": [_move(review, move) for move in review.moves],
        "turningPoint": comments.turning_point(review),
        "worstMove": worst and worst.number,
        "limits": comments.limits(review),
    }


def _row(review: Review, tally: Tally) -> dict[str, Any]:
    return {
        "maker": comments.maker(review, tally),
        "accuracy": comments.accuracy(tally),
        "counts": [tally.grades[grade] for grade in Grade],
        "lost": comments.losses(tally),
    }


def _move(review: Review, move: Decision | UngradedMove) -> dict[str, Any]:
    place = {"move": move.number, "seat": move.after.seat}
    if isinstance(move, UngradedMove):
        return place | {"judgement": comments.UNGRADED[move.reason]}
    grading = move.grading
    told: dict[str, Any] = {"grade": grading.grade, "judgement": comments.judgement(review, move)}
    if grading.is_fault:
        told["mark"] = MARKS[grading.grade]
        told["loss"] = comments.amount(grading.loss, grading.scale.unit)
        told["situation"] = comments.situation(review, move)
    if hindsight := comments.hindsight(review, move):
        told["hindsight"] = hindsight
    return place | told
