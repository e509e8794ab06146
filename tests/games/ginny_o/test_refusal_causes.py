"""A refused play is told its own cause, and the cause is true."""

import random
import re
from collections import Counter

import pytest

from tablewright.games.cards import parse_card
from tablewright.games.ginny_o.actions import placement_at
from tablewright.games.ginny_o.line_faults import why_no_meld
from tests.games.ginny_o.positions import Position, about_to_play, across, suit
from tests.games.ginny_o.slow_rules import DECK, LADDER, MELDS, RANKS, is_meld, is_run

HEARTS = across("g8", "7H 8H 9H")


def sentence(laid, placements):
    return about_to_play(laid, placements, players=3).refused(f"play {placements}").message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5C 5D", "A set needs at least 3 tiles."),
        ("AC 2C", "A run needs at least 3 tiles."),
        ("5C 5D 5H 5S 5C", "A set has at most 4 tiles, and this has 5."),
        ("5H 5S 5H", "A set cannot repeat a suit, as 5H on g8 and 5H on i8 do."),
        ("5H 5S JK=5S", "A set cannot repeat a suit, as 5S on h8 and the joker as 5S on i8 do."),
        ("5H 6H 5H", "A run cannot repeat a rank, as 5H on g8 and 5H on i8 do."),
        ("KH AH 2H", "An ace is high or low, so AH on h8 cannot join a king to a two."),
        ("3H 2H AH KH", "An ace is high or low, so AH on i8 cannot join a king to a two."),
        ("QH AH KH", "A run must be in order of rank, as in QH KH AH."),
        ("2H AH 3H", "A run must be in order of rank, as in AH 2H 3H."),
        ("5H 6H 8H", "A run cannot skip a rank, and this has nothing between 6H and 8H."),
        ("AH 3H 4H", "A run cannot skip a rank, and this has nothing between AH and 3H."),
        ("5H 6S 7H", "A run is all of one suit, but 5H on g8 and 6S on h8 differ."),
        ("5C 5D 5H 6H", "A set is all of one rank, but 5H on i8 and 6H on j8 differ."),
        (
            "5C 9D",
            "A set is all of one rank and a run all of one suit, "
            "but 5C on g8 and 9D on h8 share neither.",
        ),
    ],
)
def test_each_fault_of_a_line_has_its_own_sentence(line, cause):
    where, why = sentence("", across("g8", line)).split(". ")
    assert (where.split(" would be ")[1], why) == (line.replace("JK=", ""), cause)


@pytest.mark.parametrize(
    ("laid", "placements", "cause"),
    [
        (across("b8", suit("H")), "AH@a8", "at most 13 tiles, and this has 14"),
        (across("b8", suit("H", "3456789TJQKA")), "2H@n8", "AH on m8 cannot join a king to a two"),
        (HEARTS, across("g9", "7S 8S 9S"), "g8 to g9 would be 7H 7S. A set needs at least 3"),
        (HEARTS, "7S@g7 7D@g6 6H@f8", "g6 and f8 share neither"),
        (HEARTS + across("b8", "2H 3H 4H"), "5H@e8 6H@f8", "section at b8 to the one at g8"),
        (HEARTS, across("j9", "2S 3S 4S"), "from j9 to l9 touches no tile"),
    ],
)
def test_a_refusal_names_the_squares_at_fault(laid, placements, cause):
    assert cause in sentence(laid, placements)


def test_a_joker_is_asked_what_it_stands_for():
    assert "joker on 'i8' must name" in Position().refused("play 7H@g8 8H@h8 JK@i8").message


def one_rank(cards):
    return len({card[0] for card in cards}) == 1


def one_suit(cards):
    return len({card[1] for card in cards}) == 1


def can_be_a_run(cards):
    return one_suit(cards) and any(set(meld) == set(cards) for meld in MELDS)


def goes_round(cards):
    ranks = {card[0] for card in cards}
    arcs = [(RANKS * 2)[start : start + len(cards)] for start in range(len(RANKS))]
    return one_suit(cards) and any("KA2" in arc and set(arc) == ranks for arc in arcs)


def skips(cards, low, high):
    between = LADDER[LADDER.index(low[0]) + 1 : LADDER.rindex(high[0])]
    is_empty = between and not any(card[0] in between for card in cards)
    return one_suit(cards) and {low, high} <= set(cards) and is_empty and not can_be_a_run(cards)


# Each is given the line, and the cards that the cause names.
IS_TRUE = {
    "A set needs at least": lambda line: len(line) == 2 and one_rank(line) and not one_suit(line),
    "A run needs at least": lambda line: any(
        is_run([*line, c]) or is_run([c, *line]) for c in DECK
    ),
    "A set has at most": lambda line: len(line) > 4 and one_rank(line),
    "A run has at most": lambda line: len(line) > 13 and one_suit(line),
    "repeat a suit": lambda line, one, other: (
        one_rank(line) and line.count(one) > 1 and one == other
    ),
    "repeat a rank": lambda line, one, other: (
        one_suit(line) and line.count(one) > 1 and one == other
    ),
    "a king to a two": lambda line, ace: ace[0] == "A" and goes_round(line),
    "skip a rank": skips,
    "in order of rank": lambda line, *run: is_run(run) and sorted(run) == sorted(line),
    "one rank, but": lambda _, *pair: not one_rank(pair),
    "differ": lambda _, *pair: not one_suit(pair),
    "share neither": lambda _, *pair: not one_rank(pair) and not one_suit(pair),
}


def near_miss(rng):
    """A meld with a tile or two changed, added, taken away or moved."""
    line = list(rng.choice(MELDS))
    for _ in range(rng.randint(1, 2)):
        place, like = rng.randrange(len(line)), rng.choice(line)
        other = rng.choice([like[0] + rng.choice("CDHS"), rng.choice(RANKS) + like[1]])
        taken = [line.pop(place) for _ in range(rng.randint(0, 1))]
        for card in rng.choice([[], [other], taken]):
            line.insert(rng.choice([0, place, len(line)]), card)
    return line


def test_the_cause_that_is_named_is_true():
    rng, seen = random.Random(1), Counter()
    for line in (near_miss(rng) for _ in range(1500)):
        if len(line) < 2 or is_meld(line):
            continue
        squares = {f"a{row + 1}": card for row, card in enumerate(line)}
        tiles = [placement_at(square, parse_card(card), False) for square, card in squares.items()]
        cause = why_no_meld(tiles).split(". ")[1]
        kind = next(words for words in IS_TRUE if words in cause)
        assert IS_TRUE[kind](line, *re.findall(r"\b[2-9TJQKA][CDHS]\b", cause)), (line, cause)
        assert all(squares[at] == card for card, at in re.findall(r"(\w\w) on (a\d+)", cause))
        seen[kind] += 1
    assert seen.keys() == IS_TRUE.keys()
