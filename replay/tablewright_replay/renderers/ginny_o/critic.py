"""Ginny-O in a review."""

from typing import Final

from tablewright.facade.commands import counted
from tablewright.facade.ginny_o import Done, Exchange, Play, tiles_laid
from tablewright.facade.rules import Action, Table
from tablewright.facade.telling import card, cards, player
from tablewright_replay.renderers.critic import POINTS, Critic, Scale
from tablewright_replay.renderers.scene import Scene

# The sampling error is a point or less, and none in an end game of two. The model's is far larger.
_SCALE: Final = Scale(POINTS, 1, tie=0, doubt=7, mistake=15, blunder=30)
_OPTIMISM: Final = {2: 6, 3: 0, 4: 0}
"""By players, as tests/bench/review_quality.py measures it. Points in hand are sure. A gap that rests
on what the racks may hold has a larger error, and less of it comes true.
"""


class GinnyOCritic(Critic):
    def scale(self, table: Table) -> Scale:
        return _SCALE._replace(optimism=_OPTIMISM[table.players])

    def phrase(self, table: Table, action: Action) -> str:
        if isinstance(action, Play):
            tiles = [card(each.card, each.joker) for each in action.placements]
            squares = [each.square_name() for each in action.placements]
            return f"play {tiles_laid(tiles, squares, table.points(action))}"
        if isinstance(action, Exchange):
            return f"put back {cards(action.tiles)}"
        return "end the turn" if isinstance(action, Done) else "pass"

    def situation(self, scene: Scene) -> str:
        view, seat = scene.view.ginny_o, scene.seat
        assert seat is not None
        box = counted(view.box_size, "tile") if view.box_size else "nothing"
        return f"{player(seat)} held {cards(view.rack)}, with {box} in the box."
