"""The review finds moves that are bad by the rules, and leaves good play alone."""

from collections import Counter
from functools import partial

import pytest

from tablewright.engine.advice import suggest
from tests.replay.reviewing import planting
from tests.replay.reviewing.judging import judge_planted, reviewed

EACH_KIND = 5


def grades_of(plant, ruleset, players, **rules):
    games = planting.quick_positions(ruleset, players, "planted", **rules)
    return judge_planted(plant, games, EACH_KIND)


@pytest.mark.parametrize(
    ("plant", "players"),
    [
        (planting.big_pepper_on_nothing, 4),
        (planting.big_pepper_on_nothing, 3),
        (planting.trump_not_held, 4),
        (planting.trump_not_held, 2),
        (planting.sure_trick_thrown, 4),
    ],
)
def test_a_planted_pepper_blunder_is_a_mistake_or_worse(plant, players):
    # Far from the target, every trick counts.
    gradings = grades_of(plant, "pepper", players, target_score="200")
    assert [each.grade in ("mistake", "blunder") for each in gradings] == [True] * EACH_KIND


@pytest.mark.parametrize(
    "plant", [planting.big_play_put_back, planting.joker_put_back, planting.last_play_passed_up]
)
def test_a_planted_ginny_o_blunder_is_a_fault(plant):
    assert [each.is_fault for each in grades_of(plant, "ginny-o", 2)] == [True] * EACH_KIND


def test_a_card_that_is_just_as_good_is_no_fault():
    gradings = grades_of(planting.card_of_equal_rank, "pepper", 4)
    assert [each.is_fault for each in gradings] == [False] * EACH_KIND


@pytest.mark.parametrize(
    ("ruleset", "players", "rules"), [("pepper", 4, {"hand_limit": "3"}), ("ginny-o", 2, {})]
)
def test_the_strong_bots_game_has_no_mistake_even_on_other_samples(ruleset, players, rules):
    sheet = planting.sheet_of(ruleset, players, "own", partial(suggest, level="strong"), **rules)
    moves = reviewed(planting.with_suits_swapped(sheet))["moves"]
    grades = Counter(move["grade"] for move in moves if move["grade"])
    assert grades.total() >= 20
    assert grades["mistake"] + grades["blunder"] == 0
