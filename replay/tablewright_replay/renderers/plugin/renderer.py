"""The renderer of every plug-in."""

from collections.abc import Callable
from typing import Any, Final

from google.protobuf.message import Message
from rich.text import Text

from tablewright.facade.plugins import Hooks, PluginRuleset, opening_deals, read_data
from tablewright.facade.rules import plain_suits
from tablewright.v1.game_pb2 import Outcome
from tablewright_client._plugin_data import tidied
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.plugin import outline, terminal
from tablewright_replay.renderers.plugin.marking import CARD, Marker
from tablewright_replay.renderers.plugin.outline import Row
from tablewright_replay.renderers.plugin.story import Storyteller, start_of_hand
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.renderers.wording import StoryLine


class PluginRenderer(Renderer):
    page_scripts = ("room",)

    def __init__(self, ruleset: PluginRuleset, names: list[str]) -> None:
        super().__init__(ruleset, names)
        # In a game that opens with no deal of cards, `2C` may well be a square.
        deals = opening_deals(ruleset, len(names))
        self._marker = Marker(names, any(all(map(CARD.fullmatch, items)) for items in deals))
        self._hooks = Hooks(ruleset.game, self._marker.names, self.faults)
        self._storyteller = Storyteller(self._hooks, self._marker, tuple(ruleset.game.secret_verbs))

    def notation(self, scene: Scene) -> list[tuple[str, str]]:
        verbs = ", ".join(self.ruleset.notation.action_verbs)
        return [(verbs, "start a move; `moves` shows what may follow")]

    def tell(self, scene: Scene) -> list[StoryLine]:
        return self._storyteller.tell(scene)

    def ending(self, outcome: Outcome) -> str:
        return f"The game is over: {outline.spaced(outcome.plugin_ending).lower()}."

    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        if (lines := self._lines(scene)) is None:
            table = terminal.draw_outline(self._rows(scene), pen)
        else:
            table = terminal.draw_picture(lines, pen)
        return [*table, *[Text()] * bool(table), *terminal.draw_seats(scene, pen)]

    def picture(self, scene: Scene) -> dict[str, Any]:
        lines = self._lines(scene)
        kind, items = ("row", self._rows(scene)) if lines is None else ("line", lines)
        return {
            "hasCards": self._marker.has_cards,
            f"{kind}s": len(items),
            **{f"{kind}{number}": item for number, item in enumerate(items)},
        }

    def is_landmark(self, scene: Scene) -> bool:
        return not scene.position or start_of_hand(scene) is not None

    def complete(self, typed: str, legal: Callable[[], list[str]]) -> str:
        """The verb may be left out, if only one that takes words is legal."""
        first = typed.split()[0].lower()
        if first in (*self.ruleset.notation.action_verbs, "resign"):
            return typed
        actions = [text.lower().split() for text in legal() if " " in text]
        verbs = {verb for verb, *_ in actions}
        is_card = self._marker.has_cards and CARD.match(plain_suits(first).replace("10", "T"))
        is_word = is_card or any(first in words for _, *words in actions)
        return f"{verbs.pop()} {typed}" if len(verbs) == 1 and is_word else typed

    def as_json(self, message: Message, **options: Any) -> dict[str, Any]:
        document = super().as_json(message, **options)
        if "plugin" in document:
            document["plugin"] = tidied(document["plugin"])
        return document

    def _lines(self, scene: Scene) -> list[str] | None:
        lines = self._hooks.picture(scene.view.plugin)
        return None if lines is None else [self._marker.mark(line) for line in lines]

    def _rows(self, scene: Scene) -> list[Row]:
        mark = self._marker.mark
        return [
            Row(depth, mark(label), [mark(word) for word in words])
            for depth, label, words in outline.rows(read_data(scene.view.plugin.data))
        ]


RENDERER: Final = PluginRenderer
