"""How strong a hand is for declaring, and under which trump.

Strength is a sum of fitted weights, one for each feature of each suit. Ten more of it multiply the
odds of winning any given number of tricks by about 2.7.
"""

from typing import Final

from mypy_extensions import i64

from tablewright.games.cards import CLUBS, SPADES, Cards
from tablewright.games.pepper import weights
from tablewright.games.pepper.position import (
    FIRST_NINE,
    ONE_SUIT,
    ORDERS,
    SUIT_STEP,
    Bits,
    Order,
    size,
    up_to,
)
from tablewright.games.pepper.tricks import NO_TRUMP, Trump

CERTAIN: Final = 1000
"""Chances are in thousandths."""

_SURE_EDGE: Final = 80
_ODDS: Final = [
    (21**step * 19**_SURE_EDGE, 19**step * 21**_SURE_EDGE) for step in range(2 * _SURE_EDGE + 1)
]
_CHANCES: Final[list[int]] = [(2 * CERTAIN * won // (won + lost) + 1) // 2 for won, lost in _ODDS]
"""The logistic curve, in whole numbers: each step multiplies the odds by 21/19."""

_ORDERS: Final = list(ORDERS.values())
_QUEEN: Final = 1 << 3
_KING: Final = 1 << 4
_ACE: Final = 1 << 5
_OTHER_JACK: Final = 1 << 6
_JACK: Final = 1 << 7

SETTINGS: Final = ("beside few trumps", "beside some trumps", "beside many trumps", "at no trump")
_AT_NO_TRUMP: Final = 3


def trump_features(held: int) -> list[str]:
    """`held` is the suit's places, as in `position.py`."""
    length = size(held)
    honours = {"jack": _JACK, "other jack": _OTHER_JACK, "ace": _ACE, "king": _KING}
    honours |= {"both jacks": _JACK | _OTHER_JACK, "top three": _JACK | _OTHER_JACK | _ACE}
    features = [name for name, cards in honours.items() if held & cards == cards]
    return [f"trump: {name}" for name in [*features, f"length {min(max(length, 1), 6)}"]]


def plain_features(held: int, setting: int) -> list[str]:
    """A feature that is listed twice counts twice."""
    length = size(held)
    if held & _ACE and held & _KING:
        features = ["ace and king"] + ["card under ace and king"] * (length - 2)
    elif held & _ACE:
        features = ["ace"] + ["card under ace"] * (length - 1)
    elif held & _KING and length > 1:
        features = ["guarded king"]
    else:
        features = [] if held else ["void"]
    if held & _QUEEN and length > 2:
        features.append("guarded queen")
    return [f"{SETTINGS[setting]}: {name}" for name in features]


def setting_of(trumps: i64, players: i64) -> i64:
    """What a plain suit is worth depends on how many trumps stand beside it."""
    some: i64 = 3 if players == 4 else 4
    return 0 if trumps < some else 1 if trumps == some else 2


def cannot_lose(cards: Bits, order: Order) -> bool:
    """Whether leading from the top draws every trump and then takes the rest."""
    others = order.pack & ~cards
    return not cards & up_to(others) and size(cards & order.trumps) >= size(others & order.trumps)


class Scale:
    """The weights for one number of players, added up for every holding of a suit."""

    def __init__(self, players: int) -> None:
        weight = weights.HAND[players]
        self._players: i64 = players
        self._no_trump: i64 = weight["no trump"]
        self._trumps = [
            sum([weight[name] for name in trump_features(held)]) for held in range(ONE_SUIT + 1)
        ]
        self._plain = [
            [sum([weight[name] for name in plain_features(held, each)]) for held in range(2 * _ACE)]
            for each in range(len(SETTINGS))
        ]
        self._needed = weights.NEEDED[players]

    def strength(self, hand: Cards, order: Order) -> i64:
        cards = order.bits(hand)
        if cannot_lose(cards, order):
            return self._needed[-1] + _SURE_EDGE
        trump: i64 = order.trump
        if trump == NO_TRUMP:
            total, plain = self._no_trump, self._plain[_AT_NO_TRUMP]
        else:
            total, plain = 0, self._plain[setting_of(size(cards & order.trumps), self._players)]
        cards >>= FIRST_NINE
        suit: i64 = CLUBS
        while suit <= SPADES:
            total += self._trumps[cards & ONE_SUIT] if suit == trump else plain[cards & ONE_SUIT]
            cards >>= SUIT_STEP
            suit += 1
        return total

    def best_order(self, hand: Cards) -> Order:
        best = _ORDERS[0]
        most: i64 = -CERTAIN
        for order in _ORDERS:
            strength = self.strength(hand, order)
            if strength > most:
                best, most = order, strength
        return best

    def best_trump(self, hand: Cards) -> Trump:
        return self.best_order(hand).trump

    def best_strength(self, hand: Cards) -> i64:
        return self.strength(hand, self.best_order(hand))

    def chance(self, strength: i64, tricks: i64) -> i64:
        """That a declarer of this strength wins at least so many tricks, from one to all."""
        edge = strength - self._needed[tricks - 1]
        step: int = min(max(edge + _SURE_EDGE, 0), 2 * _SURE_EDGE)
        return _CHANCES[step]


_SCALES: Final[dict[int, Scale]] = {}


def scale_for(players: int) -> Scale:
    """Made when first needed, since most programs that import the rules ask no bot."""
    if players not in _SCALES:
        _SCALES[players] = Scale(players)
    return _SCALES[players]
