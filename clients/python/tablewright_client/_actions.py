"""What the action builders of all games share."""

from typing import TypeAlias, cast

from tablewright.games import cards
from tablewright.games.refusal import Refusal
from tablewright.v1.cards_pb2 import Card
from tablewright.v1.game_pb2 import Action
from tablewright.v1.referee_pb2 import LegalAction
from tablewright_client._errors import from_rules
from tablewright_client._integers import plain_int

AnyAction: TypeAlias = Action | LegalAction | str
"""From a builder, from `legal_actions` or `suggest`, or in score-sheet notation."""


def resign() -> Action:
    """Give up, for the seat's whole side. It is allowed out of turn."""
    return Action(resign=Action.Resign())


def abort() -> Action:
    """End the game with no winner. In a refereed game only the host may."""
    return Action(abort=Action.Abort())


def card_name(card: int) -> str:
    """A card of a view or an event as score sheets write it: "TH", or "JK" for a joker."""
    card = plain_int(card)
    if not 1 <= card <= cards.JOKER:
        raise ValueError(f"{card} is no card.")
    return cards.card_name(card)


def card_number(card: int | str) -> Card.ValueType:
    try:
        return cast(Card.ValueType, cards.parse_card(card) if isinstance(card, str) else card)
    except Refusal as refusal:
        raise from_rules(refusal) from None


def action_message(action: AnyAction) -> Action:
    if isinstance(action, str):
        return Action(text=action)
    return action.action if isinstance(action, LegalAction) else action
