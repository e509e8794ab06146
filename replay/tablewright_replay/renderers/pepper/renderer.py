"""Pepper's renderer."""

from collections.abc import Callable
from typing import Final

from rich.text import Text

from tablewright.facade.pepper import ends_hand
from tablewright.facade.rules import SUIT_NAMES, Refusal, parse_card
from tablewright.v1.game_pb2 import Event
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.pepper import terminal
from tablewright_replay.renderers.pepper.critic import PepperCritic
from tablewright_replay.renderers.pepper.duplicate import PepperDuplicate
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene

_DEEDS: Final = {
    "bid small": "bid Small Pepper",
    "bid big": "bid Big Pepper",
    "trump none": "name no trump",
    **{f"trump {name[0].upper()}": f"name {name} as trump" for name in SUIT_NAMES.values()},
}


class PepperRenderer(Renderer):
    critic = PepperCritic()
    duplicate = PepperDuplicate()

    def notation(self, scene: Scene) -> list[tuple[str, str]]:
        return [
            ("bid 3", "promise three tricks; also `bid small` and `bid big` for the Peppers"),
            ("pass", "make no bid"),
            ("trump H", "name trump: C, D, H, S or none"),
            ("play JH", "play a card, or just type `JH`; T is the ten"),
        ]

    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        return terminal.draw(scene, pen)

    def is_landmark(self, scene: Scene) -> bool:
        if ends_hand(scene):
            return bool(scene.view.pepper.tricks)
        return self.chapter(scene) is not None

    def chapter(self, scene: Scene) -> str | None:
        is_dealt = any(event.pepper.HasField("dealt") for event in scene.events)
        return f"Hand {scene.view.pepper.hand_number}" if is_dealt else None

    def chapter_end(self, scene: Scene) -> str | None:
        is_thrown_in = any(event.pepper.HasField("thrown_in") for event in scene.events)
        return "thrown in" if is_thrown_in else None

    def conceal(self, scene: Scene, deal: Event) -> Scene:
        view = scene.view.pepper
        known = {card for hand in deal.pepper.dealt.hands for card in hand.cards}
        for cards in [view.hand, *(hand.cards for hand in view.revealed_hands)]:
            cards[:] = [card for card in cards if card in known]
        return scene

    def deed(self, action: str) -> str | None:
        return _DEEDS.get(action)

    def complete(self, typed: str, legal: Callable[[], list[str]]) -> str:
        if typed.isdecimal():
            return f"bid {typed}"
        try:
            parse_card(typed)
        except Refusal:
            return typed
        return f"play {typed}"


RENDERER: Final = PepperRenderer
