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


class LineToScore:
    """How a line will be scored once a play has filled its empty squares, with whatever tiles."""

    def __init__(self, board: Board, squares: list[Square], axis: Axis, rescores: bool) -> None:
        self.rescores = rescores
        self.factors: list[int] = []
        self.multiplier = 1
        for square in squares:
            if not board.cards[square]:
                self.factors.append(board.layout.tile_factors[square])
                self.multiplier *= board.layout.meld_factors[square]
            else:
                # No line has two tiles, so an old tile with a neighbour is in an old meld.
                self.factors.append(SCORED_BEFORE if board.has_neighbour(square, axis) else 1)

    def weight(self, place: int) -> int:
        """How many points the line gets for each point of plain value at this place."""
        factor = self.factors[place]
        return int(self.rescores) if factor == SCORED_BEFORE else factor * self.multiplier

    def score(self, kind: Kind, placements: list[Placement]) -> LineScore:
        values = [VALUES[kind][placement.tile()] for placement in placements]
        points = rescored = 0
        for place, value in enumerate(values):
            points += value * self.weight(place)
            if self.factors[place] == SCORED_BEFORE:
                rescored += value * self.weight(place)
        return LineScore(kind, placements, values, self.factors, self.multiplier, rescored, points)
