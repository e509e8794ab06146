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


def rack_value(rack: list[Card]) -> int:
    """What a rack costs at the end, when an ace counts as it does in a set."""
    return sum([VALUES[SET][tile] for tile in rack])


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
    """Scores a line of the board as it will be once a play has filled its empty squares."""

    def __init__(self, board: Board, squares: list[Square], axis: Axis, rescores: bool) -> None:
        self._board = board
        self._squares = squares
        self.rescores = rescores
        self._factors: list[int] = []
        self._multiplier = 1
        for square in squares:
            if not board.cards[square]:
                self._factors.append(board.layout.tile_factors[square])
                self._multiplier *= board.layout.meld_factors[square]
            else:
                # No line has two tiles, so an old tile with a neighbour is in an old meld.
                self._factors.append(SCORED_BEFORE if board.has_neighbour(square, axis) else 1)

    def points(self, kind: Kind, new: list[Card]) -> int:
        """`new` has a tile for each empty square, as it was on the rack."""
        board, values = self._board, VALUES[kind]
        counted = laid = 0
        for place, square in enumerate(self._squares):
            if board.cards[square]:
                tile = board.tile_at(square)
            else:
                tile = new[laid]
                laid += 1
            counted += values[tile] * self._factors[place]
        return counted * self._multiplier + self._rescored(kind)

    def _rescored(self, kind: Kind) -> int:
        """Under `extensions_rescore`, the plain value of the tiles that were scored before."""
        total = 0
        if self.rescores:
            for place, square in enumerate(self._squares):
                if self._factors[place] == SCORED_BEFORE:
                    total += VALUES[kind][self._board.tile_at(square)]
        return total

    def explain(self, kind: Kind, line: list[Placement], new: list[Placement]) -> LineScore:
        values = [VALUES[kind][placement.tile()] for placement in line]
        points = self.points(kind, [placement.tile() for placement in new])
        return LineScore(
            kind, line, values, self._factors, self._multiplier, self._rescored(kind), points
        )

    def colours(self) -> tuple[int, ...]:
        """Two empty lines with the same colours give any tiles the same points."""
        return (*self._factors, self._multiplier)
