"""A review as the fields that `review --json` adds to the verdict."""

from typing import Any, Final

from tablewright.facade.rules import format_action
from tablewright_replay.renderers.critic import POINTS, WIN_PERCENT
from tablewright_replay.reviewing.grades import Grade
from tablewright_replay.reviewing.review import Decision, Review, UngradedMove
from tablewright_replay.reviewing.summary import Tally, tallies

_NO_GRADE: Final = dict.fromkeys(["grade", "best", "loss", "noise", "unit", "hindsight"])


def review_as_json(review: Review | None) -> dict[str, Any]:
    """There is no review if the audit vouches for no position."""
    if review is None:
        return {"seat": None, "moves": [], "summary": []}
    return {
        "seat": review.viewer.seat,
        "moves": [_move(move) for move in review.moves],
        "summary": [_tally(tally) for tally in tallies(review)],
    }


def _move(move: Decision | UngradedMove) -> dict[str, Any]:
    game, after = move.game, move.after
    assert after.action is not None
    return {
        "move": move.number,
        "position": after.number,
        "seat": after.seat,
        "sender": after.sender,
        "action": format_action(game.ruleset, after.action),
        "ungraded": move.reason if isinstance(move, UngradedMove) else None,
        **(_grade(move) if isinstance(move, Decision) else _NO_GRADE),
    }


def _grade(decision: Decision) -> dict[str, Any]:
    grade, loss, noise, scale = decision.grading
    return {
        "grade": grade,
        "best": format_action(decision.game.ruleset, decision.best),
        "loss": loss,
        "noise": noise,
        "unit": scale.unit,
        "hindsight": decision.hindsight and decision.hindsight._asdict(),
    }


def _tally(tally: Tally) -> dict[str, Any]:
    return {
        "seat": tally.seat,
        "stand_in": tally.stand_in,
        "accuracy": tally.accuracy and round(tally.accuracy, 1),
        "grades": {grade: tally.grades[grade] for grade in Grade},
        "lost": {unit: round(tally.lost.get(unit, 0), 2) for unit in (POINTS, WIN_PERCENT)},
        "worst_move": tally.worst and tally.worst.number,
    }
