"""The renderer of every plug-in."""

from collections.abc import Callable
from typing import Any, Final

from google.protobuf.message import Message
from rich.text import Text

from tablewright.facade.plugins import CARD, PluginTeller, start_of_hand
from tablewright.facade.rules import plain_suits
from tablewright_client._plugin_data import tidied
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.plugin import terminal
from tablewright_replay.renderers.plugin.critic import PluginCritic
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene


class PluginRenderer(Renderer):
    teller: PluginTeller
    page_scripts = ("room",)

    def __init__(self, teller: PluginTeller) -> None:
        super().__init__(teller)
        if self.ruleset.advisor.can_sample():
            self.critic = PluginCritic(teller)

    def notation(self, scene: Scene) -> list[tuple[str, str]]:
        verbs = ", ".join(self.ruleset.notation.action_verbs)
        return [(verbs, "start a move; `moves` shows what may follow")]

    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        if (lines := self.teller.lines(scene)) is None:
            table = terminal.draw_outline(self.teller.rows(scene), pen)
        else:
            table = terminal.draw_picture(lines, pen)
        return [*table, *[Text()] * bool(table), *terminal.draw_seats(scene, pen)]

    def is_landmark(self, scene: Scene) -> bool:
        return scene.view_before is None or start_of_hand(scene) is not None

    def complete(self, typed: str, legal: Callable[[], list[str]]) -> str:
        """The verb may be left out, if only one that takes words is legal."""
        first = typed.split()[0].lower()
        if first in (*self.ruleset.notation.action_verbs, "resign"):
            return typed
        actions = [text.lower().split() for text in legal() if " " in text]
        verbs = {verb for verb, *_ in actions}
        is_card = self.teller.has_cards and CARD.match(plain_suits(first).replace("10", "T"))
        is_word = is_card or any(first in words for _, *words in actions)
        return f"{verbs.pop()} {typed}" if len(verbs) == 1 and is_word else typed

    def as_json(self, message: Message, **options: Any) -> dict[str, Any]:
        document = super().as_json(message, **options)
        if "plugin" in document:
            document["plugin"] = tidied(document["plugin"])
        return document


RENDERER: Final = PluginRenderer
