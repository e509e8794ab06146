"""Putting one move to the strong bot and to the solver, in a form that can pass between processes."""

from typing import NamedTuple

from tablewright.facade.rules import (
    NO_SEED,
    Action,
    Game,
    Refusal,
    appraise,
    format_action,
    parse_action,
    read_state,
    solve,
    write_state,
)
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


def question_of(before: Game, action: Action, wants_hindsight: bool) -> Question:
    game = before.copy()
    game.chance = NO_SEED  # No judgement may rest on the cards to come.
    return Question(write_state(game), format_action(game.ruleset, action), wants_hindsight)


def answer_to(question: Question) -> Answer | None:
    """None for a forced move."""
    game = read_state(OpenState.FromString(question.state))
    if len(game.legal_actions(None, 2)) == 1:
        return None
    action = parse_action(game.ruleset, question.action)
    appraisals = appraise(game, action)
    best, own = appraisals[0], next(each for each in appraisals if each.action == action)
    return Answer(
        format_action(game.ruleset, best.action),
        best.worth - own.worth,
        own.error,
        _hindsight(game, action) if question.wants_hindsight else None,
    )


def _hindsight(game: Game, action: Action) -> Hindsight | None:
    try:
        tricks = dict(solve(game))
    except Refusal:  # The solver is not for this game, table or phase.
        return None
    most = max(tricks.values())
    best = [format_action(game.ruleset, each) for each in tricks if tricks[each] == most]
    return Hindsight(most - tricks[action], best)
