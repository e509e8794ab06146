"""A hand in play, in the form that the bots and the solver can play out fast.

A card is one bit of a word, as in `cards.py`, except that trump's two jacks move to the two free bits
above its ace. Each suit is then one run of bits, and the higher bit is the higher card.

This is a second form of the rules in `tricks.py`. A test holds the two equal.
"""

from typing import Final, TypeAlias

from mypy_extensions import i64

from tablewright.games.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACK,
    SPADES,
    SUITS,
    Card,
    Cards,
    card_of,
    lowest,
    only,
    same_colour,
)
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.tricks import (
    NO_TRUMP,
    PACK,
    TRUMPS,
    WHOLE_PACK,
    Trump,
    rank_in_play,
    suit_in_play,
)

Bits: TypeAlias = i64
"""One card or a set of them, under some trump."""

SUIT_STEP: Final = 13
FIRST_NINE: Final = 8
ONE_SUIT: Final = 0xFF
"""The eight places of a suit: nine to ace, and the two for trump's jacks."""

_CLUBS: Final = ONE_SUIT << FIRST_NINE + SUIT_STEP * (CLUBS - 1)
_DIAMONDS: Final = ONE_SUIT << FIRST_NINE + SUIT_STEP * (DIAMONDS - 1)
_HEARTS: Final = ONE_SUIT << FIRST_NINE + SUIT_STEP * (HEARTS - 1)
_SPADES: Final = ONE_SUIT << FIRST_NINE + SUIT_STEP * (SPADES - 1)
_PLACES: Final = _CLUBS | _DIAMONDS | _HEARTS | _SPADES


def first(cards: Bits) -> Bits:
    """The lowest card of the first suit."""
    return cards & -cards


def suit_around(card: Bits) -> Bits:
    """Every place in this card's suit."""
    if card & (_CLUBS | _DIAMONDS):
        return _CLUBS if card & _CLUBS else _DIAMONDS
    return _HEARTS if card & _HEARTS else _SPADES


def up_to(cards: Bits) -> Bits:
    """In each suit, every place up to the highest of these cards."""
    cards |= cards >> 1 & _PLACES
    cards |= cards >> 2 & _PLACES
    return cards | cards >> 4 & _PLACES


def tops(cards: Bits) -> Bits:
    """The highest card of each suit."""
    return cards & ~(up_to(cards) >> 1)


def size(cards: Bits) -> i64:
    total: i64 = 0
    while cards:
        cards &= cards - 1
        total += 1
    return total


def _place(card: Card, trump: Trump) -> Bits:
    return only(card_of(rank_in_play(card, trump), suit_in_play(card, trump)))


class Order:
    """Where the cards lie under one trump."""

    def __init__(self, trump: Trump) -> None:
        suit = CLUBS if trump == NO_TRUMP else trump
        jack, other_jack = card_of(JACK, suit), card_of(JACK, same_colour(suit))
        self.trump = trump
        self.trumps: Bits = suit_around(only(jack)) if trump in SUITS else 0
        self._jack: Bits = only(jack)
        self._other_jack: Bits = only(other_jack)
        self._jack_place = _place(jack, trump)
        self._other_jack_place = _place(other_jack, trump)
        self._cards = {lowest(_place(card, trump)): card for card in PACK}
        self.pack = self.bits(WHOLE_PACK)

    def bits(self, cards: Bits) -> Bits:
        """From a set of cards as the table keeps it."""
        placed = cards & ~(self._jack | self._other_jack)
        if cards & self._jack:
            placed |= self._jack_place
        if cards & self._other_jack:
            placed |= self._other_jack_place
        return placed

    def card(self, bit: Bits) -> Card:
        return self._cards[lowest(bit)]


ORDERS: Final = {trump: Order(trump) for trump in TRUMPS}


class Seat:
    def __init__(self, number: i64, side: i64) -> None:
        self.number = number
        self.side = side
        self.hand: Bits = 0
        self.voids: Bits = 0
        """The suits that it has not followed."""
        self.won: i64 = 0


class Position:
    """It checks nothing, and is used again for deal after deal."""

    def __init__(self, players: int, sides: int) -> None:
        self.seats = [Seat(seat, seat % sides) for seat in range(players)]
        self.players: i64 = players
        self.order = ORDERS[NO_TRUMP]
        self.trumps: Bits = 0
        self.live: Bits = 0
        """The cards not yet played, face-down ones included."""
        self.declarer = self.seats[0]
        self.mover = self.seats[0]
        self.to_follow: i64 = 0
        """How many seats play to this trick after the mover."""
        self.led: Bits = 0
        """The suit led, or 0 before the lead."""
        self.best: Bits = 0
        """The card that is winning the trick."""
        self.winner = self.seats[0]

    def begin(self, hands: list[Cards], declarer: i64, order: Order) -> None:
        """Just before the first lead."""
        for seat in self.seats:
            seat.hand = order.bits(hands[seat.number])
            seat.voids = 0
            seat.won = 0
        self.order = order
        self.trumps = order.trumps
        self.live = order.pack
        self.declarer = self.mover = self.seats[declarer]
        self.to_follow = self.players - 1
        self.led = 0

    def resume(self, other: "Position", hands: list[Cards]) -> None:
        """Stand where another position does, as if these hands had been dealt."""
        self.begin(hands, other.declarer.number, other.order)
        for seat in self.seats:
            seat.hand &= other.live
            seat.voids = other.seats[seat.number].voids
            seat.won = other.seats[seat.number].won
        self.mover, self.winner = self.seats[other.mover.number], self.seats[other.winner.number]
        self.live, self.led, self.best = other.live, other.led, other.best
        self.to_follow = other.to_follow

    def left_of(self, seat: Seat) -> Seat:
        number = seat.number + 1
        return self.seats[number if number < self.players else 0]

    def playable(self) -> Bits:
        hand = self.mover.hand
        return hand & self.led or hand

    def beating(self, card: Bits) -> Bits:
        """The places that take the trick from a card that is winning it."""
        higher = suit_around(card) & -(card << 1)
        return higher if card & self.trumps else higher | self.trumps

    def play(self, card: Bits) -> None:
        seat = self.mover
        seat.hand &= ~card
        self.live &= ~card
        if not self.led or card & self.beating(self.best):
            self.best = card
            self.winner = seat
        if not self.led:
            self.led = suit_around(card)
        elif not card & self.led:
            seat.voids |= self.led
        if self.to_follow:
            self.to_follow -= 1
            self.mover = self.left_of(seat)
        else:
            self.winner.won += 1
            self.mover = self.winner
            self.to_follow = self.players - 1
            self.led = 0

    def won_by(self, side: i64) -> i64:
        won: i64 = 0
        for seat in self.seats:
            if seat.side == side:
                won += seat.won
        return won


def position_of(table: PepperTable) -> Position:
    """The hand in play at a table where trump has been named."""
    contract, tricks = table.contract(), table.tricks
    assert contract is not None
    assert tricks is not None
    position, order = Position(table.players, len(table.scores)), ORDERS[tricks.trump]
    position.begin(table.hands, contract.seat, order)
    for card in tricks.played():
        position.play(order.bits(only(card)))
    return position
