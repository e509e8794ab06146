"""Ginny-O's events. `ginny_o.proto` explains each. Their tiles are ascending."""

from tablewright.games.cards import Card
from tablewright.games.ginny_o.actions import Placement
from tablewright.games.ginny_o.scoring import LineScore
from tablewright.games.table import Event


class FirstChosen(Event):
    def __init__(self, seat: int) -> None:
        self.seat = seat


class RackDrawn(Event):
    def __init__(self, seat: int, tiles: list[Card]) -> None:
        self.seat = seat
        self.tiles = tiles


class Drew(Event):
    def __init__(self, seat: int, tiles: list[Card]) -> None:
        self.seat = seat
        self.tiles = tiles


class Played(Event):
    def __init__(
        self, seat: int, placements: list[Placement], lines: list[LineScore], points: int
    ) -> None:
        self.seat = seat
        self.placements = placements
        self.lines = lines
        self.points = points


class Exchanged(Event):
    def __init__(self, seat: int, tiles: list[Card]) -> None:
        self.seat = seat
        self.tiles = tiles


class Passed(Event):
    def __init__(self, seat: int) -> None:
        self.seat = seat


class EndedTurn(Event):
    """`done` in the message."""

    def __init__(self, seat: int) -> None:
        self.seat = seat


class RackSubtracted(Event):
    def __init__(self, seat: int, tiles: list[Card], points: int) -> None:
        self.seat = seat
        self.tiles = tiles
        self.points = points
