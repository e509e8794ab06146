"""Why a line is no meld, in words for its player. Only a play that is refused comes here.

A line may have several faults. The one named is the first that would have to be mended: which
tiles it holds, then how many, then their order.
"""

from itertools import pairwise
from typing import Final

from tablewright.games.cards import (
    ACE,
    KING,
    Card,
    card_name,
    card_names,
    card_of,
    rank_of,
    suit_of,
)
from tablewright.games.ginny_o.actions import Placement
from tablewright.games.ginny_o.melds import LONGEST, LONGEST_SET, SHORTEST

_LOW_ACE: Final = 1


def why_no_meld(line: list[Placement]) -> str:
    """Of two or more tiles, from the left or the top."""
    cards = [tile.card for tile in line]
    if len({rank_of(card) for card in cards}) == 1:
        fault = _fault_of_set(line)
    elif len({suit_of(card) for card in cards}) == 1:
        fault = _fault_of_run(line)
    else:
        fault = _fault_of_mixture(line)
    ends = f"{line[0].square_name()} to {line[-1].square_name()}"
    return f"The line from {ends} would be {card_names(cards)}. {fault}"


def _fault_of_set(line: list[Placement]) -> str:
    if len(line) > LONGEST_SET:
        return f"A set has at most {LONGEST_SET} tiles, and this has {len(line)}."
    if twins := _twins(line):
        return f"A set cannot repeat a suit, as {twins} do."
    return f"A set needs at least {SHORTEST} tiles."


def _fault_of_run(line: list[Placement]) -> str:
    if len(line) > LONGEST:
        return f"A run has at most {LONGEST} tiles, and this has {len(line)}."
    if twins := _twins(line):
        return f"A run cannot repeat a rank, as {twins} do."
    ranks = [rank_of(tile.card) for tile in line]
    if _goes_round_the_ace(ranks):
        ace = _named(line[ranks.index(ACE)])
        return f"An ace is high or low, so {ace} cannot join a king to a two."
    rising, suit = _rising(ranks), suit_of(line[0].card)
    cards: list[Card] = [card_of(ACE if rank == _LOW_ACE else rank, suit) for rank in rising]
    for place in range(len(rising) - 1):
        if rising[place + 1] - rising[place] > 1:
            ends = f"{card_name(cards[place])} and {card_name(cards[place + 1])}"
            return f"A run cannot skip a rank, and this has nothing between {ends}."
    if len(line) < SHORTEST:
        return f"A run needs at least {SHORTEST} tiles."
    return f"A run must be in order of rank, as in {card_names(cards)}."


def _fault_of_mixture(line: list[Placement]) -> str:
    """It is taken for the meld that more of its tiles would fit."""
    ranks = [rank_of(tile.card) for tile in line]
    suits = [suit_of(tile.card) for tile in line]
    of_a_rank = max([ranks.count(rank) for rank in ranks])
    of_a_suit = max([suits.count(suit) for suit in suits])
    if of_a_rank > of_a_suit:
        return f"A set is all of one rank, but {_first_change(line, ranks)} differ."
    if of_a_suit > of_a_rank:
        return f"A run is all of one suit, but {_first_change(line, suits)} differ."
    strangers = [
        _both(line[first], line[second])
        for second in range(len(line))
        for first in range(second)
        if ranks[first] != ranks[second] and suits[first] != suits[second]
    ]
    return f"A set is all of one rank and a run all of one suit, but {strangers[0]} share neither."


def _goes_round_the_ace(ranks: list[int]) -> bool:
    """Whether they would be a run if a king, an ace and a two could follow each other."""
    starts = [rank for rank in ranks if (ACE if rank == 2 else rank - 1) not in ranks]
    if not starts:  # All thirteen ranks are a run with the ace at either end.
        at = ranks.index(ACE)
        return 0 < at < len(ranks) - 1 and {ranks[at - 1], ranks[at + 1]} == {KING, 2}
    return len(starts) == 1 and {KING, ACE, 2} <= set(ranks)


def _rising(ranks: list[int]) -> list[int]:
    """With the ace at the end where it is nearer to the others."""
    high = sorted(ranks)
    low = sorted([_LOW_ACE if rank == ACE else rank for rank in ranks])
    return low if low[-1] - low[0] < high[-1] - high[0] else high


def _twins(line: list[Placement]) -> str:
    """The first two tiles that are the same card, or nothing."""
    seen: dict[Card, Placement] = {}
    for tile in line:
        if tile.card in seen:
            return _both(seen[tile.card], tile)
        seen[tile.card] = tile
    return ""


def _first_change(line: list[Placement], traits: list[int]) -> str:
    place = [one == other for one, other in pairwise(traits)].index(False)
    return _both(line[place], line[place + 1])


def _both(one: Placement, other: Placement) -> str:
    return f"{_named(one)} and {_named(other)}"


def _named(tile: Placement) -> str:
    return f"{'the joker as ' if tile.joker else ''}{card_name(tile.card)} on {tile.square_name()}"
