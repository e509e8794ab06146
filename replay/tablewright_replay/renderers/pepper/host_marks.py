"""The moves of a hand that the host sent, so that the table need not credit them to a player."""

from typing import NamedTuple

from tablewright.games.pepper.auction import PASS
from tablewright_replay.renderers.pepper import seating
from tablewright_replay.renderers.scene import Scene


class HostMarks(NamedTuple):
    calls: list[tuple[int, int]]
    """Each as its round of the auction and its seat."""
    contract: bool
    trump: bool
    cards: list[int]


def host_marks(scene: Scene) -> HostMarks:
    """A view has no senders, but it holds the hand's moves in order, and they are the latest ones."""
    view = scene.view.pepper
    cards = [card for trick in view.tricks for card in trick.cards]
    is_given_up = not any(event.HasField("pepper") for event in scene.events)
    first_card = scene.position - is_given_up - len(cards) + 1
    first_call = first_card - bool(view.trump) - len(view.auction)
    places = enumerate(seating.call_places(view), first_call)
    bids = [move for move, call in enumerate(view.auction, first_call) if call.bid != PASS]
    return HostMarks(
        [place for move, place in places if move in scene.host_moves],
        view.HasField("contract") and bids[-1] in scene.host_moves,
        bool(view.trump) and first_card - 1 in scene.host_moves,
        [card for move, card in enumerate(cards, first_card) if move in scene.host_moves],
    )
