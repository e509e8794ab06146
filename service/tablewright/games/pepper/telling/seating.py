"""A Pepper view arranged by seat, as both the terminal and the page lay it out."""

from typing import Final

from tablewright.games.cards import CLUBS, DIAMONDS, HEARTS, SPADES
from tablewright.games.pepper.tricks import rank_in_play, suit_in_play
from tablewright.games.telling.scene import FACE_DOWN, Scene
from tablewright.v1.pepper_pb2 import PepperTrick, PepperView

_SUITS_IN_HAND: Final = (SPADES, HEARTS, CLUBS, DIAMONDS)


def hand_of(scene: Scene, seat: int) -> list[int]:
    """As a player would hold it: trumps first, and each suit from the top."""
    view = scene.view.pepper
    if view.revealed_hands:
        known: list[int] = list(view.revealed_hands[seat].cards)
    else:
        known = list(view.hand) if seat == scene.seat else []

    def place(card: int) -> tuple[bool, int, int]:
        suit = suit_in_play(card, view.trump)
        return suit != view.trump, _SUITS_IN_HAND.index(suit), -rank_in_play(card, view.trump)

    return sorted(known, key=place) + [FACE_DOWN] * (view.hand_sizes[seat] - len(known))


def call_places(view: PepperView) -> list[tuple[int, int]]:
    """The round and the seat of each call. A round goes once about the table from the dealer's left."""
    players = len(view.hand_sizes)
    places, number, last = [], -1, players
    for call in view.auction:
        place = (call.seat - view.dealer - 1) % players
        number, last = number + (place <= last), place
        places.append((number, call.seat))
    return places


def auction_rounds(view: PepperView) -> list[list[int | None]]:
    """The calls by round and seat."""
    rounds: list[list[int | None]] = []
    for (number, seat), call in zip(call_places(view), view.auction, strict=True):
        if number == len(rounds):
            rounds.append([None] * len(view.hand_sizes))
        rounds[number][seat] = call.bid
    return rounds


def cards_by_seat(trick: PepperTrick, players: int) -> list[int | None]:
    cards: list[int | None] = [None] * players
    for place, card in enumerate(trick.cards):
        cards[(trick.leader + place) % players] = card
    return cards


def winner_of(trick: PepperTrick) -> int | None:
    return trick.winner if trick.HasField("winner") else None
