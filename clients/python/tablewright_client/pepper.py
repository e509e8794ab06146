"""Pepper's actions, typed."""

from typing import Final, Literal

from tablewright.v1 import pepper_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tablewright_client._actions import card_number
from tablewright_client._integers import plain_int

__all__ = ["bid", "pass_turn", "play", "trump"]

_BIDS: Final[dict[int | str, pb.PepperBid.ValueType]] = {
    **{tricks: pb.PepperBid.ValueType(tricks) for tricks in range(1, pb.PEPPER_BID_SMALL_PEPPER)},
    "small": pb.PEPPER_BID_SMALL_PEPPER,
    "big": pb.PEPPER_BID_BIG_PEPPER,
}
_TRUMPS: Final = {
    "C": pb.PEPPER_TRUMP_CLUBS,
    "D": pb.PEPPER_TRUMP_DIAMONDS,
    "H": pb.PEPPER_TRUMP_HEARTS,
    "S": pb.PEPPER_TRUMP_SPADES,
    "none": pb.PEPPER_TRUMP_NONE,
}


def bid(tricks: int | Literal["small", "big"]) -> Action:
    """Promise a number of tricks, or all of them with a Small or a Big Pepper."""
    tricks = plain_int(tricks)
    if tricks not in _BIDS:
        return Action(text=f"bid {tricks}")  # The rules will say what is wrong with it.
    return Action(pepper=pb.PepperAction(bid=_BIDS[tricks]))


def pass_turn() -> Action:
    """Make no bid."""
    return Action(pepper=pb.PepperAction(bid=pb.PEPPER_BID_PASS))


def trump(suit: Literal["C", "D", "H", "S", "none"]) -> Action:
    """Name trump, as the declarer."""
    if suit not in _TRUMPS:
        return Action(text=f"trump {suit}")
    return Action(pepper=pb.PepperAction(trump=_TRUMPS[suit]))


def play(card: int | str) -> Action:
    """Play a card: one from a view, or a name such as "JH"."""
    return Action(pepper=pb.PepperAction(play=card_number(card)))
