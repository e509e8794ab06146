"""What a player's summed evidence shows."""

from math import exp, log, sqrt
from statistics import fmean
from typing import Final, NamedTuple

from tablewright_replay.reviewing.peeking.evidence import Evidence

FLAGGED_AT: Final = 0.01
_STANDARD_ERRORS: Final = 1.96


class Suspicion(NamedTuple):
    hands: int
    gain: float
    """Points a hand: how much better the choices were on the true deals than on others like them."""
    low: float | None
    high: float | None
    """The gain's 95% interval. None for a single hand."""
    p: float
    """At most this share of honest players ever look so suspect. The flag rests on this alone."""

    @property
    def is_flagged(self) -> bool:
        return self.p <= FLAGGED_AT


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
