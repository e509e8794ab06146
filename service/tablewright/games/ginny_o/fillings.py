"""Filling each slot from a rack, and scoring it. slots.py draws the whole search.

Four jokers give hundreds of thousands of plays, but few fillings: a joker scores nothing, whatever
it stands for. And slots that begin a section share their fillings.
"""

from typing import TypeAlias

from tablewright.games.cards import JOKER, Card, holds
from tablewright.games.ginny_o.board import Board, Section
from tablewright.games.ginny_o.layout import other_axis
from tablewright.games.ginny_o.melds import Kind, Meld, kind_with, packed
from tablewright.games.ginny_o.scoring import LineScorer
from tablewright.games.ginny_o.slots import Slot, find_slots
from tablewright.games.ginny_o.tiles import Pool


class Filling:
    def __init__(self, kind: Kind, tiles: list[Card]) -> None:
        self.kind = kind
        self.tiles = tiles
        """One for each empty square of the slot, as it was on the rack."""
        self.melds: list[Meld] = []
        """What they can make there. Each is one play."""


ByPoints: TypeAlias = dict[int, list[Filling]]


def fill_slots(
    board: Board, rack: list[Card], rescores: bool, turn_section: Section
) -> dict[Slot, ByPoints]:
    """Each legal play from the rack is one meld of one filling of one slot."""
    pool = Pool([rack])
    return fill(board, pool, find_slots(board, pool, len(rack), turn_section), rescores)


def fill(board: Board, pool: Pool, slots: list[Slot], rescores: bool) -> dict[Slot, ByPoints]:
    """Slots that begin a section on the same colours share one `ByPoints`."""
    by_length: dict[int, list[Filling]] = {}
    by_colours: dict[tuple[int, ...], ByPoints] = {}
    filled: dict[Slot, ByPoints] = {}
    for slot in slots:
        line = LineScorer(board, slot.squares, slot.axis, rescores)
        if not slot.begins_a_section:
            filled[slot] = _score(board, slot, line, _Filler(slot, pool).fillings())
            continue
        length, colours = len(slot.squares), line.colours()
        by_points = by_colours.get(colours)
        if by_points is None:
            if length not in by_length:
                by_length[length] = _Filler(slot, pool).fillings()
            by_points = by_colours[colours] = _score(board, slot, line, by_length[length])
        filled[slot] = by_points
    return filled


class _Filler:
    """Lays each meld of a slot in every way: on each empty square, the card itself or a joker."""

    def __init__(self, slot: Slot, pool: Pool) -> None:
        self._slot = slot
        self._pool = pool
        self._tiles = [JOKER] * len(slot.empty)
        self._found: dict[int, Filling] = {}

    def fillings(self) -> list[Filling]:
        for meld in self._slot.melds:
            self._lay(meld, 0, self._pool.jokers, meld.kind)
        return list(self._found.values())

    def _lay(self, meld: Meld, laid: int, jokers: int, key: int) -> None:
        """`key` is the meld's kind and the tiles laid so far, which tell one filling from another."""
        if laid == len(self._tiles):
            filling = self._found.get(key)
            if filling is None:
                filling = self._found[key] = Filling(meld.kind, self._tiles.copy())
            filling.melds.append(meld)
            return
        card = meld.cards[self._slot.empty[laid]]
        if holds(self._pool.cards, card):
            self._tiles[laid] = card
            self._lay(meld, laid + 1, jokers, packed(key, card))
        if jokers:
            self._tiles[laid] = JOKER
            self._lay(meld, laid + 1, jokers - 1, packed(key, JOKER))


def _score(board: Board, slot: Slot, line: LineScorer, fillings: list[Filling]) -> ByPoints:
    """A play scores the slot's own line, and each line that crosses it at a new tile."""
    crossings: list[tuple[int, LineScorer, Kind]] = []
    axis = other_axis(slot.axis)
    for laid, place in enumerate(slot.empty):
        square = slot.squares[place]
        if board.has_neighbour(square, axis):
            squares = board.line_through(square, square, axis)
            old = [board.cards[each] for each in squares if each != square]
            scorer = LineScorer(board, squares, axis, line.rescores)
            crossings.append((laid, scorer, kind_with(old[0], old[1])))
    by_points: ByPoints = {}
    for filling in fillings:
        points = line.points(filling.kind, filling.tiles)
        for laid, scorer, kind in crossings:
            points += scorer.points(kind, [filling.tiles[laid]])
        by_points.setdefault(points, []).append(filling)
    return by_points
