import pytest

from tablewright.games.pepper.events import ThrownIn
from tablewright.games.pepper.reasons import PepperReason
from tablewright.games.refusal import Reason
from tests.games.pepper.tables import Pepper

TRUMPS = ["trump C", "trump D", "trump H", "trump S", "trump none"]


@pytest.mark.parametrize(("players", "highest"), [(4, 5), (3, 7), (2, 7)])
def test_the_bids_are_one_to_one_less_than_the_tricks_then_both_peppers(players, highest):
    numbers = [f"bid {number}" for number in range(1, highest + 1)]
    assert Pepper(players).legal() == ["pass", *numbers, "bid small", "bid big"]


@pytest.mark.parametrize(("players", "bid"), [(4, 6), (4, 7), (4, 0), (3, 8), (2, 9), (2, 10**30)])
def test_no_other_number_may_be_bid(players, bid):
    assert Pepper(players).refusal(f"bid {bid}").reason is PepperReason.BID_OUT_OF_RANGE


@pytest.mark.parametrize(
    ("players", "bid", "cause"),
    [
        (4, 0, "at least one trick"),
        (4, 6, "6 tricks, and the highest number bid is 5"),
        (3, 10, "8 tricks, and the highest number bid is 7"),
        (4, 2, "The lowest bid at this table is 3"),
    ],
)
def test_a_refused_bid_is_told_its_own_cause(players, bid, cause):
    assert cause in Pepper(players, min_bid=3).refusal(f"bid {bid}").message


def test_a_bid_out_of_turn_is_refused_for_the_turn_and_not_for_its_number():
    assert Pepper().refusal("bid 9", seat=1).reason is Reason.NOT_YOUR_TURN


def test_a_bid_must_beat_the_highest():
    table = Pepper().do("bid 3")
    assert table.refusal("bid 3").reason is PepperReason.BID_TOO_LOW
    assert table.legal() == ["pass", "bid 4", "bid 5", "bid small", "bid big"]
    assert table.do("bid small").legal() == ["pass", "bid big"]


def test_a_seat_may_outbid_its_partner():
    assert Pepper().do("bid 2, pass, bid 3, pass, pass, pass").turn == 2


def test_a_seat_that_passed_may_bid_later():
    table = Pepper().do("pass, bid 1, pass, pass, bid 2, pass, pass")
    assert "bid 3" in table.legal()
    assert (table.do("pass").turn, table.legal()) == (0, TRUMPS)


def test_the_last_seat_bidding_gives_the_others_another_turn():
    assert Pepper().do("pass, pass, pass, bid 1").legal()[:2] == ["pass", "bid 2"]


@pytest.mark.parametrize("auction", ["open", "pass_is_final", "one_round"])
def test_big_pepper_ends_any_auction_at_once(auction):
    table = Pepper(auction=auction).do("pass, bid big")
    assert (table.turn, table.legal()) == (1, TRUMPS)


@pytest.mark.parametrize("auction", ["open", "pass_is_final", "one_round"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_if_all_pass_the_hand_is_thrown_in_and_the_deal_moves_on(players, auction):
    table = Pepper(players, auction=auction).do(",".join(["pass"] * players))
    assert any(isinstance(event, ThrownIn) for event in table.events)
    assert not any(table.scores)
    assert (table.game.table.dealer, table.turn) == (0, 1)


def test_under_pass_is_final_a_seat_that_passed_is_skipped():
    table = Pepper(auction="pass_is_final").do("pass, bid 1, pass, bid 2")
    assert table.turn == 1
    assert table.do("bid 3").turn == 3
    assert (table.do("pass").turn, table.legal()) == (1, TRUMPS)


def test_under_pass_is_final_the_last_seat_left_wins_with_its_first_bid():
    table = Pepper(auction="pass_is_final").do("pass, pass, pass, bid 1")
    assert (table.turn, table.legal()) == (3, TRUMPS)


def test_under_one_round_every_seat_speaks_once():
    table = Pepper(auction="one_round").do("bid 1, pass, bid 2, pass")
    assert (table.turn, table.legal()) == (2, TRUMPS)


@pytest.mark.parametrize("auction", ["open", "pass_is_final", "one_round"])
def test_a_stuck_dealer_may_not_pass(auction):
    table = Pepper(stick_the_dealer=True, auction=auction).do("pass, pass, pass")
    assert table.refusal("pass").reason is PepperReason.DEALER_MUST_BID
    assert "pass" not in table.legal()


def test_the_dealer_is_not_stuck_once_there_is_a_bid():
    assert Pepper(stick_the_dealer=True).do("pass, bid 1, pass").refusal("pass") is None


def test_min_bid_sets_the_lowest_number():
    table = Pepper(min_bid=4)
    assert table.refusal("bid 3").reason is PepperReason.BID_TOO_LOW
    assert table.legal() == ["pass", "bid 4", "bid 5", "bid small", "bid big"]


def test_each_phase_takes_only_its_own_kind_of_action():
    table = Pepper()
    for allowed, others in [
        ("bid big", ["trump H", "play JH"]),
        ("trump H", ["pass", "play JH"]),
        ("play JH", ["bid 5", "trump S"]),
    ]:
        assert {table.refusal(other).reason for other in others} == {Reason.WRONG_PHASE}
        table.do(allowed)
