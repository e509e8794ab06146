"""Pepper's teller."""

from typing import Any

from tablewright.games.pepper.auction import PASS
from tablewright.games.pepper.scoring import promised
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.telling import hand_end, seating, story
from tablewright.games.pepper.telling.prompt import prompt
from tablewright.games.pepper.telling.stand_ins import marks_of
from tablewright.games.telling.scene import AnyScene, Scene
from tablewright.games.telling.teller import Teller
from tablewright.games.telling.wording import StoryLine
from tablewright.v1.game_pb2 import Outcome


class PepperTeller(Teller):
    def ending(self, outcome: Outcome) -> str:
        return story.ENDINGS[outcome.ending]

    def tell(self, scene: Scene) -> list[StoryLine]:
        view, sender = scene.view.pepper, scene.sender
        return [line for event in scene.events for line in story.tell(event.pepper, view, sender)]

    def picture(self, scene: Scene) -> dict[str, Any]:
        view = scene.view.pepper
        players = len(view.hand_sizes)
        highest = next((call for call in reversed(view.auction) if call.bid != PASS), None)
        bid = highest and [highest.seat, story.call_name(highest.bid)]
        tricks = [
            [trick.leader, seating.winner_of(trick), *seating.cards_by_seat(trick, players)]
            for trick in view.tricks
        ]
        return {
            "deal": [view.hand_number, view.dealer],
            "auction": [
                [call and story.call_name(call) for call in calls]
                for calls in seating.auction_rounds(view)
            ],
            "highest": bid,
            "contract": bid if view.HasField("contract") else None,
            "promised": highest and promised(highest.bid, tricks_in_hand(players)),
            "target": view.rules.target_score,
            "prompt": prompt(view) if scene.is_own_turn else None,
            "trump": view.trump,
            "madeBy": {maker: marks_of(scene, maker)._asdict() for maker in ("host", "bot")},
            **{f"hand{seat}": seating.hand_of(scene, seat) for seat in range(players)},
            **{f"trick{number}": trick for number, trick in enumerate(tricks)},
        }

    def split(self, scene: AnyScene) -> list[AnyScene]:
        return hand_end.split(scene)
