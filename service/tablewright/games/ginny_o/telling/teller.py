"""Ginny-O's teller."""

from typing import Any

from tablewright.games.ginny_o.telling import choices, story, tiles
from tablewright.games.telling.scene import Scene
from tablewright.games.telling.teller import Teller
from tablewright.games.telling.wording import StoryLine
from tablewright.v1.game_pb2 import Outcome


class GinnyOTeller(Teller):
    def ending(self, outcome: Outcome) -> str:
        return story.ENDINGS[outcome.ending]

    def tell(self, scene: Scene) -> list[StoryLine]:
        return [line for event in scene.events for line in story.tell(event.ginny_o, scene.sender)]

    def picture(self, scene: Scene) -> dict[str, Any]:
        view = scene.view.ginny_o
        jokers = set(view.board.jokers)
        return {
            "layout": list(view.rules.board),
            "box": view.box_size,
            "section": tiles.section_in_play(scene),
            "prompt": choices.prompt(scene),
            "instead": choices.instead_of_a_play(scene),
            "laid": tiles.just_laid(scene),
            "scored": tiles.just_scored(scene),
            **{f"rack{seat}": tiles.rack_of(scene, seat) for seat in range(len(view.rack_sizes))},
            **{
                f"square{square}": [card, square in jokers]
                for square, card in enumerate(view.board.squares)
                if card
            },
        }
