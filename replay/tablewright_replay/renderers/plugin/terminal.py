"""A plug-in's table in a terminal: what the game shows, and then the seats."""

from typing import Final

from rich.text import Text

from tablewright.facade.plugins import Row
from tablewright_replay.renderers.pen import Pen, padded
from tablewright_replay.renderers.scene import Scene

_MARGIN: Final = "  "
_WIDEST_LABEL: Final = 24


def draw_picture(lines: list[str], pen: Pen) -> list[Text]:
    return [Text(_MARGIN) + pen.write(line) for line in lines]


def draw_outline(rows: list[Row], pen: Pen) -> list[Text]:
    labels = [Text(_MARGIN * (row.depth + 1), "dim") + pen.write(row.label) for row in rows]
    width = min(_WIDEST_LABEL, max((label.cell_len for label in labels), default=0))
    lines = []
    for label, row in zip(labels, rows, strict=True):
        margin = Text.assemble(padded(label, width), "  ")
        lines += pen.hanging(margin, pen.write(" ".join(row.words))) if row.words else [label]
    return lines


def draw_seats(scene: Scene, pen: Pen) -> list[Text]:
    """Each with its side's score."""
    digits = max(len(str(score)) for score in scene.scores)
    return [
        Text.assemble(
            pen.pointer(seat == scene.turn),
            padded(pen.name(seat, pen.name_width), pen.name_width),
            ("  score ", "dim"),
            (f"{scene.scores[seat % len(scene.scores)]:>{digits}}", "bold"),
            ("  out" * (seat in scene.view.plugin.withdrawn), "dim"),
        )
        for seat in range(pen.players)
    ]
