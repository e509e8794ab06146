"""A plug-in's `Deal`: checking it, drawing its items, and checking those that are given for it."""

import re
from collections import Counter
from collections.abc import Callable
from operator import index
from typing import Any, Final

from tablewright.games.plugins.faults import BrokenPromise
from tablewright.games.plugins.moves import WORD, Dealt
from tablewright.games.refusal import Reason, Refusal, quote

_MOST_PUT_BACK: Final = 1000
_WORDS: Final = re.compile(f"{WORD.pattern}(?: {WORD.pattern})*+")


class DueDeal:
    """A `Deal` that is sound, and that its game can no longer change.

    A game's own `Deal` is `Any` in this module. Compiled code would otherwise refuse `put_back=1`, say,
    which plain Python takes.
    """

    def __init__(self, deal: Any, seat: int | None) -> None:
        self.items: list[str] = list(deal.items)
        self.count: int = index(deal.count)
        self.seat = seat
        self.face_up = bool(deal.face_up)
        self.put_back = bool(deal.put_back)
        listed = " ".join(self.items)
        are_words = _WORDS.fullmatch(listed) and listed.count(" ") < len(self.items)
        if not are_words or self.count < 1 or (self.count > len(self.items) and not self.put_back):
            raise BrokenPromise(
                "a deal must take one or more of its items, and each must be one word"
            )
        if self.put_back and self.count > _MOST_PUT_BACK:
            raise BrokenPromise(f"a deal that puts its items back takes {_MOST_PUT_BACK} at most")

    def in_order(self, chance: Dealt) -> list[str]:
        """The items as the deal lists them, so that one deal has one form."""
        if chance.seat != self.seat or len(chance.items) != self.count:
            receiver = "no seat" if self.seat is None else f"seat {self.seat}"
            raise Refusal(
                Reason.IMPOSSIBLE_CHANCE, f"The deal that is due is of {self.count} to {receiver}."
            )
        given = set(chance.items)
        if len(given) == len(chance.items):  # The usual deal: no item twice.
            ordered = [item for item in self.items if item in given]
            if len(ordered) == len(given) == len(set(ordered)):
                return ordered
        wanted = Counter(given if self.put_back else chance.items)
        if lacking := wanted - Counter(self.items):
            raise Refusal(
                Reason.IMPOSSIBLE_CHANCE, f"There is no {quote(min(lacking))} left to deal."
            )
        return sorted(chance.items, key=self.items.index)


def picked(deal: Any, below: Callable[[int], int]) -> list[str]:
    """What chance gives, in the deal's order. `below(n)` is a uniform number from 0 to `n - 1`."""
    items: list[str] = list(deal.items)
    if deal.put_back:
        drawn = [items[below(len(items))] for _ in range(deal.count)]
    else:
        left = items.copy()
        drawn = [left.pop(below(len(left))) for _ in range(deal.count)]
    return drawn if len(drawn) == 1 else sorted(drawn, key=items.index)
