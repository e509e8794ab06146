"""Ginny-O's actions, typed. A tile is one from a view, or a name such as "7H"."""

from tablewright.v1.cards_pb2 import Cards
from tablewright.v1.game_pb2 import Action
from tablewright.v1.ginny_o_pb2 import GinnyOAction, GinnyOPlacement
from tablewright_client._actions import card_number

__all__ = ["done", "exchange", "joker", "pass_turn", "play", "tile"]


def tile(card: int | str, square: str) -> GinnyOPlacement:
    """A tile on a square, such as "h8"."""
    return GinnyOPlacement(square=square, card=card_number(card))


def joker(card: int | str, square: str) -> GinnyOPlacement:
    """A joker on a square, standing for a card."""
    return GinnyOPlacement(square=square, card=card_number(card), joker=True)


def play(*placements: GinnyOPlacement) -> Action:
    """Lay tiles: `play(tile("7H", "g8"), tile("8H", "h8"), joker("9H", "i8"))`."""
    return Action(ginny_o=GinnyOAction(play=GinnyOAction.Play(placements=placements)))


def exchange(*tiles: int | str) -> Action:
    """Put tiles back in the box, after drawing this turn."""
    return Action(ginny_o=GinnyOAction(exchange=Cards(cards=map(card_number, tiles))))


def pass_turn() -> Action:
    """Do nothing, after drawing nothing this turn."""
    return Action(ginny_o=GinnyOAction(pass_turn=GinnyOAction.Pass()))


def done() -> Action:
    """End the turn after one play or more, under the table rule `several_plays`."""
    return Action(ginny_o=GinnyOAction(done=GinnyOAction.Done()))
