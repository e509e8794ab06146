"""What the standings keep of one game."""

from typing import NamedTuple

from tablewright.facade.audit import Round, SignedGame, Verdict
from tablewright_replay.renderers.duplicate import Hand
from tablewright_replay.renderers.lookup import duplicate_of


class GameResult(NamedTuple):
    names: list[str]
    """Of all its seats, the bots' too."""
    scores: list[int]
    winners: list[int]
    withdrawn: list[int]
    round: Round | None
    hands: list[Hand] | None
    """In the order of their deals. None unless it is in a round, and compared deal by deal."""

    def side_of(self, seat: int) -> int:
        return seat % len(self.scores)


def result_of(game: SignedGame, verdict: Verdict) -> GameResult:
    hands = None
    if verdict.round is not None and (duplicate := duplicate_of(verdict.ruleset or "")):
        hands = list(duplicate.hands(game.claim.chain, len(verdict.players), len(verdict.scores)))
    return GameResult(
        verdict.players, verdict.scores, verdict.winners, verdict.withdrawn, verdict.round, hands
    )
