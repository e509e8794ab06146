"""Sets and runs. There are only 1,240 ways to write one along a line, so all are listed."""

from itertools import permutations
from typing import Final, TypeAlias

from tablewright.games.cards import ACE, JOKER, SUITS, Card, Cards, card_of, mask_of, rank_of
from tablewright.v1 import ginny_o_pb2

Kind: TypeAlias = int

SET: Final[Kind] = ginny_o_pb2.GINNY_O_MELD_SET
RUN: Final[Kind] = ginny_o_pb2.GINNY_O_MELD_RUN

SHORTEST: Final = 3
LONGEST: Final = 13
LONGEST_SET: Final = 4

_BITS_A_TILE: Final = 6


class Meld:
    """Its cards go from the left or the top. No card is in a meld twice."""

    def __init__(self, kind: Kind, cards: list[Card]) -> None:
        self.kind = kind
        self.cards = cards
        self.mask: Cards = mask_of(cards)


def _sets() -> list[Meld]:
    """Three or four tiles of one rank, no suit twice, in any order."""
    return [
        Meld(SET, [card_of(rank, suit) for suit in suits])
        for rank in range(2, ACE + 1)
        for length in (SHORTEST, LONGEST_SET)
        for suits in permutations(SUITS, length)
    ]


def _runs() -> list[Meld]:
    """Three to thirteen tiles of one suit, rising or falling. The ace is low or high."""
    rising = [ACE, *range(2, ACE + 1)]
    return [
        Meld(RUN, [card_of(rank, suit) for rank in ranks[start : start + length]])
        for suit in SUITS
        for ranks in (rising, rising[::-1])
        for length in range(SHORTEST, LONGEST + 1)
        for start in range(len(ranks) - length + 1)
    ]


def _by_place(melds: list[Meld], length: int) -> list[list[list[Meld]]]:
    holding: list[list[list[Meld]]] = [[[] for _ in range(JOKER)] for _ in range(length)]
    for meld in melds:
        for place, card in enumerate(meld.cards):
            holding[place][card].append(meld)
    return holding


def packed(number: int, tile: Card) -> int:
    """The number with a tile as one more digit. As a key, it is quicker than a tuple of tiles."""
    return number << _BITS_A_TILE | int(tile)  # It may grow past 64 bits, unlike a card.


def _as_number(cards: list[Card]) -> int:
    number = 0
    for card in cards:
        number = packed(number, card)
    return number


_ALL: Final = _sets() + _runs()
_KINDS: Final = {_as_number(meld.cards): meld.kind for meld in _ALL}

MELDS: Final = [[meld for meld in _ALL if len(meld.cards) == size] for size in range(LONGEST + 1)]
"""By length."""
MELDS_HOLDING: Final = [_by_place(melds, length) for length, melds in enumerate(MELDS)]
"""`MELDS_HOLDING[length][place][card]` are the melds with that card at that place."""
TRIPLES: Final = sorted({meld.mask for meld in MELDS[SHORTEST]})
"""The cards of each shortest meld."""


def kind_with(card: Card, other: Card) -> Kind:
    """Of any meld that holds both."""
    return SET if rank_of(card) == rank_of(other) else RUN


def is_meld(packed_cards: int) -> bool:
    return packed_cards in _KINDS


def kind_of(cards: list[Card]) -> Kind | None:
    """
    >>> from tablewright.games.cards import parse_card
    >>> kind_of([parse_card(word) for word in ["AH", "KH", "QH"]]) == RUN
    True
    >>> kind_of([parse_card(word) for word in ["KH", "AH", "2H"]]) is None
    True
    """
    return _KINDS.get(_as_number(cards))
