"""What tiles, lines and racks are worth."""

from typing import Final

from tablewright.games.cards import ACE, DECK, JOKER, Card, rank_of
from tablewright.games.ginny_o.actions import Placement
from tablewright.games.ginny_o.board import Board
from tablewright.games.ginny_o.layout import Axis, Square
from tablewright.games.ginny_o.melds import RUN, SET, Kind
from tablewright.games.value import Value

SCORED_BEFORE: Final = 0
"""The factor of a tile that already was in a meld along this line."""


def _value(tile: Card, kind: Kind) -> int:
    if tile == JOKER:
        return 0
    if rank_of(tile) == ACE:
        return 15 if kind == SET else 1
    return min(rank_of(tile), 10)


VALUES: Final = [
    [0] + [_value(tile, kind) for tile in (*DECK, JOKER)] for kind in range(max(SET, RUN) + 1)
]
"""`VALUES[kind][tile]` is a tile's plain value in a meld. An empty square has none."""


def _plain_value(tiles: list[Card], kind: Kind) -> int:
    total = 0
    for tile in tiles:
        total += VALUES[kind][tile]
    return total


def rack_value(rack: list[Card]) -> int:
    """What a rack costs at the end, when an ace counts as it does in a set."""
    return _plain_value(rack, SET)


class LineScore(Value):
    """`GinnyOLineScore` explains it. Its lists have an item for each tile of the line."""

    def __init__(
        self,
        kind: Kind,
        placements: list[Placement],
        values: list[int],
        factors: list[int],
        multiplier: int,
        rescored: int,
        points: int,
    ) -> None:
        self.kind = kind
        self.placements = placements
        self.values = values
        self.factors = factors
        self.multiplier = multiplier
        self.rescored = rescored
        self.points = points


class LineScorer:
    """Scores a line once a play has filled its empty squares, with whatever tiles."""

    def __init__(self, board: Board, squares: list[Square], axis: Axis, rescores: bool) -> None:
        self.rescores = rescores
        self._multiplier = 1
        self._factors: list[int] = []
        self._new_factors: list[int] = []
        self._borrowed: list[Card] = []
        self._scored_before: list[Card] = []
        for square in squares:
            if not board.cards[square]:
                factor = board.layout.tile_factors[square]
                self._new_factors.append(factor)
                self._multiplier *= board.layout.meld_factors[square]
            elif board.has_neighbour(square, axis):  # No line has two tiles, so it is in a meld.
                factor = SCORED_BEFORE
                self._scored_before.append(board.tile_at(square))
            else:
                factor = 1
                self._borrowed.append(board.tile_at(square))
            self._factors.append(factor)

    def points(self, kind: Kind, new: list[Card]) -> int:
        """`new` has a tile for each empty square, as it was on the rack."""
        values = VALUES[kind]
        counted = _plain_value(self._borrowed, kind)
        for laid, tile in enumerate(new):
            counted += values[tile] * self._new_factors[laid]
        return counted * self._multiplier + self._rescored(kind)

    def _rescored(self, kind: Kind) -> int:
        return _plain_value(self._scored_before, kind) if self.rescores else 0

    def explain(self, kind: Kind, line: list[Placement], new: list[Placement]) -> LineScore:
        values = [VALUES[kind][placement.tile()] for placement in line]
        points = self.points(kind, [placement.tile() for placement in new])
        return LineScore(
            kind, line, values, self._factors, self._multiplier, self._rescored(kind), points
        )

    def colours(self) -> tuple[int, ...]:
        """Two empty lines with the same colours give any tiles the same points."""
        return (*self._factors, self._multiplier)
