"""What a player's summed evidence shows.

The bets cannot expect to win against an honest player. So, by Ville's inequality, the chance that they
ever multiply their money by 100 is at most 1 in 100, however many hands there are and however often
one looks. No normal curve is assumed, and the bets need no correction, since they share one purse.
"""

from math import exp, log, sqrt
from statistics import fmean
from typing import Final, NamedTuple

from tablewright_replay.reviewing.peeking.evidence import Evidence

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
