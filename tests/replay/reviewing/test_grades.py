"""From a gap and its standard error to a grade, by the tables in docs/review.md."""

import pytest

from tablewright_replay.reviewing.grades import grading_of
from tests.games.playing import deal
from tests.replay.reviewing import judging


def scale_of(ruleset, players, **rules):
    return judging.scale_of(deal(ruleset, players, "scale", **rules).game)


@pytest.mark.parametrize(
    ("gap", "error", "grade"),
    [
        (0, 0, "best"),
        (7, 0, "good"),
        (7.1, 0, "inaccuracy"),
        (10, 1, "good"),
        (14.9, 1, "inaccuracy"),
        (15, 1, "mistake"),
        (29.9, 1, "mistake"),
        (30, 1, "blunder"),
        (100, 31, "good"),
    ],
)
def test_no_loss_within_the_noise_is_a_fault_however_large(gap, error, grade):
    grading = grading_of(gap, error, scale_of("ginny-o", 3))
    assert (grading.grade, grading.loss, grading.noise) == (grade, gap, 7 + 3 * error)


@pytest.mark.parametrize(("gap", "accuracy"), [(0, 100), (7, 100), (15, 50), (45, 12.5)])
def test_accuracy_halves_with_each_mistakes_worth_of_loss(gap, accuracy):
    assert grading_of(gap, 0, scale_of("ginny-o", 2)).accuracy == accuracy


@pytest.mark.parametrize(("target", "unit"), [("7", "points"), ("6", "win_percent")])
def test_pepper_counts_winning_chances_once_a_hand_of_six_tricks_can_end_the_game(target, unit):
    assert scale_of("pepper", 4, target_score=target).unit == unit


@pytest.mark.parametrize(("gap", "percent"), [(3, 10), (15, 50), (30, 100), (31, 100)])
def test_a_won_game_is_thirty_points_above_a_lost_one(gap, percent):
    assert grading_of(gap, 0, scale_of("pepper", 4, target_score="6")).loss == percent


@pytest.mark.parametrize(
    ("ruleset", "players", "gap", "error", "loss", "grade"),
    [
        ("pepper", 2, 4.5, 0.3, 3.6, "mistake"),
        ("pepper", 3, 4.5, 0.3, 3.6, "mistake"),
        ("pepper", 4, 4.5, 0.3, 4.5, "blunder"),
        ("pepper", 2, 4.5, 0, 4.5, "blunder"),
        ("ginny-o", 2, 35, 1.5, 26, "mistake"),
        ("ginny-o", 2, 35, 0, 35, "blunder"),
        ("ginny-o", 3, 35, 1.5, 35, "blunder"),
        ("ginny-o", 4, 35, 1.5, 35, "blunder"),
    ],
)
def test_a_loss_is_the_gap_less_the_discount_for_the_table(
    ruleset, players, gap, error, loss, grade
):
    grading = grading_of(gap, error, scale_of(ruleset, players))
    assert (grading.loss, grading.grade) == (loss, grade)


@pytest.mark.parametrize(
    ("gap", "loss", "grade"), [(0.08, 0.04, "good"), (2.2, 1.1, "good"), (2.3, 1.15, "inaccuracy")]
)
def test_the_discount_leaves_half_the_gap_and_excuses_no_fault(gap, loss, grade):
    # For a call, a fault's gap is over 1 + 3 * 0.4.
    grading = grading_of(gap, 0.4, scale_of("pepper", 2))
    assert (grading.loss, grading.noise, grading.grade) == (loss, 1.1, grade)
