"""A Ginny-O table in a terminal: the board, with the racks beside it if they fit."""

from itertools import zip_longest
from string import ascii_lowercase
from typing import Final

from rich.text import Text

from tablewright.facade.commands import counted
from tablewright.facade.ginny_o import (
    BLUE,
    CENTRE,
    GREEN,
    PLAIN,
    RED,
    YELLOW,
    just_laid,
    rack_of,
    section_in_play,
)
from tablewright.facade.telling import player
from tablewright_replay.renderers.pen import Pen, padded
from tablewright_replay.renderers.scene import Scene

# Each square has its colour's initial as well as the colour.
_SQUARES: Final = {
    PLAIN: (" · ", "dim"),
    YELLOW: (" y ", "color(16) on color(221)"),
    GREEN: (" g ", "color(16) on color(114)"),
    RED: (" r ", "color(231) on color(160)"),
    BLUE: (" b ", "color(231) on color(26)"),
    CENTRE: (" ★ ", "color(231) on color(160)"),
}
_LEGEND: Final = {YELLOW: "tile ×2", GREEN: "tile ×3", RED: "meld ×2", BLUE: "meld ×3"}
_RACK_WIDTH: Final = 28


def draw(scene: Scene, pen: Pen) -> list[Text]:
    table = _board_and_racks(scene, pen)
    if scene.turn is not None and (square := section_in_play(scene)):
        choice = f"{player(scene.turn)} may play again in the section at {square}, or say `done`."
        table += pen.hanging(Text("  "), pen.write(choice))
    return table


def _board_and_racks(scene: Scene, pen: Pen) -> list[Text]:
    board, racks = _board(scene, pen), _racks(scene, pen)
    width = board[0].cell_len + 3
    if width + _RACK_WIDTH > pen.width:
        return [*board, _legend(pen), *racks]
    beside = zip_longest(board, racks, fillvalue=Text())
    return [*(padded(row, width) + rack if rack else row for row, rack in beside), _legend(pen)]


def _board(scene: Scene, pen: Pen) -> list[Text]:
    view, laid = scene.view.ginny_o, just_laid(scene)
    width = len(view.rules.board[0])
    lines = [Text.assemble("  ", *((f"{letter:^3}", "dim") for letter in ascii_lowercase[:width]))]
    for row, marks in enumerate(view.rules.board):
        line = Text.assemble((f"{row + 1:>2}", "dim"))
        for square, mark in enumerate(marks, row * width):
            if card := view.board.squares[square]:
                sign = "*" if square in view.board.jokers else "+" if square in laid else " "
                line.append_text(pen.face(card, sign, fresh=square in laid))
            else:
                line.append_text(pen.symbols(*_SQUARES[mark]))
        lines.append(line)
    return lines


def _racks(scene: Scene, pen: Pen) -> list[Text]:
    lines = [Text()]
    for seat, score in enumerate(scene.scores):
        name = padded(pen.name(seat, 16), 17)
        rack = Text(" ").join(pen.face(tile) for tile in rack_of(scene, seat))
        lines += [
            Text.assemble(pen.pointer(seat == scene.turn), name, (f"{score:>6}", "bold")),
            Text.assemble("  ", rack or ("no tiles", "dim")),
            Text(),
        ]
    return [*lines, Text(f"  {counted(scene.view.ginny_o.box_size, 'tile')} in the box", "dim")]


def _legend(pen: Pen) -> Text:
    legend = Text("  ")
    for mark, meaning in _LEGEND.items():
        legend += pen.symbols(*_SQUARES[mark]) + pen.symbols(f" {meaning} ", "dim")
    return legend + pen.symbols(" + just laid  * joker", "dim")
