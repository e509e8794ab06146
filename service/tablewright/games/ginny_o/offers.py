"""The plays in each slot, grouped by their points but not yet written out.

Four jokers give hundreds of thousands of plays, nearly all of which differ only in what the jokers
stand for, or in where a new section starts. Neither is spelled out until a play is asked for.
"""

from typing import Final, TypeAlias

from tablewright.games.cards import JOKER, Card, Cards
from tablewright.games.ginny_o.actions import Placement, Play
from tablewright.games.ginny_o.board import Board, Section
from tablewright.games.ginny_o.layout import Square
from tablewright.games.ginny_o.melds import RUN, SET, Kind, Meld
from tablewright.games.ginny_o.scoring import VALUES, LineToScore
from tablewright.games.ginny_o.slots import Slot, Supply, Survey

Spelling: TypeAlias = int
"""The tiles of a play as one number, with a digit for each from the first square on."""

_DIGIT_BITS: Final = 7


def _spelled(spelling: Spelling, card: Card, joker: bool) -> Spelling:
    return spelling << _DIGIT_BITS | card << 1 | int(joker)


def spelling_of(play: Play) -> Spelling:
    spelling = 0
    for placement in play.placements:
        spelling = _spelled(spelling, placement.card, placement.joker)
    return spelling


class Sketch:
    """The plays that lay the same tiles in the same order. They score alike."""

    def __init__(self, kind: Kind, tiles: list[Card]) -> None:
        self.kind = kind
        self.tiles = tiles
        self.spellings: list[Spelling] = []
        """One for each way to name its jokers."""


class Offer:
    """All the plays on some empty squares."""

    def __init__(self, squares: list[Square], sketches: dict[int, list[Sketch]]) -> None:
        self.squares = squares
        self.sketches = sketches
        """By points."""

    def play(self, spelling: Spelling, width: int) -> Play:
        placements = []
        shift = _DIGIT_BITS * len(self.squares)
        for square in self.squares:
            shift -= _DIGIT_BITS
            digit = spelling >> shift & (1 << _DIGIT_BITS) - 1
            placements.append(
                Placement(square // width, square % width, digit >> 1, digit & 1 == 1)
            )
        return Play(placements)


class _Sketcher:
    """Lays out melds in every way that natural tiles and jokers allow."""

    def __init__(self, supply: Supply, places: list[int]) -> None:
        self._naturals: Cards = supply.naturals
        self._jokers = supply.jokers
        self._places = places
        self._tiles = [JOKER] * len(places)
        self._sketches: dict[int, Sketch] = {}

    def sketch(self, melds: list[Meld]) -> list[Sketch]:
        for meld in melds:
            self._lay(meld, 0, self._jokers, 0, meld.kind)
        return list(self._sketches.values())

    def _lay(self, meld: Meld, laid: int, jokers: int, spelling: Spelling, key: int) -> None:
        if laid == len(self._places):
            sketch = self._sketches.get(key)
            if sketch is None:
                sketch = self._sketches[key] = Sketch(meld.kind, self._tiles.copy())
            sketch.spellings.append(spelling)
            return
        card = meld.cards[self._places[laid]]
        if self._naturals >> card & 1:
            self._tiles[laid] = card
            self._lay(meld, laid + 1, jokers, _spelled(spelling, card, False), key << 6 | card)
        if jokers:
            self._tiles[laid] = JOKER
            self._lay(meld, laid + 1, jokers - 1, _spelled(spelling, card, True), key << 6)


class _Appraiser:
    def __init__(self, board: Board, rack: list[Card], rescores: bool) -> None:
        self._board = board
        self._rescores = rescores
        self._supply = Supply([rack])
        self._survey = Survey(board, self._supply, len(rack))
        self._by_length: dict[int, list[Sketch]] = {}
        self._by_weights: dict[tuple[int, ...], dict[int, list[Sketch]]] = {}

    def offers(self, turn_section: Section) -> list[Offer]:
        return [
            self._touching(slot) if slot.touches else self._new_section(slot)
            for slot in self._survey.slots(turn_section)
        ]

    def _new_section(self, slot: Slot) -> Offer:
        """Slots of one length take the same plays, and with the same colours score them the same."""
        length = len(slot.squares)
        line = LineToScore(self._board, slot.squares, slot.axis, self._rescores)
        weights = [line.weight(place) for place in range(length)]
        key = tuple(weights)
        by_points = self._by_weights.get(key)
        if by_points is None:
            if length not in self._by_length:
                sketcher = _Sketcher(self._supply, list(range(length)))
                self._by_length[length] = sketcher.sketch(slot.melds)
            by_points = self._by_weights[key] = {}
            for sketch in self._by_length[length]:
                _file(by_points, _weighed(sketch, weights), sketch)
        return Offer(slot.squares, by_points)

    def _touching(self, slot: Slot) -> Offer:
        board = self._board
        line = LineToScore(board, slot.squares, slot.axis, self._rescores)
        places = [place for place, square in enumerate(slot.squares) if not board.cards[square]]
        squares = [slot.squares[place] for place in places]
        weights = [line.weight(place) for place in places]
        old_in_set = self._old_points(line, slot.squares, SET)
        old_in_run = self._old_points(line, slot.squares, RUN)
        sketches = _Sketcher(self._supply, places).sketch(slot.melds)
        points = [
            _weighed(sketch, weights) + (old_in_set if sketch.kind == SET else old_in_run)
            for sketch in sketches
        ]
        for laid, square in enumerate(squares):
            crossing = self._survey.crossing(square, slot.axis)
            if crossing is not None:
                across = LineToScore(board, crossing.squares, 1 - slot.axis, self._rescores)
                old = self._old_points(across, crossing.squares, crossing.kind)
                weight = across.weight(crossing.squares.index(square))
                for index, sketch in enumerate(sketches):
                    points[index] += old + weight * VALUES[crossing.kind][sketch.tiles[laid]]
        by_points: dict[int, list[Sketch]] = {}
        for index, sketch in enumerate(sketches):
            _file(by_points, points[index], sketch)
        return Offer(squares, by_points)

    def _old_points(self, line: LineToScore, squares: list[Square], kind: Kind) -> int:
        points = 0
        for place, square in enumerate(squares):
            if self._board.cards[square]:
                points += line.weight(place) * VALUES[kind][self._board.tile_at(square)]
        return points


def _weighed(sketch: Sketch, weights: list[int]) -> int:
    values = VALUES[sketch.kind]
    points = 0
    for laid, tile in enumerate(sketch.tiles):
        points += weights[laid] * values[tile]
    return points


def _file(by_points: dict[int, list[Sketch]], points: int, sketch: Sketch) -> None:
    sketches = by_points.get(points)
    if sketches is None:
        by_points[points] = [sketch]
    else:
        sketches.append(sketch)


def offers_for(
    board: Board, rack: list[Card], rescores: bool, turn_section: Section
) -> list[Offer]:
    """Each legal play from the rack is in exactly one."""
    return _Appraiser(board, rack, rescores).offers(turn_section)
