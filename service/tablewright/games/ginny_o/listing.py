"""Writing out a page of plays. slots.py draws the whole search.

The order is fixed: the most points first, then by the first and last new squares, then by the tiles.
"""

from typing import Final

from tablewright.games.cards import Card
from tablewright.games.ginny_o.actions import Play
from tablewright.games.ginny_o.board import Board, Section
from tablewright.games.ginny_o.fillings import ByPoints, Filling, fill_slots
from tablewright.games.ginny_o.layout import WIDEST, Square
from tablewright.games.ginny_o.placing import judge
from tablewright.games.ginny_o.slots import Slot
from tablewright.games.table import Action

_BITS_A_TILE: Final = 7


def list_plays(
    board: Board,
    rack: list[Card],
    rescores: bool,
    turn_section: Section,
    after: Play | None,
    limit: int,
) -> list[Action]:
    """Up to `limit` of the plays that follow `after`."""
    filled = fill_slots(board, rack, rescores, turn_section)
    slots_by_points = _slots_by_points(filled)
    start_points, start_squares, start_tiles = max(slots_by_points, default=0), -1, -1
    if after is not None:
        first, last = board.square_of(after.placements[0]), board.square_of(after.placements[-1])
        start_points = judge(board, after, rescores, turn_section).points
        start_squares, start_tiles = _square_order(first, last), _tile_order(after)

    page: list[Action] = []
    for points in sorted(slots_by_points, reverse=True):
        if points > start_points:
            continue
        for slot in slots_by_points[points]:
            if points == start_points and _slot_order(slot) < start_squares:
                continue
            plays = _plays(board, slot, filled[slot][points])
            if points == start_points and _slot_order(slot) == start_squares:
                plays = [play for play in plays if _tile_order(play) > start_tiles]
            page.extend(plays)
            if len(page) >= limit:
                return page[:limit]
    return page


def _slots_by_points(filled: dict[Slot, ByPoints]) -> dict[int, list[Slot]]:
    """For each number of points, the slots with a play that scores it, in order."""
    slots: dict[int, list[Slot]] = {}
    for slot in sorted(filled, key=_slot_order):
        for points in filled[slot]:
            slots.setdefault(points, []).append(slot)
    return slots


def _plays(board: Board, slot: Slot, fillings: list[Filling]) -> list[Play]:
    plays = [
        slot.play(meld, filling.tiles, board) for filling in fillings for meld in filling.melds
    ]
    return sorted(plays, key=_tile_order) if len(plays) > 1 else plays


def _slot_order(slot: Slot) -> int:
    return _square_order(slot.squares[slot.empty[0]], slot.squares[slot.empty[-1]])


def _square_order(first: Square, last: Square) -> int:
    return first * WIDEST * WIDEST + last


def _tile_order(play: Play) -> int:
    """A number with a digit for each tile. A joker comes straight after the card that it stands for."""
    order = 0
    for placement in play.placements:
        order = (order << _BITS_A_TILE) + 2 * placement.card + int(placement.joker)
    return order
