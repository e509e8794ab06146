"""Where the tiles of a Ginny-O scene lie, as both the terminal and the page lay them out."""

from collections.abc import Iterable

from tablewright.games.ginny_o.layout import square_name
from tablewright.games.telling.scene import FACE_DOWN, Scene
from tablewright.v1.ginny_o_pb2 import GinnyOPlacement


def rack_of(scene: Scene, seat: int) -> list[int]:
    view = scene.view.ginny_o
    if view.revealed_racks:
        return list(view.revealed_racks[seat].cards)
    return list(view.rack) if seat == scene.seat else [FACE_DOWN] * view.rack_sizes[seat]


def section_in_play(scene: Scene) -> str | None:
    """A square of the section in which the seat to move may play again."""
    return None if scene.turn is None else scene.view.ginny_o.turn_section or None


def just_laid(scene: Scene) -> list[int]:
    """The squares that this move covered."""
    return _squares(
        scene, (each for event in scene.events for each in event.ginny_o.played.placements)
    )


def just_scored(scene: Scene) -> list[list[int]]:
    """The squares of each line that this move scored."""
    return [
        _squares(scene, (tile.placement for tile in line.tiles))
        for event in scene.events
        for line in event.ginny_o.played.lines
    ]


def _squares(scene: Scene, placements: Iterable[GinnyOPlacement]) -> list[int]:
    view, names = scene.view.ginny_o, {placement.square for placement in placements}
    width = len(view.rules.board[0])
    return [
        square
        for square, card in enumerate(view.board.squares if names else [])
        if card and square_name(*divmod(square, width)) in names
    ]
