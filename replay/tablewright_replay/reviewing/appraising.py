"""Putting one move to the strong bot and to the solver, in a form that can pass between processes."""

from typing import NamedTuple

from tablewright.facade import rules
from tablewright.v1.game_pb2 import OpenState


class Question(NamedTuple):
    state: bytes
    action: str
    wants_hindsight: bool


class Hindsight(NamedTuple):
    """With every card seen, and best play by both sides from here."""

    tricks_lost: int
    best: list[str]


class Answer(NamedTuple):
    best: str
    gap: float
    error: float
    hindsight: Hindsight | None


def question_of(before: rules.Game, action: rules.Action, wants_hindsight: bool) -> Question:
    game = before.copy()
    game.chance = rules.NO_SEED  # No judgement may rest on the cards to come.
    return Question(
        rules.write_state(game), rules.format_action(game.ruleset, action), wants_hindsight
    )


def answer_to(question: Question) -> Answer | None:
    """None for a forced move."""
    game = rules.read_state(OpenState.FromString(question.state))
    if len(game.legal_actions(None, 2)) == 1:
        return None
    action = rules.parse_action(game.ruleset, question.action)
    appraisals = rules.appraise(game, action)
    best, own = appraisals[0], next(each for each in appraisals if each.action == action)
    return Answer(
        rules.format_action(game.ruleset, best.action),
        best.worth - own.worth,
        own.error,
        _hindsight(game, action) if question.wants_hindsight else None,
    )


def _hindsight(game: rules.Game, action: rules.Action) -> Hindsight | None:
    try:
        tricks = dict(rules.solve(game))
    except rules.Refusal:  # The solver is not for this game, table or phase.
        return None
    most = max(tricks.values())
    best = [rules.format_action(game.ruleset, each) for each in tricks if tricks[each] == most]
    return Hindsight(most - tricks[action], best)
