"""Placing the cards that nobody has shown, for samples, the strong bot and sheets with no `hand` lines."""

from mypy_extensions import i64

from tablewright.games.cards import Cards, cards_in, count, only
from tablewright.games.chance import Stream
from tablewright.games.pepper.tricks import WHOLE_PACK


class _Holder:
    def __init__(self, room: int, voids: Cards, step: int) -> None:
        self.room: i64 = room
        self.voids: i64 = voids
        self.step: i64 = step
        """What one card of its room counts for, in a number that stands for all the rooms."""
        self.left: i64 = room
        self.hand: i64 = 0

    def can_take(self, card: i64) -> bool:
        return self.left > 0 and not self.voids & card


class Placings:
    """Numbers every deal that gives each seat `rooms[seat]` of the cards not shown, and no void."""

    def __init__(self, shown: Cards, rooms: list[int], voids: list[Cards]) -> None:
        hidden = WHOLE_PACK & ~shown
        rooms = [*rooms, count(hidden) - sum(rooms)]  # What is left over is the face-down hand.
        self._cards = [only(card) for card in cards_in(hidden)]
        self._holders: list[_Holder] = []
        self._ways: list[int] = []
        """For each state of the rooms, the ways to fill them with the last cards. -1 if unknown."""
        self.total = 0
        if min(rooms) >= 0:
            states = 1
            for room, void in zip(rooms, [*voids, 0], strict=True):
                self._holders.append(_Holder(room, void, states))
                states *= room + 1
            self._ways = [1] + [-1] * (states - 1)
            self.total = self._count(states - 1, 0)

    def _count(self, state: i64, placed: i64) -> int:
        if self._ways[state] < 0:
            ways = 0
            for holder in self._holders:
                if holder.can_take(self._cards[placed]):
                    holder.left -= 1
                    ways += self._count(state - holder.step, placed + 1)
                    holder.left += 1
            self._ways[state] = ways
        return self._ways[state]

    def deal(self, number: i64) -> list[Cards]:
        """The seats' cards in the deal of this number, which is below `total`."""
        for holder in self._holders:
            holder.left, holder.hand = holder.room, 0
        state: i64 = len(self._ways) - 1
        for card in self._cards:
            for holder in self._holders:
                if holder.can_take(card):
                    ways: i64 = self._ways[state - holder.step]
                    if number < ways:
                        holder.hand |= card
                        holder.left -= 1
                        state -= holder.step
                        break
                    number -= ways
        return [holder.hand for holder in self._holders[:-1]]


def any_below(bound: int, stream: Stream) -> int:
    """A count of deals can pass 2^32. With 62 bits, the remainder's bias is under one in a million."""
    return (stream.below(1 << 31) << 31 | stream.below(1 << 31)) % bound


def place(shown: Cards, rooms: list[int], voids: list[Cards], stream: Stream) -> list[Cards] | None:
    """One of the `Placings`, each as likely as the next. None if there is no such deal."""
    placings = Placings(shown, rooms, voids)
    return placings.deal(any_below(placings.total, stream)) if placings.total else None
