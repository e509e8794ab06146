"""Ginny-O's actions. Each keeps its tiles in one order, however they were given."""

import re
from typing import Final

from tablewright.games.cards import JOKER, Card
from tablewright.games.ginny_o.layout import WIDEST, square_name
from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.ginny_o.tiles import MOST_TILES
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.table import Action
from tablewright.games.value import Value

SQUARE_NAMES: Final = [
    [square_name(row, column) for column in range(WIDEST)] for row in range(WIDEST)
]
_SQUARES: Final = {
    SQUARE_NAMES[row][column]: (row, column) for row in range(WIDEST) for column in range(WIDEST)
}
_LIKE_A_SQUARE: Final = re.compile(r"[a-z](0|[1-9][0-9]*)")


class Placement(Value):
    """A tile on a square. Rows and columns count from 0. A joker has the card that it stands for."""

    def __init__(self, row: int, column: int, card: Card, joker: bool) -> None:
        self.row = row
        self.column = column
        self.card = card
        self.joker = joker

    def tile(self) -> Card:
        """As it was on the rack."""
        return JOKER if self.joker else self.card

    def square_name(self) -> str:
        return SQUARE_NAMES[self.row][self.column]


class Play(Action):
    def __init__(self, placements: list[Placement]) -> None:
        self.placements = placements
        """From the left or the top."""

    def tiles(self) -> list[Card]:
        """What it takes from the rack, ascending."""
        tiles = [placement.tile() for placement in self.placements]
        tiles.sort()
        return tiles


class Exchange(Action):
    def __init__(self, tiles: list[Card]) -> None:
        self.tiles = tiles
        """Ascending."""


class Pass(Action):
    pass


class Done(Action):
    """Ends a turn under `several_plays`."""


PASS: Final[Action] = Pass()
DONE: Final[Action] = Done()


_PLACEMENTS: Final[list[Placement | None]] = [None] * (WIDEST * WIDEST * JOKER * 2)


def _number_of(row: int, column: int, card: Card, joker: bool) -> int:
    """Placements are numbered by row, column and card. A joker comes straight after its card."""
    return ((row * WIDEST + column) * JOKER + card) * 2 + int(joker)


def placement_of(row: int, column: int, card: Card, joker: bool) -> Placement:
    """Each is made only once, since a long listing would spend most of its time making them."""
    number = _number_of(row, column, card, joker)
    placement = _PLACEMENTS[number]
    if placement is None:
        placement = _PLACEMENTS[number] = Placement(row, column, card, joker)
    return placement


def find_square(name: str) -> tuple[int, int] | None:
    """The row and the column of a square of the widest board."""
    return _SQUARES.get(name.lower()) if name.isascii() else None


def placement_at(square: str, card: Card, joker: bool) -> Placement:
    if not 1 <= card < JOKER:
        raise Refusal(
            Reason.MALFORMED_ACTION,
            f"The joker on {quote(square)} must name the card that it stands for, as in JK=9H@i8."
            if joker or card == JOKER
            else f"The tile on {quote(square)} needs a rank and a suit.",
        )
    found = find_square(square)
    if found is not None:
        return placement_of(found[0], found[1], card, joker)
    if square.isascii() and _LIKE_A_SQUARE.fullmatch(square.lower()):
        raise Refusal(GinnyOReason.OFF_THE_BOARD, f"The board has no square {quote(square)}.")
    raise Refusal(
        Reason.MALFORMED_ACTION,
        f"{quote(square)} is no square. Expected a column's letter and a row's number, as in h8.",
    )


def check_tile_count(verb: str, count: int) -> None:
    if not 1 <= count <= MOST_TILES:
        raise Refusal(
            Reason.MALFORMED_ACTION, f"Expected 1 to {MOST_TILES} tiles to {verb}, not {count}."
        )


def _reading_order(placement: Placement) -> int:
    return _number_of(placement.row, placement.column, placement.card, placement.joker)


def play_of(placements: list[Placement]) -> Play:
    return Play(sorted(placements, key=_reading_order))


def exchanges_from(rack: list[Card]) -> list[Exchange]:
    """Every choice of tiles once: the fewest first, and then by their card numbers."""
    exchanges = []
    choices: list[list[Card]] = [[]]
    next_places = [0]
    done = 0
    while done < len(choices):
        chosen, start = choices[done], next_places[done]
        for place in range(start, len(rack)):
            if place == start or rack[place] != rack[place - 1]:
                tiles = chosen.copy()
                tiles.append(rack[place])
                choices.append(tiles)
                next_places.append(place + 1)
                exchanges.append(Exchange(tiles))
        done += 1
    return exchanges
