"""Reading a line of tiles with one square and a direction, such as `7H 8H JK=9H g8 across`."""

import re
from typing import Final, NamedTuple

from tablewright.games.cards import JOKER, Card, card_names, parse_card
from tablewright.games.ginny_o.actions import check_tile_count
from tablewright.games.ginny_o.layout import ACROSS, DOWN, Axis
from tablewright.games.refusal import Reason, Refusal, quote

_DIRECTIONS: Final = {
    **dict.fromkeys(["across", "a", "right"], ACROSS),
    **dict.fromkeys(["down", "d"], DOWN),
}
_BACKWARDS: Final = ("up", "left")
_FILLERS: Final = ("at", "on", "from", "@")
_SQUARE: Final = re.compile("[a-z][0-9]+")


class Tile(NamedTuple):
    card: Card
    """What it stands for. `JOKER` if it is a joker and that was left out."""
    is_joker: bool


class TypedLine(NamedTuple):
    tiles: list[Tile]
    square: str
    axis: Axis | None


def is_line(words: list[str]) -> bool:
    """Whether it sets out as one. A square for each tile is the notation's own form."""
    if not words or sum("@" in word for word in words) > 1:
        return False
    first = words[0].lower().partition("@")[0]
    if first in _DIRECTIONS or first.startswith("jk") or _SQUARE.fullmatch(first):
        return True
    try:
        parse_card(first)
    except Refusal:
        return False
    return True


def read_line(words: list[str]) -> TypedLine:
    """The square and the direction may come anywhere. No square's name is also a card's."""
    tiles: list[Tile] = []
    squares, axes = [], set()
    for word in words:
        tile, at, square = word.partition("@")
        if (lower := word.lower()) in _FILLERS:
            continue
        if lower in _BACKWARDS:
            raise unusable("A line goes `across` or `down`. Start at its left or its top.")
        if lower in _DIRECTIONS:
            axes.add(_DIRECTIONS[lower])
        elif _SQUARE.fullmatch(lower.removeprefix("@")):
            squares.append(lower.removeprefix("@"))
        elif at and tiles:
            raise unusable(f"Give the square of the first tile, and not {quote(word)}.")
        else:
            tiles.append(_read_tile(tile))
            squares += [square.lower()] * len(at)
    if not tiles:
        check_tile_count("play", 0)
    if not squares:
        names = card_names([JOKER if tile.is_joker else tile.card for tile in tiles])
        them = "them" if tiles[1:] else "it"
        raise unusable(
            f"To lay {them}, add a square and `across` or `down`. "
            f"To put {them} back, type `exchange {names}`."
        )
    if squares[1:]:
        raise unusable(f"Give only the line's first square, not {' and '.join(squares[:2])}.")
    if len(axes) > 1:
        raise unusable("A line goes `across` or `down`, not both.")
    return TypedLine(tiles, squares[0], axes.pop() if axes else None)


def unusable(message: str) -> Refusal:
    return Refusal(Reason.MALFORMED_ACTION, message)


def _read_tile(word: str) -> Tile:
    joker, equals, name = word.rpartition("=")
    try:
        card = parse_card(name)
        if not equals or (parse_card(joker) == JOKER and card != JOKER):
            return Tile(card, bool(equals) or card == JOKER)
    except Refusal:
        pass
    raise unusable(
        f"Expected a tile such as 7H or JK=9H, a square, `across` or `down`, but found {quote(word)}."
    )
