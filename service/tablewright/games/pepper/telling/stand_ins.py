"""The moves of a hand that the host or the bot made for a person, so that the table can say so."""

from typing import NamedTuple

from tablewright.games.pepper.auction import PASS
from tablewright.games.pepper.telling import seating
from tablewright.games.telling.scene import Scene


class Marks(NamedTuple):
    calls: list[tuple[int, int]]
    """Each as its round of the auction and its seat."""
    contract: bool
    trump: bool
    cards: list[int]


def marks_of(scene: Scene, maker: str) -> Marks:
    """A view has no senders, but it holds the hand's moves in order, and they are the latest ones."""
    view, made = scene.view.pepper, scene.stand_ins
    if not made:
        return Marks([], False, False, [])
    cards = [card for trick in view.tricks for card in trick.cards]
    is_given_up = scene.outcome is not None and not any(
        each.HasField("pepper") for each in scene.events
    )
    first_card = scene.move - is_given_up - len(cards) + 1
    first_call = first_card - bool(view.trump) - len(view.auction)
    places = enumerate(seating.call_places(view), first_call)
    bids = [move for move, call in enumerate(view.auction, first_call) if call.bid != PASS]
    return Marks(
        [place for move, place in places if made.get(move) == maker],
        view.HasField("contract") and made.get(bids[-1]) == maker,
        bool(view.trump) and made.get(first_card - 1) == maker,
        [card for move, card in enumerate(cards, first_card) if made.get(move) == maker],
    )
