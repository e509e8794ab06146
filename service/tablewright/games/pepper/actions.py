"""Pepper's actions. Each exists once, so equal actions are the same object."""

from typing import Final

from tablewright.games.cards import JOKER, SUIT_LETTERS, Card, card_name
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, SMALL_PEPPER, Bid
from tablewright.games.pepper.tricks import PACK, TRUMPS, Trump
from tablewright.games.table import Action

_NAMED_BIDS: Final = {SMALL_PEPPER: "bid small", BIG_PEPPER: "bid big", PASS: "pass"}


class Move(Action):
    text: str
    """In score-sheet notation."""


class Speak(Move):
    """A bid or a pass."""

    def __init__(self, bid: Bid) -> None:
        self.bid = bid
        self.text = _NAMED_BIDS.get(bid, f"bid {bid}")


class NameTrump(Move):
    def __init__(self, trump: Trump) -> None:
        self.trump = trump
        self.text = f"trump {SUIT_LETTERS.get(trump, 'none')}"


class Play(Move):
    def __init__(self, card: Card) -> None:
        self.card = card
        self.text = f"play {card_name(card)}"


SPEAK: Final[dict[Bid, Move]] = {bid: Speak(bid) for bid in range(1, PASS + 1)}
NAME_TRUMP: Final[dict[Trump, Move]] = {trump: NameTrump(trump) for trump in TRUMPS}
PLAY: Final[dict[Card, Move]] = {card: Play(card) for card in range(1, JOKER + 1)}

BY_ID: Final[list[Action]] = [*SPEAK.values(), *NAME_TRUMP.values(), *[PLAY[card] for card in PACK]]
"""Programs rely on this order: the bids from low to high, the pass, the trumps and the pack."""
