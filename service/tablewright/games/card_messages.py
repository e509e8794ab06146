"""The `Cards` message, which holds a hand or a rack."""

from typing import Final

from tablewright.games.cards import Card, Cards
from tablewright.v1 import cards_pb2
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader
from tablewright.wire.writer import Writer

_CARDS: Final = Field(cards_pb2.Cards, "cards")


def write_cards(cards: list[Card]) -> bytes:
    return _CARDS.numbers(cards)


def write_hands(out: Writer, field: Field, hands: list[Cards]) -> None:
    for hand in hands:
        start = out.begin(field)
        out.cards(_CARDS, hand)
        out.end(start)


def write_racks(out: Writer, field: Field, racks: list[list[Card]]) -> None:
    for rack in racks:
        start = out.begin(field)
        out.numbers(_CARDS, rack)
        out.end(start)


def read_piles(message: Reader, field: Field) -> list[list[Card]]:
    piles = []
    while (pile := message.message(field)) is not None:
        piles.append(pile.numbers(_CARDS))
    return piles
