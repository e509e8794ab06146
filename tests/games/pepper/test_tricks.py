from itertools import combinations

import pytest

from tablewright.games.cards import CLUBS, DIAMONDS, HEARTS, SPADES, parse_card
from tablewright.games.pepper.reasons import PepperReason
from tablewright.games.pepper.tricks import NO_TRUMP, RANKINGS
from tablewright.games.refusal import Reason
from tests.games.pepper.tables import Pepper

BOWER_IN_EAST = ["AH KH QH AD AS 9C", "JD 9D KS QS AC KC", "TH JH KD JS TS QC", "QD TD 9H 9S JC TC"]
JD_IS_A_HEART = "With hearts as trump, JD belongs to hearts and not to diamonds."


@pytest.mark.parametrize(
    ("trump", "high_to_low"),
    [
        (HEARTS, "JH JD AH KH QH TH 9H"),
        (DIAMONDS, "JD JH AD KD QD TD 9D"),
        (CLUBS, "JC JS AC KC QC TC 9C"),
        (SPADES, "JS JC AS KS QS TS 9S"),
        (HEARTS, "AS KS QS JS TS 9S"),
        (HEARTS, "AD KD QD TD 9D"),
        (NO_TRUMP, "AH KH QH JH TH 9H"),
    ],
)
def test_the_higher_card_of_a_suit_wins_whichever_is_led(trump, high_to_low):
    for high, low in combinations(map(parse_card, high_to_low.split()), 2):
        assert RANKINGS[trump].winning_place([high, low]) == 0
        assert RANKINGS[trump].winning_place([low, high]) == 1


def test_the_declarer_leads_any_card():
    table = Pepper().do("pass, bid 2, pass, pass, pass, trump S")
    assert (table.turn, len(table.legal())) == (1, 6)


def test_left_bower_must_follow_a_trump_lead():
    refusal = Pepper(hands=BOWER_IN_EAST).declare("H").play("AH").refusal("play AC")
    assert refusal.reason is PepperReason.MUST_FOLLOW_SUIT
    assert refusal.message == "Hearts were led and you hold JD, a trump."


@pytest.mark.parametrize(
    ("hands", "led", "tried", "sentence"),
    [
        (None, "AH", "KS", "Hearts were led and you hold 9H."),
        (None, "JD", "KS", f"Hearts were led and you hold 9H. {JD_IS_A_HEART}"),
        (BOWER_IN_EAST, "AD", "JD", f"Diamonds were led and you hold 9D. {JD_IS_A_HEART}"),
        (None, "AH", "AH", "You do not hold AH. It has been played already."),
        (None, "AH", "2H", "You do not hold 2H. Pepper is played with the nines to the aces only."),
        (None, "AH", "TH", "You do not hold TH."),
    ],
)
def test_a_refused_card_is_told_its_own_cause(hands, led, tried, sentence):
    assert Pepper(hands=hands).declare("H").play(led).refusal(f"play {tried}").message == sentence


def test_left_bower_does_not_follow_its_printed_suit():
    assert Pepper(hands=BOWER_IN_EAST).declare("H").play("AD").legal() == ["play 9D"]


def test_leading_the_left_bower_leads_trumps():
    assert Pepper().declare("H").play("JD").legal() == ["play 9H", "play QH"]


def test_at_no_trump_a_jack_keeps_its_suit():
    assert Pepper(hands=BOWER_IN_EAST).declare("none").play("AD").legal() == ["play 9D", "play JD"]


def test_a_seat_that_cannot_follow_need_not_trump():
    assert len(Pepper().declare("C").play("JD").legal()) == 6


def test_the_lowest_trump_beats_the_ace_led_and_its_player_leads_next():
    assert Pepper().declare("D").play("AH 9H TH 9D").turn == 3


def test_a_discard_never_wins():
    assert Pepper().declare("none").play("JD AC KD 9D").turn == 2


@pytest.mark.parametrize("card", ["QH", "2H", "JK"])
def test_a_card_must_be_held(card):
    assert Pepper().declare("H").refusal(f"play {card}").reason is Reason.CARD_NOT_HELD


def test_a_card_cannot_be_played_twice():
    table = Pepper().declare("H").play("JH 9H TH 9D")
    assert table.refusal("play JH").reason is Reason.CARD_NOT_HELD
