"""Putting one move to the strong bot and to the solver, in a form that can pass between processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tablewright.facade import rules
from tablewright.v1.game_pb2 import OpenState
from tablewright_replay.errors import BadInput


@dataclass(frozen=True)
class Question:
    """A game that comes back to a position asks an equal one, which needs no second search."""

    state: bytes
    action: str
    wants_hindsight: bool
    move: int = field(compare=False)


class Hindsight(NamedTuple):
    """With every card seen, and best play by both sides from here."""

    tricks_lost: int
    best: list[str]


class Answer(NamedTuple):
    best: str
    gap: float
    error: float
    hindsight: Hindsight | None


def is_forced(game: rules.Game) -> bool:
    return len(game.legal_actions(None, 2)) == 1


@contextmanager
def judging(move: int) -> Iterator[None]:
    """A plug-in may fail in a search. Unlike its refusal, this error can pass between processes."""
    try:
        yield
    except rules.Refusal as refusal:
        raise BadInput(f"Move {move} cannot be judged. {refusal.message}") from refusal


def question_of(before: rules.Game, action: rules.Action, wants_hindsight: bool) -> Question:
    game = before.copy()
    game.chance = rules.NO_SEED  # No judgement may rest on the cards to come.
    game.position = 0
    text = rules.format_action(game.ruleset, action)
    return Question(rules.write_state(game), text, wants_hindsight, before.position + 1)


def answer_to(question: Question) -> Answer:
    with judging(question.move):
        game = rules.read_state(OpenState.FromString(question.state))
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
