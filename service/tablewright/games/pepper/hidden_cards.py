"""Placing the cards that nobody has shown, for samples, the strong bot and sheets with no `hand` lines."""

from math import comb
from typing import Final

from mypy_extensions import i64

from tablewright.games.cards import Card, Cards, cards_in, holds, only
from tablewright.games.pepper.tricks import PACK, WHOLE_PACK
from tablewright.games.stream import Stream

_CHOICES: Final = [[comb(size, part) for part in range(size + 1)] for size in range(len(PACK) + 1)]


class _Holder:
    def __init__(self, room: int, voids: Cards) -> None:
        self.room: i64 = room
        self.voids: i64 = voids
        self.step: i64 = 0
        """What one card of its room counts for, in a number that stands for all the rooms."""
        self.left: i64 = room
        self.hand: i64 = 0

    def can_take(self, card: Card) -> bool:
        return self.left > 0 and not holds(self.voids, card)


class Placings:
    """Numbers every deal that gives each seat `rooms[seat]` of the cards not shown, and no void."""

    def __init__(self, shown: Cards, rooms: list[int], voids: list[Cards]) -> None:
        hidden = WHOLE_PACK & ~shown
        self._cards = cards_in(hidden)
        self._seats = [_Holder(room, voids[seat]) for seat, room in enumerate(rooms)]
        face_down = _Holder(len(self._cards) - sum(rooms), 0)
        self._holders = [holder for holder in [*self._seats, face_down] if holder.room]
        self._ways: list[int] = []
        """For each state of the rooms, the ways to fill them with the last cards. -1 if unknown."""
        self._last_barred: i64 = -1
        """The place of the last card that some holder may not take."""
        self.total = 0
        states: i64 = 1
        barred: Cards = 0
        for holder in self._holders:
            if holder.room < 0:
                return
            holder.step = states
            states *= holder.room + 1
            barred |= holder.voids
        for place, card in enumerate(self._cards):
            if holds(barred, card):
                self._last_barred = place
        self._ways = [-1] * states
        self.total = self._count(states - 1, 0)

    def _count(self, state: i64, placed: i64) -> i64:
        ways: i64 = self._ways[state]
        if ways >= 0:
            return ways
        if placed > self._last_barred:
            ways = self._count_unbarred(len(self._cards) - placed)
        else:
            ways = 0
            for holder in self._holders:
                if holder.can_take(self._cards[placed]):
                    ways += self._count_after(holder, state, placed)
        self._ways[state] = ways
        return ways

    def _count_after(self, taker: _Holder, state: i64, placed: i64) -> i64:
        taker.left -= 1
        ways = self._count(state - taker.step, placed + 1)
        taker.left += 1
        return ways

    def _count_unbarred(self, cards: i64) -> i64:
        ways: i64 = 1
        for holder in self._holders:
            ways *= _CHOICES[cards][holder.left]
            cards -= holder.left
        return ways

    def deal(self, number: i64) -> list[Cards]:
        """The seats' cards in the deal of this number, which is below `total`."""
        for holder in self._holders:
            holder.left, holder.hand = holder.room, 0
        state: i64 = len(self._ways) - 1
        for placed, card in enumerate(self._cards):
            for holder in self._holders:
                if holder.can_take(card):
                    ways = self._count_after(holder, state, placed)
                    if number < ways:
                        holder.hand |= only(card)
                        holder.left -= 1
                        state -= holder.step
                        break
                    number -= ways
        return [holder.hand for holder in self._seats]


def any_below(bound: int, stream: Stream) -> int:
    """A count of deals can pass 2^32. With 62 bits, the remainder's bias is under one in a million."""
    return (stream.below(1 << 31) << 31 | stream.below(1 << 31)) % bound


def place(shown: Cards, rooms: list[int], voids: list[Cards], stream: Stream) -> list[Cards] | None:
    """One of the `Placings`, each as likely as the next. None if there is no such deal."""
    placings = Placings(shown, rooms, voids)
    return placings.deal(any_below(placings.total, stream)) if placings.total else None
