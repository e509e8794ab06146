"""Trick play: what follows suit, and what wins."""

from typing import Final, TypeAlias

from mypy_extensions import i64

from tablewright.games.cards import (
    ACE,
    DECK,
    JACK,
    JOKER,
    SUITS,
    Card,
    Cards,
    Suit,
    holds,
    mask_of,
    rank_of,
    same_colour,
    suit_of,
)
from tablewright.games.value import Value

Trump: TypeAlias = i64
"""A suit, or NO_TRUMP."""

NO_TRUMP: Final = 5
TRUMPS: Final = (*SUITS, NO_TRUMP)

PACK: Final = [card for card in DECK if rank_of(card) >= 9]
WHOLE_PACK: Final[Cards] = mask_of(PACK)


def in_pack(card: Card) -> bool:
    return 0 < card < JOKER and holds(WHOLE_PACK, card)


def suit_in_play(card: Card, trump: Trump) -> Suit:
    """The jack of trump's colour leaves its printed suit."""
    if rank_of(card) == JACK and same_colour(suit_of(card)) == trump:
        return trump
    return suit_of(card)


def rank_in_play(card: Card, trump: Trump) -> int:
    """Among trumps, the jack of trumps is highest and the other jack next."""
    if rank_of(card) == JACK and suit_in_play(card, trump) == trump:
        return ACE + 2 if suit_of(card) == trump else ACE + 1
    return rank_of(card)


def power(card: Card, led: Suit, trump: Trump) -> int:
    """The card of most power wins the trick: the highest trump, or else the highest of the suit led."""
    suit = suit_in_play(card, trump)
    if suit == trump:
        return 100 + rank_in_play(card, trump)
    return rank_in_play(card, trump) if suit == led else 0


class Ranking:
    """The rules above under one trump, as tables."""

    def __init__(self, trump: Trump) -> None:
        cards, suits = range(JOKER), range(len(SUITS) + 1)
        self.suit = [suit_in_play(card, trump) for card in cards]
        self.follows = [mask_of([card for card in PACK if self.suit[card] == led]) for led in suits]
        self.power = [[power(card, led, trump) for card in cards] for led in suits]

    def winning_place(self, trick: list[Card]) -> i64:
        """Which card of a trick, finished or not, is winning it."""
        powers = self.power[self.suit[trick[0]]]
        best: i64 = 0
        for place in range(1, i64(len(trick))):
            if powers[trick[place]] > powers[trick[best]]:
                best = place
        return best


RANKINGS: Final = {trump: Ranking(trump) for trump in TRUMPS}


class Trick(Value):
    """A finished trick."""

    def __init__(self, leader: i64, cards: list[Card], winner: i64) -> None:
        self.leader = leader
        self.cards = cards
        self.winner = winner


class Tricks:
    """The cards played in one hand. All of this is public."""

    def __init__(self, players: i64, declarer: i64, trump: Trump) -> None:
        self.players = players
        self.trump = trump
        self.ranking = RANKINGS[trump]
        self.finished: list[Trick] = []
        self.leader = declarer
        self.current: list[Card] = []
        self.voids: list[Cards] = [0] * players
        """By seat, the cards that it cannot hold, since it did not follow their suit."""
        self._turn = declarer
        self._following: Cards = WHOLE_PACK
        """The cards that follow suit. Any does, until one is led."""

    def turn(self) -> i64:
        return self._turn

    def led(self) -> Suit:
        return self.ranking.suit[self.current[0]]

    def playable(self, hand: Cards) -> Cards:
        """A seat that holds a card of the suit led must play one."""
        return hand & self._following or hand

    def add(self, card: Card) -> Trick | None:
        """Lay the next card, and return the trick if that finishes it."""
        if not self.current:
            self._following = self.ranking.follows[self.ranking.suit[card]]
        elif not holds(self._following, card):
            self.voids[self._turn] = self.voids[self._turn] | self._following
        self.current.append(card)
        if len(self.current) < self.players:
            self._turn = (self._turn + 1) % self.players
            return None
        winner = (self.leader + self.ranking.winning_place(self.current)) % self.players
        trick = Trick(self.leader, self.current, winner)
        self.finished.append(trick)
        self.leader = self._turn = winner
        self.current, self._following = [], WHOLE_PACK
        return trick

    def played(self) -> list[Card]:
        """Every card so far, in order."""
        cards: list[Card] = []
        for trick in self.finished:
            cards.extend(trick.cards)
        cards.extend(self.current)
        return cards

    def played_by(self, seat: i64) -> i64:
        """How many cards a seat has played."""
        has_played = (seat - self.leader) % self.players < len(self.current)
        return len(self.finished) + int(has_played)

    def won(self, sides: int) -> list[int]:
        """The tricks won, by side."""
        won = [0] * sides
        for trick in self.finished:
            side = trick.winner % sides
            won[side] = won[side] + 1
        return won

    def copy(self) -> "Tricks":
        twin = Tricks(self.players, self.leader, self.trump)
        twin.finished = self.finished.copy()
        twin.current = self.current.copy()
        twin.voids = self.voids.copy()
        twin._turn, twin._following = self._turn, self._following
        return twin
