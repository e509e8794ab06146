"""The tiles on the board, and the lines and sections that they form."""

from typing import Final, TypeAlias

from mypy_extensions import i64

from tablewright.games.cards import JOKER, Card
from tablewright.games.ginny_o.actions import Placement, placement_of
from tablewright.games.ginny_o.layout import ACROSS, DOWN, Axis, Layout, Square

Section: TypeAlias = i64
"""A number that all the tiles of one section share."""

EMPTY: Final = 0
NO_SECTION: Final = 0


class Board:
    """Its bytes by square end with an item for `OFF`, which is always empty.

    Its parts are replaced, never changed, so copies share them.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.cards = layout.blank
        """By square. A joker is the card that it stands for."""
        self.sections = layout.blank
        """By square."""
        self.covered: list[Square] = []
        """The squares that hold a tile, in no fixed order."""
        self.jokers: list[Square] = []
        """The squares that hold a joker, ascending."""

    def copy(self) -> "Board":
        twin = Board(self.layout)
        twin.cards, twin.sections = self.cards, self.sections
        twin.covered, twin.jokers = self.covered, self.jokers
        return twin

    def square_of(self, placement: Placement) -> Square:
        return placement.row * self.layout.width + placement.column

    def holds_joker(self, square: Square) -> bool:
        for joker in self.jokers:  # noqa: SIM110 (compiled, a loop is the faster)
            if joker == square:
                return True
        return False

    def tile_at(self, square: Square) -> Card:
        """As it was on the rack."""
        return JOKER if self.holds_joker(square) else self.cards[square]

    def placement_at(self, square: Square) -> Placement:
        width = self.layout.width
        return placement_of(
            square // width, square % width, self.cards[square], self.holds_joker(square)
        )

    def has_neighbour(self, square: Square, axis: Axis) -> bool:
        return (
            self.cards[self.layout.before[axis][square]] != EMPTY
            or self.cards[self.layout.after[axis][square]] != EMPTY
        )

    def borders_another(self, section: Section, square: Square, axis: Axis) -> bool:
        """Whether a neighbour of the square along an axis is in some other section."""
        before = self.sections[self.layout.before[axis][square]]
        after = self.sections[self.layout.after[axis][square]]
        return before not in (NO_SECTION, section) or after not in (NO_SECTION, section)

    def is_clear(self, square: Square) -> bool:
        """Whether a tile laid here would touch no other."""
        return not (
            self.cards[square]
            or self.has_neighbour(square, ACROSS)
            or self.has_neighbour(square, DOWN)
        )

    def length_through(self, square: Square, axis: Axis) -> int:
        """Of the line that a tile on this square would be in."""
        before, after = self.layout.before[axis], self.layout.after[axis]
        return self._tiles_from(square, before) + 1 + self._tiles_from(square, after)

    def _tiles_from(self, square: Square, onward: list[Square]) -> int:
        tiles = 0
        square = onward[square]
        while self.cards[square]:
            tiles += 1
            square = onward[square]
        return tiles

    def line_through(self, first: Square, last: Square, axis: Axis) -> list[Square]:
        """The squares from `first` to `last`, and on to both ends of the tiles that adjoin them."""
        before, after = self.layout.before[axis], self.layout.after[axis]
        square = first
        while self.cards[before[square]]:
            square = before[square]
        squares = [square]
        while square < last or self.cards[after[square]]:
            square = after[square]
            squares.append(square)
        return squares

    def next_section(self) -> Section:
        """A number that no section has. It fits in a byte, since a game has at most 108 tiles."""
        return len(self.covered) + 1

    def squares_in(self, section: Section) -> list[Square]:
        return [square for square in self.covered if self.sections[square] == section]

    def name_of(self, section: Section) -> str:
        """The name of its first square, by row and then by column."""
        return self.layout.name(self.sections.index(section))

    def lay(self, placements: list[Placement], section: Section) -> None:
        """Lay a legal play, as a part of the section that it touches or begins."""
        cards, sections = bytearray(self.cards), bytearray(self.sections)
        covered = self.covered.copy()
        for placement in placements:
            square = self.square_of(placement)
            cards[square] = placement.card
            sections[square] = section
            covered.append(square)
            if placement.joker:
                self.jokers = sorted([*self.jokers, square])
        self.cards, self.sections, self.covered = bytes(cards), bytes(sections), covered
