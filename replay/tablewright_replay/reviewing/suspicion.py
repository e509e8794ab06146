"""Whether a player seems to see the hidden cards: the evidence of a game, and what its sum shows.

The bets cannot expect to win against an honest player. So, by Ville's inequality, the chance that they
ever multiply their money by 100 is at most 1 in 100, however many hands there are and however often
one looks. No normal curve is assumed, and the bets need no correction, since they share one purse.
"""

from collections.abc import Iterable
from math import exp, log, sqrt
from statistics import fmean
from typing import Final, NamedTuple

from tablewright.facade.rules import ALL_SEEING
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.viewing.recording import Recording

_FLAGGED_AT: Final = 0.01
_STANDARD_ERRORS: Final = 1.96


class Suspicion(NamedTuple):
    hands: int
    gain: float
    """Points a hand: how much better the choices were on the true deals than on others like them."""
    low: float | None
    high: float | None
    """The gain's 95% interval. None for a single hand."""
    p: float
    """The bets' first money over their last, and at most 1. The flag rests on this alone."""

    @property
    def is_flagged(self) -> bool:
        return self.p <= _FLAGGED_AT


def evidence_of(recording: Recording, moves: Iterable[int]) -> Evidence:
    """From one player's own moves, each given by the number of the position that it led to.

    There is none in a game whose cards are still secret, or in a hand whose cards a sheet leaves out.
    """
    critic, positions = recording.renderer.critic, recording.positions
    if critic is None or ALL_SEEING not in recording.viewers:
        return Evidence()
    return critic.evidence(
        (positions[number - 1].game.table, action)
        for number in sorted(moves)
        if (action := positions[number].action) is not None
        and recording.partial_deals[number - 1] is None
    )


def suspicion_of(evidence: Evidence) -> Suspicion | None:
    """None if no hand gave evidence."""
    if not (hands := evidence.hands):
        return None
    gain, best = evidence.gain / hands, max(evidence.bets)
    winnings = best + log(fmean(exp(bet - best) for bet in evidence.bets))
    p = exp(-max(winnings, 0))
    if hands == 1:
        return Suspicion(hands, gain, None, None, p)
    variance = max(evidence.squares - hands * gain**2, 0) / (hands - 1)
    margin = _STANDARD_ERRORS * sqrt(variance / hands)
    return Suspicion(hands, gain, gain - margin, gain + margin, p)
