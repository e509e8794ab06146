"""The `Cards` message, which holds a hand or a rack."""

from tablewright.games.cards import Card
from tablewright.wire import readers, writers


def write_racks(racks: list[list[Card]]) -> list[bytes]:
    return [writers.cards(cards=rack) for rack in racks]


def read_piles(piles: list[bytes]) -> list[list[Card]]:
    return [readers.Cards(pile).cards for pile in piles]
