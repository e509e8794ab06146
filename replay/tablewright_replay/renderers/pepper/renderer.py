"""Pepper's renderer."""

from collections.abc import Callable
from typing import Any, Final

from rich.text import Text

from tablewright.facade.rules import Refusal, parse_card
from tablewright.v1.game_pb2 import Event, Outcome
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.pepper import hand_end, seating, story, terminal
from tablewright_replay.renderers.pepper.critic import PepperCritic
from tablewright_replay.renderers.pepper.stand_ins import marks_of
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.renderers.wording import StoryLine


class PepperRenderer(Renderer):
    critic = PepperCritic()

    def notation(self, scene: Scene) -> list[tuple[str, str]]:
        return [
            ("bid 3", "promise three tricks; also `bid small` and `bid big` for the Peppers"),
            ("pass", "make no bid"),
            ("trump H", "name trump: C, D, H, S or none"),
            ("play JH", "play a card, or just type `JH`; T is the ten"),
        ]

    def ending(self, outcome: Outcome) -> str:
        return story.ENDINGS[outcome.ending]

    def tell(self, scene: Scene) -> list[StoryLine]:
        view, sender = scene.view.pepper, scene.sender
        return [line for event in scene.events for line in story.tell(event.pepper, view, sender)]

    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        return terminal.draw(scene, pen)

    def picture(self, scene: Scene) -> dict[str, Any]:
        view = scene.view.pepper
        players = len(view.hand_sizes)
        contract = view.contract
        tricks = [
            [trick.leader, seating.winner_of(trick), *seating.cards_by_seat(trick, players)]
            for trick in view.tricks
        ]
        return {
            "deal": [view.hand_number, view.dealer],
            "auction": [
                [bid and story.call_name(bid) for bid in calls]
                for calls in seating.auction_rounds(view)
            ],
            "contract": [contract.seat, story.call_name(contract.bid)] if contract.bid else None,
            "trump": view.trump,
            "madeBy": {maker: marks_of(scene, maker)._asdict() for maker in ("host", "bot")},
            **{f"hand{seat}": seating.hand_of(scene, seat) for seat in range(players)},
            **{f"trick{number}": trick for number, trick in enumerate(tricks)},
        }

    def is_landmark(self, scene: Scene) -> bool:
        if hand_end.ends_hand(scene):
            return bool(scene.view.pepper.tricks)
        return self.chapter(scene) is not None

    def chapter(self, scene: Scene) -> str | None:
        is_dealt = any(event.pepper.HasField("dealt") for event in scene.events)
        return f"Hand {scene.view.pepper.hand_number}" if is_dealt else None

    def chapter_end(self, scene: Scene) -> str | None:
        is_thrown_in = any(event.pepper.HasField("thrown_in") for event in scene.events)
        return "thrown in" if is_thrown_in else None

    def split(self, before: Scene | None, scene: Scene) -> list[Scene]:
        return hand_end.split(before, scene)

    def conceal(self, scene: Scene, deal: Event) -> Scene:
        view = scene.view.pepper
        known = {card for hand in deal.pepper.dealt.hands for card in hand.cards}
        for cards in [view.hand, *(hand.cards for hand in view.revealed_hands)]:
            cards[:] = [card for card in cards if card in known]
        return scene

    def complete(self, typed: str, legal: Callable[[], list[str]]) -> str:
        if typed.isdecimal():
            return f"bid {typed}"
        try:
            parse_card(typed)
        except Refusal:
            return typed
        return f"play {typed}"


RENDERER: Final = PepperRenderer
