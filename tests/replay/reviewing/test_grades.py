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
    grading = grading_of(gap, error, scale_of("ginny-o", 2))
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
