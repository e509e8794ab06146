"""Sampled draws from the unseen tiles, a batch at a time.

A set of a batch's samples is a bit mask, so one `&` asks a question of all of them.
"""

from functools import lru_cache
from typing import Final, TypeAlias

from tablewright.games.cards import JOKER, Card, count
from tablewright.games.ginny_o.strong.openings import NO_TILE, Opening
from tablewright.games.ginny_o.tiles import MOST_TILES
from tablewright.games.stream import Stream

Samples: TypeAlias = int

BATCH: Final = 60
"""Compiled, this many bits are one machine word."""

_ALL: Final = (1 << BATCH) - 1


@lru_cache(maxsize=512)
def _places_drawn(unseen: int, batch: int) -> list[list[Samples]]:
    """By the number of tiles drawn and by a place among the unseen: the samples that drew it.

    Samples are dealt one after another from a pile, so all places come up about equally often.
    """
    stream, most = Stream(b"%d" % unseen, batch), min(unseen, MOST_TILES)
    drawn = [[0] * unseen for _ in range(MOST_TILES + 1)]
    pile: list[int] = []
    for sample in range(BATCH):
        if len(pile) < most:
            pile = list(range(unseen))
        for order in range(most):
            place = stream.take(pile)
            for places in drawn[order + 1 :]:
                places[place] |= 1 << sample
    return drawn


class Draws:
    """One batch. Every candidate meets the same draws, so their luck cancels out."""

    def __init__(self, unseen: list[Card], batch: int) -> None:
        self._unseen = unseen
        self._places = _places_drawn(len(unseen), batch)
        self._holders: dict[int, list[Samples]] = {}

    def best_gains(self, openings: list[Opening], kept: list[Card], drawn: int) -> int:
        """The gain of the best opening for these tiles and so many more, summed over the samples."""
        holders = self._holders_after(drawn).copy()
        for tile in kept:
            holders[tile] = _ALL
        waiting, total = _ALL, 0
        for opening in openings:
            able = waiting & holders[opening.first] & holders[opening.second]
            if able:
                able &= holders[opening.third]
                total += opening.gain * count(able)
                waiting ^= able
                if not waiting:
                    break
        return total

    def _holders_after(self, drawn: int) -> list[Samples]:
        """By tile."""
        holders = self._holders.get(drawn)
        if holders is None:
            holders = self._holders[drawn] = [0] * (JOKER + 1)
            holders[NO_TILE] = _ALL
            for place, samples in enumerate(self._places[drawn]):
                holders[self._unseen[place]] |= samples
        return holders
