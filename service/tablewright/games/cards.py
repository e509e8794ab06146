"""Cards and suits, and how they are written.

A card is its number in `cards.proto`. A set of cards is a bit mask, with bit `card` set for each.
So `a | b` is the cards in either set, `a & b` those in both, and `a & ~b` those in `a` alone.
"""

from typing import Final, TypeAlias

from mypy_extensions import i64

from tablewright.games.refusal import Reason, Refusal, quote

Card: TypeAlias = i64
Cards: TypeAlias = i64
Rank: TypeAlias = i64
Suit: TypeAlias = i64

CLUBS: Final = 1
DIAMONDS: Final = 2
HEARTS: Final = 3
SPADES: Final = 4
SUITS: Final = (CLUBS, DIAMONDS, HEARTS, SPADES)
SUIT_LETTERS: Final = {CLUBS: "C", DIAMONDS: "D", HEARTS: "H", SPADES: "S"}
SUIT_NAMES: Final = {CLUBS: "clubs", DIAMONDS: "diamonds", HEARTS: "hearts", SPADES: "spades"}

# The ranks from two to ten are their numbers.
JACK: Final = 11
QUEEN: Final = 12
KING: Final = 13
ACE: Final = 14

JOKER: Final = 53
DECK: Final = tuple(range(1, JOKER))

# Each power of two that fits in a word leaves a remainder of its own.
_PRIME: Final = 67
_REMAINDERS: Final = [(1 << card) % _PRIME for card in range(JOKER + 1)]
_BY_REMAINDER: Final = bytes(
    [_REMAINDERS.index(each) if each in _REMAINDERS else 0 for each in range(_PRIME)]
)


def card_of(rank: Rank, suit: Suit) -> Card:
    return (suit - 1) * 13 + rank - 1


def rank_of(card: Card) -> Rank:
    return (card - 1) % 13 + 2


def suit_of(card: Card) -> Suit:
    return (card - 1) // 13 + 1


def same_colour(suit: Suit) -> Suit:
    """The other suit of this one's colour."""
    return CLUBS + SPADES - suit


def only(card: Card) -> Cards:
    """The set of just this card."""
    return 1 << card


def holds(cards: Cards, card: Card) -> bool:
    return cards >> card & 1 == 1


def mask_of(cards: list[Card]) -> Cards:
    mask: Cards = 0
    for card in cards:
        mask |= only(card)
    return mask


def lowest(mask: Cards) -> Card:
    return _BY_REMAINDER[(mask & -mask) % _PRIME]


def without_lowest(mask: Cards) -> Cards:
    return mask & mask - 1


def cards_in(mask: Cards) -> list[Card]:
    """The cards of a mask, ascending."""
    cards = []
    while mask:
        cards.append(lowest(mask))
        mask = without_lowest(mask)
    return cards


def count(mask: Cards) -> i64:
    total: i64 = 0
    while mask:
        mask = without_lowest(mask)
        total += 1
    return total


def card_name(card: Card) -> str:
    """
    >>> card_name(card_of(10, HEARTS)), card_name(JOKER)
    ('TH', 'JK')
    """
    if card == JOKER:
        return "JK"
    return "23456789TJQKA"[rank_of(card) - 2] + SUIT_LETTERS[suit_of(card)]


def card_names(cards: list[Card]) -> str:
    return " ".join([card_name(card) for card in cards])


_CARDS_BY_NAME: Final = {card_name(card): card for card in (*DECK, JOKER)}
_SUIT_SYMBOLS: Final = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


def plain_suits(word: str) -> str:
    """A word in upper case, with letters for its suit symbols."""
    return word.translate(_SUIT_SYMBOLS).upper()


def parse_card(word: str) -> Card:
    """
    >>> parse_card("10♥") == parse_card("th")
    True
    """
    card = _CARDS_BY_NAME.get(word) or _CARDS_BY_NAME.get(plain_suits(word).replace("10", "T"))
    if card is None:
        raise Refusal(
            Reason.MALFORMED_ACTION,
            f"{quote(word)} is no card. Expected a rank (2-9, T, J, Q, K, A) and a suit (C, D, H, S).",
        )
    return card
