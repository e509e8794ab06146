"""What the action builders of all games share."""

from typing import Final, TypeAlias, cast

from tablewright.v1.cards_pb2 import CARD_JOKER, Card
from tablewright.v1.game_pb2 import Action
from tablewright.v1.referee_pb2 import LegalAction
from tablewright_client._errors import from_rules
from tablewright_client._integers import plain_int

AnyAction: TypeAlias = Action | LegalAction | str
"""From a builder, from `legal_actions` or `suggest`, or in score-sheet notation."""

_NAMES: Final = {
    card: "JK" if card == CARD_JOKER else name.removeprefix("CARD_")
    for name, card in Card.items()
    if card
}
_CARDS: Final = {name: card for card, name in _NAMES.items()}


def resign() -> Action:
    """Give up, in turn or not. The game ends, unless a plug-in goes on without the seat."""
    return Action(resign=Action.Resign())


def abort() -> Action:
    """End the game with no winner. In a refereed game only the host may."""
    return Action(abort=Action.Abort())


def card_name(card: int) -> str:
    """A card of a view or an event as score sheets write it: "TH", or "JK" for a joker."""
    card = plain_int(card)
    if not 1 <= card <= CARD_JOKER:
        raise ValueError(f"{card} is no card.")
    return _NAMES[card]


def card_number(card: int | str) -> Card.ValueType:
    if isinstance(card, str):
        card = _CARDS.get(card) or _other_spelling(card)
    return cast(Card.ValueType, card)


def _other_spelling(word: str) -> int:
    """Only the rules know that "10♥" is "TH". They are loaded here, so most programs never do."""
    from tablewright.games.cards import parse_card
    from tablewright.games.refusal import Refusal

    try:
        return parse_card(word)
    except Refusal as refusal:
        raise from_rules(refusal) from None


def action_message(action: AnyAction) -> Action:
    if isinstance(action, str):
        return Action(text=action)
    return action.action if isinstance(action, LegalAction) else action
