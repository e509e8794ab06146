"""Hearts as numbers, for programs that learn. The README gives the layout."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from tablewright_hearts.tricks import DECK, SEATS, SEATS_AWAY, SUITS, suit

PLACES = {card: place for place, card in enumerate(DECK)}


def every_action() -> list[str]:
    passes = [f"pass {' '.join(cards)}" for cards in combinations(DECK, 3)]
    return [f"play {card}" for card in DECK] + passes


def encode_view(view: Mapping[str, Any], seat: int) -> list[float]:
    """Seats count clockwise from the viewer's, so that one policy can play them all."""
    around = [(seat + step) % 4 for step in SEATS]
    tricks = view["tricks"]
    giver = (seat - SEATS_AWAY[view["direction"]]) % 4
    played: list[list[str]] = [[] for _ in SEATS]
    voids = set()
    for trick in tricks:
        for player, card in enumerate(trick["cards"], trick["leader"]):
            played[player % 4].append(card)
            if suit(card) != (led := suit(trick["cards"][0])):
                voids.add((player % 4, led))
    piles = [
        view["hands"][seat],
        view["passed"][seat],
        view["passed"][giver] or [],
        tricks[-1]["cards"] if tricks else [],
        *(played[each] for each in around),
    ]
    leader = tricks[-1]["leader"] if tricks else None
    return [
        *marks(piles),
        *(float((each, lacked) in voids) for each in around for lacked in SUITS),
        *(float(each == leader) for each in around),
        *(float(each == view["direction"]) for each in SEATS_AWAY),
        *(view["points"][each] / 26 for each in around),
        *(min(view["scores"][each] / view["target_score"], 1) for each in around),
    ]


def marks(piles: list[list[str]]) -> list[float]:
    """For each pile, a number for each card of the deck: 1 if it is there."""
    numbers = [0.0] * (len(piles) * len(DECK))
    for row, pile in enumerate(piles):
        for card in pile:
            numbers[row * len(DECK) + PLACES[card]] = 1.0
    return numbers
