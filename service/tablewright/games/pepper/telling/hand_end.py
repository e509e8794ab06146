"""The table as a hand ends. No view shows it, since the move that ends a hand also deals the next."""

from dataclasses import replace

from tablewright.games.telling.scene import AnyScene, Scene
from tablewright.v1.game_pb2 import View
from tablewright.v1.pepper_pb2 import PEPPER_PHASE_BETWEEN_HANDS


def ends_hand(scene: Scene) -> bool:
    return any(
        event.pepper.WhichOneof("kind") in ("hand_scored", "thrown_in") for event in scene.events
    )


def split(scene: AnyScene) -> list[AnyScene]:
    if scene.view_before is None or not ends_hand(scene):
        return [scene]
    closed = replace(scene, view=_last_view(scene.view_before, scene))
    if not scene.events[-1].pepper.HasField("dealt"):
        return [closed]
    return [
        replace(closed, events=scene.events[:-1], turn=None),
        replace(scene, events=scene.events[-1:], sender=None, news=()),
    ]


def _last_view(before: View, scene: Scene) -> View:
    whole = View()
    whole.CopyFrom(before)
    view = whole.pepper
    view.phase = PEPPER_PHASE_BETWEEN_HANDS
    view.scores[:] = scene.scores
    for event in (event.pepper for event in scene.events):
        if event.HasField("called"):
            view.auction.append(event.called)
        elif event.HasField("trick_won"):
            view.tricks[-1].CopyFrom(event.trick_won)
        elif event.HasField("hand_scored"):
            view.tricks_won[:] = event.hand_scored.tricks_won
            view.hand_sizes[:] = [0] * len(view.hand_sizes)
            del view.hand[:], view.revealed_hands[:]
    return whole
