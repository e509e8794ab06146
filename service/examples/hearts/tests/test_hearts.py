from itertools import islice
from typing import ClassVar

import pytest

from tablewright.plugin import Event
from tablewright.testing import GameTests
from tablewright_hearts import Hearts

ONE_SUIT_EACH = [" ".join(rank + suit for rank in "23456789TJQKA") for suit in "CDHS"]
MIXED = [
    "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC 2D 2H",
    "AC 3D 4D 5D 6D 7D 8D 9D TD JD QD KD 3H",
    "AD 4H 5H 6H 7H 8H 9H TH JH QH KH AH QS",
    "KC 2S 3S 4S 5S 6S 7S 8S 9S TS JS KS AS",
]


class TestHearts(GameTests):
    game = "hearts"
    rules: ClassVar = {"target_score": 20}
    revealing_events = ("received", "first_leader")
    games = 1


def dealt(hands, hand_number=4, played=""):
    """The fourth hand has no pass."""
    table = Hearts(4, {"target_score": 26}, [0, 0, 0, 0], hand_number)
    for hand in hands:
        list(table.receive(hand.split()))
    for card in played.split():
        list(table.apply(f"play {card}"))
    return table


@pytest.mark.parametrize(
    ("played", "action", "reason"),
    [
        ("", "pass 2C 3C 4C", "WRONG_PHASE"),
        ("", "play AS", "CARD_NOT_HELD"),
        ("", "play 3C", "MUST_LEAD_TWO_OF_CLUBS"),
        ("2C", "play 3D", "MUST_FOLLOW_SUIT"),
        ("2C AC", "play QS", "NO_POINTS_ON_FIRST_TRICK"),
        ("2C AC AD KC", "play 3H", "HEARTS_NOT_BROKEN"),
    ],
)
def test_a_refusal_names_the_rule(played, action, reason):
    table = dealt(MIXED, played=played)
    assert action not in table.legal_actions()
    assert table.why_not(action).reason == reason


def test_the_first_pass_goes_left_and_only_its_two_seats_know_it():
    table = dealt(ONE_SUIT_EACH, hand_number=1)
    for suit in "CDHS":
        events = list(table.apply(f"pass 2{suit} 3{suit} 4{suit}"))
    assert events[0] == Event("received", {"cards": ["2C", "3C", "4C"]}, seat=1, private=True)
    assert table.view([1])["passed"] == [["2C", "3C", "4C"], ["2D", "3D", "4D"], None, None]
    assert table.turn() == 1


def test_shooting_the_moon_gives_the_others_26_and_the_lowest_score_wins():
    table = dealt(ONE_SUIT_EACH)
    while not table.ending():
        list(table.apply(table.legal_actions()[0]))
    assert table.scores == [0, 26, 26, 26]
    assert table.winners(None) == [0]


def test_after_a_resignation_the_lowest_of_the_others_win():
    assert Hearts(4, {"target_score": 100}, [3, 9, 31, 9]).winners(resigned=0) == [1, 3]


def test_cards_may_be_typed_in_any_case_and_order_and_with_symbols():
    assert Hearts.read_words("pass", ["q♠", "10h", "2♣\ufe0f"]) == ["2C", "TH", "QS"]


@pytest.mark.parametrize("typed", ["play", "play 1H", "play QS KS", "pass 2C 3C", "pass 2C 2c 3C"])
def test_an_action_of_the_wrong_shape_is_not_read(typed):
    verb, *words = typed.split()
    with pytest.raises(ValueError, match=r"no card|one card|three different cards"):
        Hearts.read_words(verb, words)


def test_a_view_is_encoded_as_the_readme_says():
    table = dealt(ONE_SUIT_EACH, hand_number=1)
    table.scores = [0, 13, 0, 0]
    for action in [*(f"pass 2{s} 3{s} 4{s}" for s in "CDHS"), "play 2C", "play 2D", "play 2H"]:
        list(table.apply(action))
    numbers = iter(Hearts.encode_view(table.view([1]), 1))
    parts = [list(islice(numbers, size)) for size in [52] * 8 + [16, 4, 4, 4, 4]]
    assert [[place for place, each in enumerate(part) if each] for part in parts] == [
        [1, 2, *range(16, 26)],  # 3C, 4C, and 5D to AD.
        [13, 14, 15],
        [0, 1, 2],
        [0, 13, 26],
        *([0], [13], [26], []),
        [4, 8],  # The next two seats have no clubs.
        [0],
        [0],
        [],
        [0],
    ]
    assert (parts[-1], list(numbers)) == ([0.5, 0, 0, 0], [])
