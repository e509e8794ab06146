"""A recorded game with its moves judged."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Final

from tablewright.facade.audit import Position
from tablewright.facade.rules import ABORT, RESIGN, Action, Game, Viewer, parse_action
from tablewright.facade.telling import BOT_SEAT
from tablewright_replay.errors import BadInput
from tablewright_replay.jobs import share_out
from tablewright_replay.renderers.critic import Critic
from tablewright_replay.reviewing import appraising
from tablewright_replay.reviewing.grades import Grade, Grading, Ungraded, grading_of
from tablewright_replay.reviewing.known_cards import Knowledge
from tablewright_replay.viewing import clocks_and_seats
from tablewright_replay.viewing.recording import Recording

STAND_INS: Final = ("host", "bot", "other key")


@dataclass(frozen=True)
class Move:
    before: Position
    after: Position

    @property
    def number(self) -> int:
        return self.after.game.position

    @property
    def game(self) -> Game:
        """As the mover found it."""
        return self.before.game

    @property
    def stand_in(self) -> str | None:
        """One of `STAND_INS`, if it moved for a person. A time-out's move is the bot's."""
        if self.after.is_by_other_key:
            return "other key"
        sender = clocks_and_seats.sender_of(self.after)
        return None if sender in (None, BOT_SEAT) else "bot" if sender == "clock" else sender


@dataclass(frozen=True)
class Decision(Move):
    seat: int
    grading: Grading
    best: Action
    hindsight: appraising.Hindsight | None

    @property
    def is_unlucky(self) -> bool:
        cost_a_trick = self.hindsight is not None and self.hindsight.tricks_lost > 0
        return cost_a_trick and not self.grading.is_fault


@dataclass(frozen=True)
class UngradedMove(Move):
    reason: Ungraded


class Review:
    """For a viewer with a seat, it covers only that seat's moves."""

    def __init__(self, recording: Recording, viewer: Viewer, jobs: int | None) -> None:
        self.recording = recording
        self.viewer = viewer
        self.critic = critic_of(recording)
        knowledge = Knowledge(recording, self.critic, viewer)
        moves = [
            Move(before, after)
            for before, after in pairwise(recording.positions)
            if after.is_move and viewer.seat in (None, after.seat)
        ]
        plans = [_plan(move, knowledge) for move in moves]
        questions = [plan for plan in dict.fromkeys(plans) if isinstance(plan, appraising.Question)]
        found = share_out(appraising.answer_to, questions, jobs, "moves")
        answers = dict(zip(questions, found, strict=True))
        self.moves = [
            UngradedMove(move.before, move.after, plan)
            if isinstance(plan, Ungraded)
            else self._judged(move, answers[plan])
            for move, plan in zip(moves, plans, strict=True)
        ]
        self.decisions = [move for move in self.moves if isinstance(move, Decision)]

    def _judged(self, move: Move, answer: appraising.Answer) -> Decision:
        game, made = move.game, move.after.action
        assert made is not None
        grading = grading_of(answer.gap, answer.error, self.critic.scale(game.table))
        best = made if grading.grade is Grade.BEST else parse_action(game.ruleset, answer.best)
        seat = game.check_turn(None)
        return Decision(move.before, move.after, seat, grading, best, answer.hindsight)


def critic_of(recording: Recording) -> Critic:
    if (critic := recording.renderer.critic) is None:
        raise BadInput(
            f"{recording.ruleset.title} cannot be reviewed: its plug-in has no `sample`, "
            "and so no strong bot to judge its moves by. `replay` can show it."
        )
    return critic


def _plan(move: Move, knowledge: Knowledge) -> appraising.Question | Ungraded:
    action, number = move.after.action, move.before.number
    if action is None or action is RESIGN or action is ABORT:
        return Ungraded.ENDING
    if not knowledge.has_hand(number, move.game.check_turn(None)):
        return Ungraded.UNKNOWN_CARDS
    if appraising.is_forced(move.game):
        return Ungraded.FORCED
    return appraising.question_of(move.game, action, knowledge.has_every_card(number))
