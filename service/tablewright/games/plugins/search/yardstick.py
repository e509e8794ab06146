"""What a table is worth to a side: its share of the win, or its chance of one."""

from typing import Final

from tablewright import plugin
from tablewright.games.plugins.search.playout import Playout
from tablewright.games.plugins.search.tallies import Tally, by_side

WIN: Final = 1_000_000
"""Worths are whole numbers, so that every machine ranks them alike."""
FINE: Final = 1000

_MARGIN_PERCENT: Final = 20
"""The tally counts for this much even at the end, so that a bot plays on well in a game that is decided."""


class Yardstick:
    def __init__(
        self, tally: Tally, sign: int, usual_lead: int, par: int, takings: str | None, rate: int
    ) -> None:
        """`usual_lead`, `par` and `rate` are in thousandths of the tally's unit."""
        self.tally = tally
        """It tells who is ahead."""
        self._sign = sign
        """Whether more of it wins, or less."""
        self._usual_lead = usual_lead
        """Between two sides, at the end of a game."""
        self._par = par
        """What a lone player tries to beat."""
        self._takings = takings
        """The key in the view of what is yet to be added to the tally, such as the tricks of this hand."""
        self._rate = rate

    def worth(self, playout: Playout, side: int, sides_left: list[int]) -> int:
        counts = [count * FINE for count in self.tally.counts(playout.table)]
        chance = self._chance(counts, side, sides_left)
        if not playout.is_over():
            return chance
        winners = set(playout.table.winners(None)).intersection(sides_left)
        # Without the haste, a bot that cannot lose might never finish.
        won = WIN // len(winners) - playout.steps if side in winners else 0
        return won + (chance - won) * _MARGIN_PERCENT // 100 if self._usual_lead else won

    def glance(self, table: plugin.Table, side: int, sides_left: list[int]) -> int | None:
        """The side's chance if the takings so far were added to the tally now."""
        if self._takings is None:
            return None
        takings = by_side(table.view(frozenset()).get(self._takings), table)
        pairs = zip(self.tally.counts(table), takings, strict=True)
        counts = [count * FINE + taken * self._rate for count, taken in pairs]
        return self._chance(counts, side, sides_left)

    def _chance(self, counts: list[int], side: int, sides_left: list[int]) -> int:
        rivals = [counts[each] for each in sides_left if each != side] or [self._par]
        odds = [self._odds(self._sign * (rival - counts[side])) for rival in rivals]
        return WIN * WIN // (WIN + sum(odds))

    def _odds(self, lead: int) -> int:
        """On a side with this lead, in parts of WIN: 4 to 1 with a usual one, and 9 to 1 with twice that."""
        usual = self._usual_lead or FINE
        level, ahead = usual * usual, (usual + abs(lead)) * (usual + abs(lead))
        return WIN * ahead // level if lead > 0 else WIN * level // ahead
