"""Stepping back and forth through a game by key."""

from bisect import bisect_left
from contextlib import suppress
from typing import Final

from rich.console import Console
from rich.control import Control
from rich.text import Text

from tablewright.facade.commands import safe
from tablewright.facade.rules import Viewer
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.viewing.keyboard import IDLE, keyboard
from tablewright_replay.viewing.recording import Recording
from tablewright_replay.viewing.transcript import prologue_lines, still, stop_lines

_HELP: Final = "q quit  ← → move  [ ] score  s seat  g G ends  12 Enter go to"
_QUIT: Final = ("q", "\x04")


class Stepper:
    def __init__(
        self, recording: Recording, viewer: Viewer, console: Console, move: int | None
    ) -> None:
        """With no `move`, it opens on the audit's finding, or else on the first deal."""
        self._recording = recording
        self._console = console
        self._pen = Pen(console, recording.names)
        self._viewer = viewer
        self._scenes = list(recording.scenes(viewer))
        self._scoring = [
            frame
            for frame, scene in enumerate(self._scenes)
            if any(line.points is not None for line in recording.story(scene))
        ]
        opens_on_finding = move is None and recording.verdict.finding is not None
        self._frame = len(self._scenes) - 1 if opens_on_finding else self._frame_of(move or 0)
        self._typed = ""
        self._scroll = 0

    def run(self) -> Viewer:
        """Return the view in which the user left."""
        with suppress(KeyboardInterrupt), keyboard() as keys, self._console.screen():
            size = self._draw()
            for key in keys:
                if key in _QUIT:
                    break
                if key != IDLE:
                    self._press(key)
                if key != IDLE or size != self._console.size:
                    size = self._draw()
        return self._viewer

    def _frame_of(self, move: int) -> int:
        """A move that ends a hand opens at its result, not at the next deal."""
        move = min(move, self._recording.last_move)
        return bisect_left(self._scenes, move, key=lambda scene: scene.move)

    def _press(self, key: str) -> None:
        frame, last = self._frame, len(self._scenes) - 1
        typed, scroll = self._typed, self._scroll
        self._typed, self._scroll = "", 0
        match key:
            case "\n" | "\r" if typed:
                frame = self._frame_of(int(typed))
            case "right" | "l" | " " | "\n" | "\r":
                frame += 1
            case "left" | "h":
                frame -= 1
            case "home" | "g":
                frame = 0
            case "end" | "G":
                frame = last
            case "[":
                frame = max((each for each in self._scoring if each < frame), default=0)
            case "]":
                frame = min((each for each in self._scoring if each > frame), default=last)
            case "up" | "k":
                self._scroll = scroll - 1
            case "down" | "j":
                self._scroll = scroll + 1
            case "s":
                self._change_seat()
            case "\x7f" | "\b":
                self._typed = typed[:-1]
            case _ if key.isdecimal():
                self._typed = (typed + key)[:9]
        self._frame = max(0, min(last, frame))

    def _change_seat(self) -> None:
        viewers = self._recording.viewers
        now = viewers.index(self._viewer)
        self._viewer = viewers[(now + 1) % len(viewers)]
        self._scenes = list(self._recording.scenes(self._viewer))

    def _draw(self) -> tuple[int, int]:
        """Return the size of the terminal that it was drawn for."""
        size = width, height = self._console.size
        lines = still(self._recording, self._scenes[self._frame], self._pen)
        if not self._frame:
            lines += prologue_lines(self._recording, self._viewer, self._pen)
        if self._frame == len(self._scenes) - 1:
            # Above the table, so that a short terminal shows it without scrolling.
            lines[1:1] = stop_lines(self._recording, self._viewer, self._pen)
        room = max(1, height - 1)
        self._scroll = max(0, min(self._scroll, len(lines) - room))
        shown = (lines + [Text()] * room)[self._scroll : self._scroll + room]
        shown.append(self._footer(scrolls=len(lines) > room))
        screen = Text("\n").join(_fitted(line, width) for line in shown)
        self._console.print(Control.home(), screen, sep="", end="", soft_wrap=True)
        return size

    def _footer(self, scrolls: bool) -> Text:
        if self._typed:
            return Text(f"Go to move {self._typed}", "reverse")
        title = Text(safe(self._recording.title_of(self._viewer)), "reverse")
        keys = _HELP.replace("g G ends", "↑ ↓ more") if scrolls else _HELP
        return Text.assemble(title, self._pen.symbols(f"  {keys}", "dim"))


def _fitted(line: Text, width: int) -> Text:
    fitted = Text.assemble(line)
    fitted.truncate(width, overflow="crop", pad=True)
    return fitted
