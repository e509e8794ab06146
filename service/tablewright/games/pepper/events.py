"""Pepper's events. `pepper.proto` explains each."""

from typing import Final

from tablewright.games.cards import JOKER, Card, Cards
from tablewright.games.pepper.auction import CALLS, AuctionCall
from tablewright.games.pepper.tricks import Trick, Trump
from tablewright.games.table import Event


class Dealt(Event):
    def __init__(self, dealer: int, hands: list[Cards], guessed: Cards = 0) -> None:
        self.dealer = dealer
        self.hands = hands
        self.guessed = guessed
        """The cards that a score sheet never showed, which chance has placed instead."""


class Called(Event):
    def __init__(self, call: AuctionCall) -> None:
        self.call = call


class AuctionWon(Event):
    def __init__(self, contract: AuctionCall) -> None:
        self.contract = contract


class ThrownIn(Event):
    pass


class TrumpNamed(Event):
    def __init__(self, seat: int, trump: Trump) -> None:
        self.seat = seat
        self.trump = trump


class CardPlayed(Event):
    def __init__(self, seat: int, card: Card) -> None:
        self.seat = seat
        self.card = card


class TrickWon(Event):
    def __init__(self, trick: Trick) -> None:
        self.trick = trick


class HandScored(Event):
    def __init__(
        self, contract: AuctionCall, made: bool, tricks_won: list[int], points: list[int]
    ) -> None:
        self.contract = contract
        self.made = made
        self.tricks_won = tricks_won
        self.points = points


# Nearly every move makes one of these, so each exists once. They are by seat, then by bid or card.
CALLED: Final = [[Called(call) for call in calls] for calls in CALLS]
CARD_PLAYED: Final = [
    [CardPlayed(seat, card) for card in range(JOKER)] for seat in range(len(CALLS))
]
