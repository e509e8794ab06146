"""What one player's moves say about whether they saw the hidden cards, in a form that adds up."""

from dataclasses import dataclass
from itertools import zip_longest


@dataclass(frozen=True)
class Evidence:
    """Add it with `+`, starting from `Evidence()`. `suspicion_of` reads it."""

    hands: int = 0
    gain: float = 0
    squares: float = 0
    """Of each hand's gain."""
    bets: tuple[float, ...] = ()
    """The logarithm of what each bet against the player's honesty has multiplied its money by."""

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.hands + other.hands,
            self.gain + other.gain,
            self.squares + other.squares,
            tuple(map(sum, zip_longest(self.bets, other.bets, fillvalue=0))),
        )
