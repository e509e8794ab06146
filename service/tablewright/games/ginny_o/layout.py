"""The squares of a board and their colours. A square is its index: row * width + column."""

from functools import lru_cache
from typing import Final, TypeAlias

from mypy_extensions import i64

from tablewright.games.refusal import Reason, Refusal, quote

Square: TypeAlias = i64
Axis: TypeAlias = i64

ACROSS: Final = 0
DOWN: Final = 1
AXES: Final = [ACROSS, DOWN]
OFF: Final = -1
"""The neighbour of an edge. A list by square has one item more for it, at its end."""

NARROWEST: Final = 7
WIDEST: Final = 26

PLAIN: Final = "."
YELLOW: Final = "Y"
GREEN: Final = "G"
RED: Final = "R"
BLUE: Final = "B"
CENTRE: Final = "*"

_MARKS: Final = (PLAIN, YELLOW, GREEN, RED, BLUE, CENTRE)
_TILE_FACTORS: Final = {YELLOW: 2, GREEN: 3}
_MELD_FACTORS: Final = {RED: 2, BLUE: 3}


def other_axis(axis: Axis) -> Axis:
    return ACROSS + DOWN - axis


def square_name(row: int, column: int) -> str:
    """
    >>> square_name(7, 7)
    'h8'
    """
    return f"{chr(ord('a') + column)}{row + 1}"


class Layout:
    """It never changes once made."""

    def __init__(self, rows: list[str]) -> None:
        marks = "".join(rows)
        width, size = len(rows[0]), len(marks)
        self.rows = rows
        self.width = width
        self.height = len(rows)
        self.size = size
        self.centre: Square = marks.index(CENTRE)
        self.reds: list[Square] = [square for square in range(size) if marks[square] == RED]
        self.is_red = [mark in (RED, CENTRE) for mark in marks]
        self.tile_factors = [_TILE_FACTORS.get(mark, 1) for mark in marks]
        self.meld_factors = [_MELD_FACTORS.get(mark, 1) for mark in marks]
        self.before: list[list[Square]] = [
            [square - 1 if square % width else OFF for square in range(size)] + [OFF],
            [square - width if square >= width else OFF for square in range(size)] + [OFF],
        ]
        """By axis and square: the neighbour to the left, or above."""
        self.after: list[list[Square]] = [
            [square + 1 if (square + 1) % width else OFF for square in range(size)] + [OFF],
            [square + width if square + width < size else OFF for square in range(size)] + [OFF],
        ]
        self.directions = self.before + self.after
        self.blank = bytes(size + 1)
        """A zero for each square, and one for `OFF`."""

    def name(self, square: Square) -> str:
        return square_name(square // self.width, square % self.width)


def parse_layout(text: str) -> Layout:
    """Rows are divided by `/` or by line breaks. Spaces and letter case do not matter."""
    rows = ["".join(row.split()).upper() for row in text.replace("/", "\n").splitlines()]
    rows = [row for row in rows if row]
    if not NARROWEST <= len(rows) <= WIDEST:
        raise _bad_board(f"{NARROWEST} to {WIDEST} rows, not {len(rows)}")
    width = len(rows[0])
    if not NARROWEST <= width <= WIDEST:
        raise _bad_board(f"{NARROWEST} to {WIDEST} squares in a row, not {width}")
    for place, row in enumerate(rows):
        if len(row) != width:
            raise _bad_board(f"{width} squares in every row, but row {place + 1} has {len(row)}")
    return _layout_of(tuple(rows))


@lru_cache(maxsize=64)
def _layout_of(rows: tuple[str, ...]) -> Layout:
    marks = "".join(rows)
    for mark in marks:
        if mark not in _MARKS:
            raise _bad_board(f"only the marks {' '.join(_MARKS)} and not {quote(mark)}")
    if marks.count(CENTRE) != 1:
        raise _bad_board(f"exactly one centre ({CENTRE}), not {marks.count(CENTRE)}")
    return Layout(list(rows))


def _bad_board(what: str) -> Refusal:
    return Refusal(Reason.BAD_TABLE_RULE, f"The board must have {what}.")


DEFAULT_LAYOUT: Final = parse_layout(
    """
    B . . . B . . . . . B . . . B
    . . . Y . . . R . . . Y . . .
    . . R . . G . . . G . . R . .
    . Y . . . . . . . . . . . Y .
    B . . . G . . Y . . G . . . B
    . . G . . . Y . Y . . . G . .
    . . . . . Y . . . Y . . . . .
    . R . . Y . . * . . Y . . R .
    . . . . . Y . . . Y . . . . .
    . . G . . . Y . Y . . . G . .
    B . . . G . . Y . . G . . . B
    . Y . . . . . . . . . . . Y .
    . . R . . G . . . G . . R . .
    . . . Y . . . R . . . Y . . .
    B . . . B . . . . . B . . . B
    """
)
