"""Why a card may not be played, from what its player can see. Only a refused card comes here."""

from tablewright.games.cards import SUIT_NAMES, Card, Cards, card_name, lowest, suit_of
from tablewright.games.pepper.reasons import PepperReason
from tablewright.games.pepper.tricks import Tricks, in_pack
from tablewright.games.refusal import Reason, Refusal


def not_held(tricks: Tricks, card: Card) -> Refusal:
    why = ""
    if not in_pack(card):
        why = " Pepper is played with the nines to the aces only."
    elif card in tricks.played():
        why = " It has been played already."
    return Refusal(Reason.CARD_NOT_HELD, f"You do not hold {card_name(card)}.{why}")


def must_follow(tricks: Tricks, hand: Cards, card: Card) -> Refusal:
    """The jack that leaves its printed suit may be the card led, the one held or the one tried."""
    led, lead, held = tricks.led(), tricks.current[0], lowest(tricks.playable(hand))
    aside = "" if suit_of(held) == led else ", a trump"
    message = f"{SUIT_NAMES[led].capitalize()} were led and you hold {card_name(held)}{aside}."
    if suit_of(lead) != led:
        message += _changes_suit(lead, tricks)
    elif suit_of(card) == led:
        message += _changes_suit(card, tricks)
    return Refusal(PepperReason.MUST_FOLLOW_SUIT, message)


def _changes_suit(jack: Card, tricks: Tricks) -> str:
    trumps, printed = SUIT_NAMES[tricks.trump], SUIT_NAMES[suit_of(jack)]
    return f" With {trumps} as trump, {card_name(jack)} belongs to {trumps} and not to {printed}."
