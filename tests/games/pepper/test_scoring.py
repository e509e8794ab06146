import pytest

from tablewright.engine.game import ABORT, RESIGN
from tablewright.games.pepper.auction import BIG_PEPPER, SMALL_PEPPER, AuctionCall
from tablewright.games.pepper.scoring import score_hand
from tablewright.games.pepper.table import HAND_LIMIT, TARGET_REACHED
from tablewright.games.refusal import Reason
from tests.games.pepper.tables import Pepper
from tests.games.playing import deal, refusal_of

ALL_TRUMPS = ["JH JD AH KH QH TH", "9H AD KD QD TD 9D", "AS KS QS JS TS 9S", "AC KC QC JC TC 9C"]
# At no trump each of these wins four tricks, if North leads its winners first.
FOUR_EACH = ["AH KH QH JH 9S 9C 9D TD", "AS AC AD KD TH 9H QD JD"]
SPLIT_TRICKS = "AH TH KH 9H QH QD JH JD 9S AS AC 9C AD 9D KD TD"


@pytest.mark.parametrize(
    ("bid", "tricks", "points"),
    [
        (3, [5, 1], [5, 1]),
        (1, [0, 6], [-6, 6]),
        (SMALL_PEPPER, [6, 0], [6, 0]),
        (BIG_PEPPER, [5, 1], [-12, 1]),
        (4, [3, 3, 2], [-8, 3, 2]),
        (BIG_PEPPER, [8, 0], [16, 0]),
        (3, [3, 3], [3, 3]),
        (SMALL_PEPPER, [5, 1], [-6, 1]),
        (SMALL_PEPPER, [7, 1, 0], [-8, 1, 0]),
        (BIG_PEPPER, [6, 0], [12, 0]),
        (BIG_PEPPER, [7, 0, 1], [-16, 0, 1]),
    ],
)
def test_the_worked_scores_and_the_edges_beside_them(bid, tricks, points):
    assert score_hand(AuctionCall(0, bid), tricks).points == points


def test_the_fourth_seat_declares_for_the_second_side():
    assert score_hand(AuctionCall(3, 4), [3, 3]).points == [3, -6]


@pytest.mark.parametrize(("bid", "scores"), [("1", [6, 0]), ("small", [6, 0]), ("big", [12, 0])])
def test_a_hand_is_played_out_and_scored(bid, scores):
    table = Pepper(hands=ALL_TRUMPS).declare("H", bid).play("JH 9H 9S 9C").play_out()
    assert table.scores == scores
    assert table.game.table.dealer == 0


def test_partners_share_their_tricks():
    # South holds every trump, and North has bid.
    assert Pepper(hands=ALL_TRUMPS).declare("S", "4").play_out().scores[0] >= 4


def test_the_game_ends_after_the_hand_that_reaches_the_target():
    table = Pepper(2, target_score=16).declare("H", "big").play_out()
    outcome = table.game.outcome
    assert (table.scores, outcome.ending, outcome.winners) == ([16, 0], TARGET_REACHED, [0])
    assert table.refusal("pass").reason is Reason.GAME_OVER
    assert table.refusal("resign", seat=1).reason is Reason.GAME_OVER


def test_one_short_of_the_target_plays_on():
    assert Pepper(2, target_score=17).declare("H", "big").play_out().game.outcome is None


def test_sides_tied_for_the_highest_all_win():
    table = Pepper(2, FOUR_EACH, target_score=4).declare("none").play(SPLIT_TRICKS)
    assert (table.scores, table.game.outcome.winners) == ([4, 4], [0, 1])


def test_a_defender_can_win_the_game():
    table = Pepper(2, FOUR_EACH, target_score=4).declare("none", "5").play(SPLIT_TRICKS)
    assert (table.scores, table.game.outcome.winners) == ([-8, 4], [1])


def test_thrown_in_hands_count_towards_the_hand_limit():
    table = Pepper(2, hand_limit=2).do("pass, pass, pass")
    assert table.game.outcome is None
    outcome = table.do("pass").game.outcome
    assert (outcome.ending, outcome.winners) == (HAND_LIMIT, [0, 1])


def test_a_seat_resigns_out_of_turn_for_its_whole_side_and_the_hand_is_not_scored():
    table = Pepper().declare("H").play("JH 9H TH 9D")
    table.game.apply(2, RESIGN)
    assert (table.scores, table.game.outcome.winners) == ([0, 0], [1])


def test_after_a_resignation_the_highest_other_sides_win():
    table = Pepper(3).declare("H", "big").play_out()
    leader_resigns, other_resigns = table.game.copy(), table.game.copy()
    leader_resigns.apply(0, RESIGN)
    other_resigns.apply(1, RESIGN)
    assert (leader_resigns.outcome.winners, other_resigns.outcome.winners) == ([1, 2], [0])


def test_after_an_abort_the_scores_stand_and_nobody_wins():
    table = Pepper(3).declare("H", "big").play_out()
    table.game.apply(None, ABORT)
    assert (table.scores, table.game.outcome.winners) == ([16, 0, 0], [])


@pytest.mark.parametrize(
    "rules",
    [
        {"target_score": 0},
        {"target_score": 1001},
        {"target_score": "３０"},
        {"min_bid": 6},
        {"auction": "dutch"},
        {"stick_the_dealer": "maybe"},
        {"hand_limit": -1},
        {"board": "*"},
    ],
)
def test_a_bad_table_rule_is_refused_by_name(rules):
    refusal = refusal_of(lambda: deal("pepper", 4, 0, **rules))
    assert refusal.reason is Reason.BAD_TABLE_RULE
    assert next(iter(rules)) in refusal.message
