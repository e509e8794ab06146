"""Placing the cards that nobody has shown, for sampling and for sheets without `hand` lines."""

from tablewright.games.cards import Card, Cards, cards_in, count, holds, only
from tablewright.games.chance import Stream
from tablewright.games.pepper.tricks import WHOLE_PACK


class _Placings:
    """Counts the ways to give out cards, so that one can be chosen uniformly."""

    def __init__(self, cards: list[Card], voids: list[Cards]) -> None:
        self.cards = cards
        self._voids = voids
        self._known: dict[tuple[int, ...], int] = {}

    def ways(self, rooms: list[int]) -> list[int]:
        """For each holder, the ways to place the last `sum(rooms)` cards if it gets the first."""
        card = self.cards[-sum(rooms)]
        ways = []
        for holder, room in enumerate(rooms):
            if room and not holds(self._voids[holder], card):
                rooms[holder] -= 1
                ways.append(self.total(rooms))
                rooms[holder] += 1
            else:
                ways.append(0)
        return ways

    def total(self, rooms: list[int]) -> int:
        key = tuple(rooms)
        if key not in self._known:
            self._known[key] = sum(self.ways(rooms)) if any(rooms) else 1
        return self._known[key]


def place(shown: Cards, rooms: list[int], voids: list[Cards], stream: Stream) -> list[Cards] | None:
    """Give each seat `rooms[seat]` of the cards not shown, and none of its voids.

    Every such deal is equally likely. None if there is no such deal.
    """
    hidden = WHOLE_PACK & ~shown
    rooms = [*rooms, count(hidden) - sum(rooms)]  # What is left over is the face-down hand.
    placings = _Placings(cards_in(hidden), [*voids, 0])
    if min(rooms) < 0 or not placings.total(rooms):
        return None
    # A count can pass 2^32. With 62 bits, the bias of the remainder is under one in a million.
    choice = (stream.below(1 << 31) << 31 | stream.below(1 << 31)) % placings.total(rooms)
    hands = [0] * len(rooms)
    for card in placings.cards:
        for holder, ways in enumerate(placings.ways(rooms)):
            if choice < ways:
                hands[holder] |= only(card)
                rooms[holder] -= 1
                break
            choice -= ways
    return hands[:-1]
