"""The exact result of a hand between two sides, with every card seen."""

from typing import Final

from mypy_extensions import i64

from tablewright.games.cards import Card
from tablewright.games.pepper.card_play import choose_card
from tablewright.games.pepper.position import Bits, Position, first, size, suit_around

_BOUND: Final = 16
"""More than the tricks of any hand, so that two bounds fit in one number."""


def solve(position: Position) -> list[tuple[Card, int]]:
    """For each legal card, the tricks that the mover's side takes, the one under way included."""
    solver, cards = Solver(position), position.playable()
    solved = []
    while cards:
        solved.append((position.order.card(first(cards)), int(solver.tricks_after(first(cards)))))
        cards &= cards - 1
    return sorted(solved)


class Solver:
    """It asks "can the side take so many more?" until it knows how many. The position is put back."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._side = position.mover.side
        self._bounds: dict[int, int] = {}
        """The least and the most that the side takes from the start of a trick."""
        self._dealt: Bits = 0
        """The face-down cards are left out, since they come between no others."""
        for seat in position.seats:
            self._dealt |= seat.hand

    def tricks(self) -> i64:
        """What the mover's side takes with its best card."""
        left = size(self._position.mover.hand)
        tricks: i64 = 0
        while tricks < left and self._takes(tricks + 1, left):
            tricks += 1
        return tricks

    def tricks_after(self, card: Bits) -> i64:
        left = size(self._position.mover.hand)
        tricks: i64 = 0
        while tricks < left and self._takes_after(card, tricks + 1, left):
            tricks += 1
        return tricks

    def _takes_after(self, card: Bits, wanted: i64, left: i64) -> bool:
        position = self._position
        mover, winner = position.mover, position.winner
        led, best, to_follow, voids = position.led, position.best, position.to_follow, mover.voids
        position.play(card)
        if to_follow:
            takes = self._takes(wanted, left)
        else:
            position.winner.won -= 1
            won: i64 = 1 if position.winner.side == self._side else 0
            takes = self._takes_from_lead(wanted - won, left - 1)
        mover.hand |= card
        mover.voids = voids
        position.live |= card
        position.mover, position.winner = mover, winner
        position.led, position.best, position.to_follow = led, best, to_follow
        return takes

    def _takes_from_lead(self, wanted: i64, left: i64) -> bool:
        if wanted <= 0 or wanted > left:
            return wanted <= 0
        key = self._position.live | self._position.mover.number  # No card has the lowest bits.
        bounds: i64 = self._bounds.get(key, left)
        least, most = bounds // _BOUND, bounds % _BOUND
        if wanted <= least or wanted > most:
            return wanted <= least
        takes = self._takes(wanted, left)
        self._bounds[key] = wanted * _BOUND + most if takes else least * _BOUND + wanted - 1
        return takes

    def _takes(self, wanted: i64, left: i64) -> bool:
        position = self._position
        goal = position.mover.side == self._side
        # The quick bot's card is often the best, and then no other need be tried.
        card = choose_card(position)
        if self._takes_after(card, wanted, left) == goal:
            return goal
        untried = position.playable() & ~self._equals(card)
        while untried:
            card = first(untried)
            if self._takes_after(card, wanted, left) == goal:
                return goal
            untried &= ~self._equals(card)
        return not goal

    def _equals(self, card: Bits) -> Bits:
        """This card, and the mover's higher ones that no other card comes between."""
        position = self._position
        others = self._dealt & position.live & ~position.mover.hand
        if position.led:
            others |= position.best
        above = suit_around(card) & -card
        return above & (first(others & above) - 1)
