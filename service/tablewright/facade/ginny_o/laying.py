"""The play that a typed line stands for.

The direction and a joker's card may be left out, but only if the rules leave a single choice.
"""

from typing import Final

from tablewright.facade.ginny_o.typed_line import Tile, TypedLine, unusable
from tablewright.games.cards import JOKER, card_name
from tablewright.games.ginny_o import actions
from tablewright.games.ginny_o.board import Board
from tablewright.games.ginny_o.layout import ACROSS, AXES, DOWN, OFF, Axis, Square
from tablewright.games.ginny_o.melds import LONGEST, MELDS
from tablewright.games.ginny_o.notation import format_action
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.refusal import Refusal, quote
from tablewright.wording import either

_DIRECTIONS: Final = {ACROSS: "across", DOWN: "down"}
_NAMINGS_SHOWN: Final = 4


def play_along(table: GinnyOTable, line: TypedLine) -> actions.Play:
    """A legal play, or else a Refusal that says why there is none, or what is still to be said."""
    start = _square(table.board, line.square)
    legal: dict[str, tuple[Axis, actions.Play]] = {}
    reasons: dict[Axis, str] = {}
    for axis in AXES if line.axis is None else [line.axis]:
        try:
            for play in _legal_plays(table, _spread(table.board, line.tiles, start, axis)):
                legal.setdefault(format_action(play), (axis, play))
        except Refusal as refusal:
            reasons[axis] = refusal.message
    if len(set(reasons.values())) > 1 and not legal:
        raise unusable(f"Across: {reasons[ACROSS]} Down: {reasons[DOWN]}")
    if not legal:
        raise unusable(reasons.popitem()[1])
    if len({axis for axis, _ in legal.values()}) > 1:
        raise unusable(f"That fits both ways from {line.square}. Add `across` or `down`.")
    plays = [play for _, play in legal.values()]
    if plays[1:]:
        raise unusable(_ask_for_names(plays))
    return plays[0]


def _square(board: Board, name: str) -> Square:
    layout, found = board.layout, actions.find_square(name)
    if found is None or found[0] >= layout.height or found[1] >= layout.width:
        last = layout.name(layout.size - 1)
        raise unusable(f"The board has no square {quote(name)}: it runs from a1 to {last}.")
    return found[0] * layout.width + found[1]


def _spread(board: Board, tiles: list[Tile], start: Square, axis: Axis) -> dict[Square, Tile]:
    """Each tile goes on the next empty square.

    A tile that is typed where the same card lies is that one, since no meld has a card twice.
    """
    new: dict[Square, Tile] = {}
    square, onward = start, board.layout.after[axis]
    for place, tile in enumerate(tiles):
        while board.cards[square] and board.cards[square] != tile.card:
            square = onward[square]
        if square == OFF:
            left = " ".join(card_name(JOKER if t.is_joker else t.card) for t in tiles[place:])
            raise unusable(
                f"Going {_DIRECTIONS[axis]} from {board.layout.name(start)}, "
                f"the line runs off the board, with no square for {left}."
            )
        if not board.cards[square]:
            new[square] = tile
        square = onward[square]
    if not new:
        raise unusable("That is on the board already.")
    actions.check_tile_count("play", len(new))
    return new


def _legal_plays(table: GinnyOTable, new: dict[Square, Tile]) -> list[actions.Play]:
    """One or more. With none, it raises the refusal of the first that was tried."""
    width = table.board.layout.width
    plays, refusals = [], []
    for cards in _namings(table.board, new):
        play = actions.play_of(
            [actions.placement_of(*divmod(at, width), cards[at], new[at].is_joker) for at in new]
        )
        try:
            table.copy().apply(play, [])
            plays.append(play)
        except Refusal as refusal:
            refusals.append(refusal)
    if not plays:
        raise refusals[0]
    return plays


def _namings(board: Board, new: dict[Square, Tile]) -> list[dict[Square, int]]:
    """The new cards by square, in each way that the unnamed jokers can make their line a meld."""
    named = {square: tile.card for square, tile in new.items() if tile.card != JOKER}
    if len(named) == len(new):
        return [named]
    first, last = min(new), max(new)
    is_one_row = first // board.layout.width == last // board.layout.width
    namings = []
    for axis in AXES if first == last else [ACROSS if is_one_row else DOWN]:
        squares = board.line_through(first, last, axis)
        known = [board.cards[square] or named.get(square) for square in squares]
        namings += [
            dict(zip(squares, meld.cards, strict=True))
            for meld in (MELDS[len(squares)] if len(squares) <= LONGEST else [])
            if all(card in (None, own) for card, own in zip(known, meld.cards, strict=True))
        ]
    if not namings:
        raise unusable("That line is no set or run, whatever a joker stands for.")
    return namings


def _ask_for_names(plays: list[actions.Play]) -> str:
    namings = [
        " ".join(f"JK={card_name(each.card)}" for each in play.placements if each.joker)
        for play in plays
    ]
    shown = [f"`{naming}`" for naming in namings[:_NAMINGS_SHOWN]]
    such_as = ", as in" if namings[_NAMINGS_SHOWN:] else ":"
    return f"Say what each joker stands for{such_as} {either(shown)}."
