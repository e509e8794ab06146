"""Ginny-O's renderer."""

from collections.abc import Callable
from typing import Final

from rich.text import Text

from tablewright.facade.telling import listed
from tablewright_replay.renderers.ginny_o import terminal
from tablewright_replay.renderers.ginny_o.critic import GinnyOCritic
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene


class GinnyORenderer(Renderer):
    critic = GinnyOCritic()

    def notation(self, scene: Scene) -> list[tuple[str, str]]:
        done = ("done", "end your turn, after one play or more in the same section")
        return [
            ("play 7H@g8 8H@h8 9H@i8", "lay tiles in one line; T is the ten"),
            ("play JK=TH@j8", "lay a joker, and say what it stands for"),
            ("exchange 3C 4S", "put tiles back, if you drew this turn"),
            ("pass", "do nothing, once the box is empty"),
            *[done] * scene.view.ginny_o.rules.several_plays,
        ]

    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        return terminal.draw(scene, pen)

    def is_landmark(self, scene: Scene) -> bool:
        return any(event.ginny_o.HasField("played") for event in scene.events)

    def deed(self, action: str) -> str | None:
        if "@" not in action:
            return "end the turn" if action == "done" else None
        placements = [word.split("@") for word in action.split()[1:]]
        return "play " + listed([f"[{tile}] on {square}" for tile, square in placements])

    def complete(self, typed: str, legal: Callable[[], list[str]]) -> str:
        return f"play {typed}" if "@" in typed.partition(" ")[0] else typed


RENDERER: Final = GinnyORenderer
