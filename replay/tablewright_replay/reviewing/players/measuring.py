"""Each player's own moves in one game, summed up in a form that can pass between processes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from tablewright.facade.audit import RecordedGame, Round, Verdict
from tablewright.facade.rules import ABORT, ALL_SEEING, RESIGN, Action, typed_name_key
from tablewright_replay.errors import BadInput
from tablewright_replay.renderers.critic import Critic
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.reviewing.appraising import Question, is_forced, judging, question_of
from tablewright_replay.reviewing.known_cards import Knowledge
from tablewright_replay.reviewing.players.choices import Judgement, judge
from tablewright_replay.reviewing.review import Move, critic_of
from tablewright_replay.reviewing.suspicion import evidence_of
from tablewright_replay.viewing.recording import Recording


class Sums(NamedTuple):
    """Of one figure for each of some decisions."""

    decisions: int = 0
    total: float = 0
    squares: float = 0

    def including(self, figure: float) -> "Sums":
        return Sums(self.decisions + 1, self.total + figure, self.squares + figure**2)


@dataclass(slots=True)
class Showing:
    """One player's, in one game."""

    unit: str
    """That of most of the game's positions."""
    evidence: Evidence
    losses: dict[str, Sums] = field(default_factory=dict)
    """By unit."""
    choices: Sums = field(default_factory=Sums)
    """The real ones. Each is 1 if it was the strong bot's, and otherwise 0."""


class Measured(NamedTuple):
    showings: dict[int, Showing]
    """By seat."""
    digest: bytes
    """Of the names, the last position and its move. A sheet has no id, so this tells a copy."""
    round: Round | None


def measure(names: Sequence[str], game: RecordedGame, verdict: Verdict) -> Measured | str:
    """Of the players with these names, or with none of all. A text says why it cannot be done."""
    recording = Recording(list(game.positions(verdict)), verdict)
    try:
        return _measured(names, recording, critic_of(recording))
    except BadInput as error:
        return error.message


def _measured(names: Sequence[str], recording: Recording, critic: Critic) -> Measured:
    moves = [
        Move(before, after)
        for before, after in pairwise(recording.positions)
        if after.is_move and after.action not in (RESIGN, ABORT)
    ]
    own = [move for move in moves if _is_own(move)]
    wanted = set(map(typed_name_key, names or recording.names))
    showings = {
        seat: _showing(recording, critic, seat, [move for move in own if move.after.seat == seat])
        for seat, name in enumerate(recording.names)
        if typed_name_key(name) in wanted
    }
    last = moves and question_of(moves[-1].game, _action(moves[-1]), False)
    digest = sha256(repr((recording.names, last)).encode()).digest()
    return Measured(showings, digest, recording.verdict.round)


def _is_own(move: Move) -> bool:
    """A sheet need not say who sent a move."""
    return move.after.sender in (None, "seat") and not move.after.is_by_other_key


def _action(move: Move) -> Action:
    assert move.after.action is not None
    return move.after.action


def _showing(recording: Recording, critic: Critic, seat: int, moves: list[Move]) -> Showing:
    knowledge = Knowledge(recording, critic, ALL_SEEING)
    showing = Showing(critic.unit, evidence_of(recording, [move.after.number for move in moves]))
    answers: dict[Question, Judgement] = {}
    for move in moves:
        if not knowledge.has_hand(move.before.number, seat) or is_forced(move.game):
            continue
        if (question := question_of(move.game, _action(move), False)) not in answers:
            with judging(move.number):
                answers[question] = judge(move.game, _action(move), critic)
        judged, unit = answers[question], critic.scale(move.game.table).unit
        showing.losses[unit] = showing.losses.get(unit, Sums()).including(judged.loss)
        if judged.is_the_bots is not None:
            showing.choices = showing.choices.including(judged.is_the_bots)
    return showing
