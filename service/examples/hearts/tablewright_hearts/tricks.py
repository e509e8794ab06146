"""Cards and tricks. A card is its rank and its suit: "QS", "TH"."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tablewright.plugin import Illegal

SEATS = range(4)
RANKS = "23456789TJQKA"
SUITS = "CDHS"
DECK = [rank + suit for suit in SUITS for rank in RANKS]
SUIT_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")
SEATS_AWAY = {"left": 1, "right": 3, "across": 2, "none": 0}


def passed_to(seat: int, direction: str) -> int:
    return (seat + SEATS_AWAY[direction]) % 4


def read_card(word: str) -> str:
    card = word.translate(SUIT_SYMBOLS).upper().replace("10", "T")
    if card not in DECK:
        raise ValueError(f"{word!r} is no card. Expected a rank and a suit, such as QS or TH")
    return card


def in_order(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=DECK.index)


def rank(card: str) -> int:
    return RANKS.index(card[0])


def suit(card: str) -> str:
    return card[1]


def points(*cards: str) -> int:
    return sum(13 if card == "QS" else suit(card) == "H" for card in cards)


@dataclass
class Trick:
    leader: int
    cards: list[str]

    def seat_of(self, place: int) -> int:
        return (self.leader + place) % 4

    def best(self) -> str:
        return max((card for card in self.cards if suit(card) == suit(self.cards[0])), key=rank)

    def winner(self) -> int:
        return self.seat_of(self.cards.index(self.best()))


def fault(card: str, hand: list[str], tricks: list[Trick]) -> Illegal | None:
    """The rule that forbids playing this card to the last of the tricks, if any does."""
    *earlier, trick = tricks
    led = suit(trick.cards[0]) if trick.cards else None
    suits_held = {suit(each) for each in hand}
    if card not in hand:
        return Illegal("CARD_NOT_HELD", f"You do not hold {card}.")
    if not led and not earlier and card != "2C":
        return Illegal("MUST_LEAD_TWO_OF_CLUBS", "The two of clubs opens the first trick.")
    if led in suits_held and suit(card) != led:
        return Illegal("MUST_FOLLOW_SUIT", f"{trick.cards[0]} was led, and you hold that suit.")
    if not earlier and points(card) and not all(map(points, hand)):
        return Illegal("NO_POINTS_ON_FIRST_TRICK", "Points may not be played to the first trick.")
    if not led and suit(card) == "H" and suits_held != {"H"}:
        is_broken = any(points(*each.cards) for each in earlier)
        return None if is_broken else Illegal("HEARTS_NOT_BROKEN", "Hearts are not broken yet.")
    return None


def plays(tricks: list[Trick]) -> Iterator[tuple[int, str, list[Trick]]]:
    """Each card played, with who played it and the tricks as they stood before it."""
    for number, trick in enumerate(tricks):
        for place, card in enumerate(trick.cards):
            before = [*tricks[:number], Trick(trick.leader, trick.cards[:place])]
            yield trick.seat_of(place), card, before


def played_by(seat: int, tricks: list[Trick]) -> list[str]:
    return [card for player, card, _ in plays(tricks) if player == seat]


def points_taken(tricks: list[Trick]) -> list[int]:
    taken = [0, 0, 0, 0]
    for trick in tricks:
        if len(trick.cards) == 4:
            taken[trick.winner()] += points(*trick.cards)
    return taken
