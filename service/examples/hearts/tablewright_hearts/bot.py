"""A bot that avoids tricks, and never tries to shoot the moon."""

from tablewright_hearts.tricks import Trick, rank, suit


def danger(card: str) -> int:
    """The top spades are worst, since they are the queen or may take her. Then the high cards."""
    return {"QS": 22, "AS": 21, "KS": 20}.get(card, rank(card) + (suit(card) == "H"))


def card_to_play(cards: list[str], trick: Trick) -> str:
    if not trick.cards:
        return min(cards, key=danger)
    best = trick.best()
    losers = [card for card in cards if suit(card) != suit(best) or rank(card) < rank(best)]
    return max(losers, key=danger) if losers else min(cards, key=danger)
