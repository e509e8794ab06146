"""The rows of `moves`: one for each choice of tiles, and on request each way to lay them.

Four jokers make hundreds of thousands of plays. So they are counted from the rules' fillings, and
only those that are shown are written out.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from tablewright.facade.ginny_o.typed_line import unusable
from tablewright.games.cards import Card, card_names
from tablewright.games.ginny_o.actions import exchanges_from
from tablewright.games.ginny_o.fillings import Filling, fill_slots
from tablewright.games.ginny_o.notation import format_action
from tablewright.games.ginny_o.slots import Slot
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.tiles import first_lacking
from tablewright.wording import counted

Row: TypeAlias = tuple[str, str]
"""What to type, and a note on it."""


class _Spot(NamedTuple):
    """Some tiles on some squares. It is one play for each meld of the filling."""

    points: int
    slot: Slot
    filling: Filling


def overview(table: GinnyOTable) -> Iterator[Row]:
    """The best play of each choice of tiles, best first, and then what else the seat may do."""
    choices = _choices(table)
    yield from _best_of_each(table, list(choices.values()))
    if any(_ways(spots) > 1 for spots in choices.values()):
        tiles = next(tiles for tiles, spots in choices.items() if _ways(spots) > 1)
        yield "", f"`moves {card_names(list(tiles))}` lists each way to lay those tiles"
    if not choices:
        yield "", "you have no play"
    if table.has_played():
        yield "done", ""
    elif table.drew:
        yield "exchange TILES", "any of your tiles, or `all`"
    else:
        yield "pass", ""


def ways_to_lay(table: GinnyOTable, tiles: list[Card]) -> Iterator[Row]:
    """Each play of just these tiles. If there is none, the choices that have them and more."""
    _check_held(table, tiles)
    choices = _choices(table)
    if spots := choices.get(tuple(tiles)):
        for spot in spots:
            yield from ((text, counted(spot.points, "point")) for text in _plays(table, spot))
    else:
        wider = [each for used, each in choices.items() if first_lacking([*used], tiles) is None]
        yield from _best_of_each(table, wider)


def exchanges(table: GinnyOTable, tiles: list[Card]) -> Iterator[Row]:
    """Those that put back at least these tiles."""
    _check_held(table, tiles)
    if table.drew and not table.has_played():
        for exchange in exchanges_from(table.racks[table.seat]):
            if first_lacking(exchange.tiles, tiles) is None:
                yield format_action(exchange), ""


def _check_held(table: GinnyOTable, tiles: list[Card]) -> None:
    if first_lacking(table.racks[table.seat], tiles) is not None:
        raise unusable(f"You do not hold {card_names(tiles)}.")


def _choices(table: GinnyOTable) -> dict[tuple[Card, ...], list[_Spot]]:
    """By the tiles that leave the rack. Both the choices and their spots come best first."""
    rack, rescores = table.racks[table.seat], table.rules.extensions_rescore
    spots = [
        _Spot(points, slot, filling)
        for slot, by_points in fill_slots(table.board, rack, rescores, table.turn_section).items()
        for points, fillings in by_points.items()
        for filling in fillings
    ]
    choices = defaultdict(list)
    for spot in sorted(spots, key=lambda spot: -spot.points):
        choices[tuple(sorted(spot.filling.tiles))].append(spot)
    return choices


def _best_of_each(table: GinnyOTable, choices: list[list[_Spot]]) -> Iterator[Row]:
    for spots in choices:
        note, others = counted(spots[0].points, "point"), _ways(spots) - 1
        text = next(_plays(table, spots[0]))
        yield text, f"{note}; {counted(others, 'more way')}" if others else note


def _ways(spots: list[_Spot]) -> int:
    return sum(len(spot.filling.melds) for spot in spots)


def _plays(table: GinnyOTable, spot: _Spot) -> Iterator[str]:
    for meld in spot.filling.melds:
        yield format_action(spot.slot.play(meld, spot.filling.tiles, table.board))
