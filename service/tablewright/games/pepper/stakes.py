"""What the result of a hand is worth to a side, for the bots."""

from math import isqrt
from typing import Final

from tablewright.games.pepper.auction import Bid
from tablewright.games.pepper.scoring import declarer_points
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import tricks_in_hand

POINT: Final = 100
"""Worth is in hundredths of a point: whole numbers are the same on every platform."""

_WIN: Final = 15 * POINT
_LEAST: Final = -(1 << 30)
_SWING: Final = 22
"""How much luck is left, as the square of a lead, for each point that the leader still needs."""


class Stakes:
    """A side plays for more points than the others, until some side can reach the target in this hand.

    Then it plays to win the game.
    """

    def __init__(self, table: PepperTable) -> None:
        self.sides = len(table.scores)
        self.tricks = tricks_in_hand(table.players)
        self._scores = table.scores
        self._target = table.rules.target_score
        self.can_end = max(table.scores) + self.tricks >= self._target

    def worth(self, side: int, declaring: int, bid: Bid, won: int, next_won: int) -> int:
        """The declaring side has `won` tricks, the next side `next_won`, and any third the rest."""
        first = declarer_points(bid, won, self.tricks)
        third = self.tricks - won - next_won if self.sides == 3 else 0
        place = side - declaring if side >= declaring else side - declaring + self.sides
        mine = first if place == 0 else next_won if place == 1 else third
        gain = POINT * mine - POINT * (first + next_won + third - mine) // (self.sides - 1)
        if not self.can_end:
            return gain
        rival = _LEAST
        for each in range(self.sides):
            if each != place:
                points = first if each == 0 else next_won if each == 1 else third
                rival = max(rival, self._scores[(declaring + each) % self.sides] + points)
        # Points count a little even so, or a side far ahead or behind would stop caring.
        return self._prospects(self._scores[side] + mine, rival) + gain // 16

    def worth_of_any_split(self, side: int, declaring: int, bid: Bid, won: int) -> int:
        """The same, when it is not known how two defending sides share their tricks."""
        rest = self.tricks - won
        if self.sides == 2 or not self.can_end:
            return self.worth(side, declaring, bid, won, rest // (self.sides - 1))
        total = 0
        for next_won in range(rest + 1):
            total += self.worth(side, declaring, bid, won, next_won)
        return total // (rest + 1)

    def standing(self, side: int) -> int:
        """The worth of a hand that is thrown in."""
        if not self.can_end:
            return 0
        rival = max([score for each, score in enumerate(self._scores) if each != side])
        return self._prospects(self._scores[side], rival)

    def _prospects(self, total: int, rival: int) -> int:
        """From -_WIN for a game that is lost to _WIN for one that is won."""
        lead, needed = total - rival, self._target - max(total, rival)
        if needed <= 0:
            return 0 if lead == 0 else _WIN if lead > 0 else -_WIN
        return _WIN * lead * POINT // isqrt((lead * lead + _SWING * needed) * POINT * POINT)
