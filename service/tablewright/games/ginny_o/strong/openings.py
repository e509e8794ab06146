"""What a board offers to whoever comes to hold the right tiles.

An *opening* is a play of up to three tiles that are not on the board yet. They are found once for a
board, by the rules' own search. A rack's best play is then the first opening whose tiles it holds.
"""

from typing import Final

from tablewright.games.cards import JOKER, Card, Cards, holds, mask_of, only
from tablewright.games.ginny_o.board import NO_SECTION, Board
from tablewright.games.ginny_o.fillings import ByPoints, fill
from tablewright.games.ginny_o.layout import Square
from tablewright.games.ginny_o.slots import Slot, beginning_slots, find_slots, slots_at
from tablewright.games.ginny_o.tiles import Pool, apart_from

NO_TILE: Final = 0

_MOST_TILES: Final = 3
_JOKER_COST: Final = 20


class Spot:
    """Slots in which the same tiles score the same."""

    def __init__(self) -> None:
        self.slots: list[Slot] = []
        self.is_open = True
        """Scratch space for `Openings.after`, which asks each spot once and not each opening."""

    def has_a_slot_clear_of(self, crowded: list[bool]) -> bool:
        for slot in self.slots:
            for square in slot.squares:
                if crowded[square]:
                    break
            else:
                return True
        return False


class Opening:
    def __init__(self, tiles: list[Card], gain: int, spot: Spot) -> None:
        self.tiles: Cards = mask_of(tiles)
        self.size = len(tiles)
        # Not a list, since the bot's inner loop reads these.
        self.first = tiles[0]
        self.second = tiles[1] if len(tiles) > 1 else NO_TILE
        self.third = tiles[2] if len(tiles) > 2 else NO_TILE
        self.gain = gain
        """Its points, less a charge if it spends a joker."""
        self.spot = spot


class Openings:
    def __init__(self, rescores: bool, spots: list[Spot], found: list[Opening]) -> None:
        self._rescores = rescores
        self._spots = spots
        self._found = found
        self.best: list[Opening] = []
        """The best opening for each choice of tiles, the greatest gain first."""

    def after(
        self, board: Board, laid: list[Square], lines: list[Square], pool: Pool
    ) -> "Openings":
        """Once a play has `laid` tiles in some `lines`. Only those lines are searched again."""
        crowded = [False] * (board.layout.size + 1)
        for square in laid:
            crowded[square] = True
            for neighbours in board.layout.directions:
                crowded[neighbours[square]] = True
        for spot in self._spots:
            spot.is_open = spot.has_a_slot_clear_of(crowded)
        following = Openings(
            self._rescores,
            [spot for spot in self._spots if spot.is_open],
            [opening for opening in self._found if opening.spot.is_open],
        )
        following.add(board, pool, slots_at(board, pool, _MOST_TILES, lines))
        following.rank(pool)
        return following

    def add(self, board: Board, pool: Pool, slots: list[Slot]) -> None:
        spots: dict[int, Spot] = {}
        for slot, by_points in fill(board, pool, slots, self._rescores).items():
            spot = spots.get(id(by_points))
            if spot is None:
                spot = spots[id(by_points)] = Spot()
                self._spots.append(spot)
                self._found += _openings_of(spot, by_points)
            spot.slots.append(slot)

    def rank(self, pool: Pool) -> None:
        """Fill in `best`, from the openings found so far that the pool can still make."""
        self._found.sort(key=_loss)
        seen: set[Cards] = set()
        available = pool.cards | (only(JOKER) if pool.jokers else 0)
        for opening in self._found:
            if not apart_from(opening.tiles, available) and opening.tiles not in seen:
                seen.add(opening.tiles)
                self.best.append(opening)


def pool_of(tiles: list[Card]) -> Pool:
    """An opening uses one joker at most."""
    pool = Pool([tiles])
    pool.jokers = min(pool.jokers, 1)
    return pool


def openings_on(board: Board, pool: Pool, rescores: bool) -> Openings:
    openings = Openings(rescores, [], [])
    openings.add(board, pool, find_slots(board, pool, _MOST_TILES, NO_SECTION))
    openings.rank(pool)
    if not board.covered:
        # These are not open yet, but will be after any play.
        openings.add(board, pool, beginning_slots(board, pool, _MOST_TILES, board.layout.reds))
    return openings


def _openings_of(spot: Spot, by_points: ByPoints) -> list[Opening]:
    """The best order of each choice of tiles."""
    found: dict[Cards, Opening] = {}
    for points in sorted(by_points, reverse=True):
        for filling in by_points[points]:
            tiles = mask_of(filling.tiles)
            gain = points - (_JOKER_COST if holds(tiles, JOKER) else 0)
            if gain > 0 and tiles not in found:
                found[tiles] = Opening(filling.tiles, gain, spot)
    return list(found.values())


def _loss(opening: Opening) -> int:
    return -opening.gain
