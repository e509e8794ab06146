import pytest

from tablewright.games.cards import parse_card
from tablewright.games.ginny_o import melds
from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.refusal import Reason
from tests.games.ginny_o import slow_rules
from tests.games.ginny_o.positions import SMALL_BOARD, Position, about_to_play, across, down, suit

HEARTS = across("g8", "7H 8H 9H")


def refusal(laid, placements, **fields):
    return about_to_play(laid, placements, **fields).refusal(f"play {placements}")


def is_legal(laid, placements, **fields):
    position = about_to_play(laid, placements, **fields)
    position.do(f"play {placements}")
    return len(position.table.board.covered) == len((laid + " " + placements).split())


@pytest.mark.parametrize(
    "meld",
    ["5C 5D 5H", "5S 5C 5H 5D", "AH 2H 3H", "QH KH AH", "9S 8S 7S", "AH KH QH", "3H 2H AH"],
)
def test_sets_in_any_order_and_runs_either_way_are_melds(meld):
    assert is_legal("", across("g8", meld))
    assert is_legal("", down("h7", meld))


@pytest.mark.parametrize(
    "line",
    [
        "5C 5D",
        "5C 6C",
        "KH AH 2H",
        "2H AH KH",
        "5H 7H 6H",
        "5H 6H 8H",
        "5H 6S 7H",
        "5H 6H 5H",
        "5H 5S 5H",
        "5H 5S JK=5S",
        "5C 5D 5H 5S JK=5C",
        "5C 5D 5H 6H",
    ],
)
def test_any_other_line_is_refused(line):
    assert refusal("", across("g8", line), players=3) is GinnyOReason.NOT_A_MELD


def test_the_listed_melds_are_those_of_the_rule_book():
    listed = [meld.cards for same_length in melds.MELDS for meld in same_length]
    assert sorted(listed) == sorted([parse_card(c) for c in meld] for meld in slow_rules.MELDS)
    assert len(listed) == 13 * 48 + 8 * sum(range(2, 13))


def test_a_run_holds_thirteen_tiles_and_no_second_ace():
    twelve = across("b8", suit("H", "23456789TJQK"))
    assert is_legal(twelve, "AH@a8")
    assert is_legal(twelve, "AH@n8")
    assert refusal(twelve, "AH@a8 AH@n8", players=3) is GinnyOReason.NOT_A_MELD
    assert refusal(twelve + "AH@a8", "JK=AH@n8") is GinnyOReason.NOT_A_MELD


def test_eight_tiles_make_one_play():
    assert is_legal("", across("d8", suit("S", "23456789")))


def test_a_joker_may_stand_for_a_tile_that_is_on_the_board():
    assert is_legal(HEARTS, across("c3", "8C 8D JK=8H"))


def test_a_joker_stays_what_it_was_named():
    laid = across("g8", "8C 8D JK=8H")
    assert is_legal(laid, "8S@j8")
    assert refusal(laid, "8H@j8") is GinnyOReason.NOT_A_MELD


def test_a_tile_must_be_on_the_rack():
    position = Position("", "7H 8H JK")
    assert position.refused("play 7H@g8 8H@h8 9H@i8").message == "You do not hold 9H."
    twice = position.refused("play 7H@g8 JK=8H@h8 JK=9H@i8")
    assert (twice.reason, twice.message) == (Reason.CARD_NOT_HELD, "You hold only 1 of JK.")


def test_a_tile_does_not_serve_as_a_joker():
    assert Position("", "7H 8H 9H").refusal("play 7H@g8 8H@h8 JK=9H@i8") is Reason.CARD_NOT_HELD


def test_of_two_copies_only_the_played_one_leaves_the_rack():
    position = Position("", "7H 7H 8H 9H", players=4)
    position.do(f"play {HEARTS}")
    assert parse_card("7H") in position.table.racks[0]


@pytest.mark.parametrize("square", ["p8", "h16", "z26", "h27", "h0", "a999999999999"])
def test_a_square_must_be_on_the_board(square):
    assert refusal(HEARTS, f"TH@{square}") is GinnyOReason.OFF_THE_BOARD


def test_a_line_does_not_wrap_round_the_edge():
    laid = across("h8", suit("H", "23456789"))
    assert refusal(laid, "TH@a9") is GinnyOReason.NOT_A_MELD
    assert refusal(laid, across("a9", "TH JH QH")) is GinnyOReason.NOT_CONNECTED


def test_a_square_takes_one_tile():
    assert refusal(HEARTS, "9S@i8") is GinnyOReason.SQUARE_TAKEN
    assert refusal("", "7H@g8 8H@h8 9H@h8") is GinnyOReason.SQUARE_TAKEN


@pytest.mark.parametrize("placements", ["6H@f8 7S@g7 7D@g6", "6H@f7 TH@j8", "6H@f7 TH@j8 2S@f9"])
def test_the_tiles_lie_in_one_row_or_column(placements):
    assert refusal(HEARTS, placements) is GinnyOReason.NOT_IN_ONE_LINE


def test_a_play_leaves_no_gap():
    assert refusal("", "7H@g8 8H@h8 9H@j8") is GinnyOReason.GAP_IN_PLAY
    assert refusal(HEARTS, "TH@j8 QH@l8") is GinnyOReason.GAP_IN_PLAY
    assert refusal(HEARTS, "8S@h7 8D@h10") is GinnyOReason.GAP_IN_PLAY


def test_old_tiles_may_fill_the_space_between_new_ones():
    assert is_legal(HEARTS, "6H@f8 TH@j8")


def test_one_tile_may_lengthen_a_meld_either_way():
    assert is_legal(HEARTS, "6H@f8")
    assert is_legal(down("h7", "7H 8H 9H"), "TH@h10")


@pytest.mark.parametrize(("laid", "placement"), [("", "7H@h8"), (HEARTS, "2S@c3")])
def test_a_tile_may_not_lie_alone(laid, placement):
    assert refusal(laid, placement) is GinnyOReason.NOT_A_MELD


def test_no_line_has_two_tiles():
    assert refusal(HEARTS, "7S@g7") is GinnyOReason.NOT_A_MELD
    assert refusal(HEARTS, across("g9", "7S 8S 9S")) is GinnyOReason.NOT_A_MELD


def test_the_first_play_covers_the_centre_and_no_other_red_will_do():
    assert refusal("", across("i8", "7H 8H 9H")) is GinnyOReason.MUST_COVER_CENTRE
    assert refusal("", across("c3", "7H 8H 9H")) is GinnyOReason.MUST_COVER_CENTRE
    assert is_legal("", across("c3", "7H 8H 9H"), board=SMALL_BOARD)


@pytest.mark.parametrize("square", ["a1", "j9", "d3"])
def test_a_new_section_needs_a_red_square(square):
    assert refusal(HEARTS, across(square, "2S 3S 4S")) is GinnyOReason.NOT_CONNECTED


def test_a_play_that_touches_a_section_may_use_up_a_red_square():
    laid = HEARTS + across("j8", "TH JH QH KH")
    assert is_legal(laid, "AH@n8")
    assert refusal(laid + "AH@n8", down("n7", "2S 3S 4S")) is GinnyOReason.SQUARE_TAKEN


@pytest.mark.parametrize(
    ("other", "placements"),
    [
        (across("b8", "2H 3H 4H"), "5H@e8 6H@f8"),
        (across("b8", "2H 3H 4H 5H"), "6H@f8"),
        (down("h2", "2H 3H 4H"), down("h5", "5H 6H 7H")),
        (across("k3", "5C 5D 5S"), down("j3", "5H 6H 7H 8H 9H TH")),
    ],
)
def test_no_play_joins_two_sections(other, placements):
    assert refusal(HEARTS + other, placements, players=3) is GinnyOReason.JOINS_SECTIONS


def test_a_new_section_is_another_section_at_once():
    position = Position(HEARTS, "2H 3H 4H 5H 6H")
    position.do("play " + across("b8", "2H 3H 4H"))
    position.apply(None, position.legal_actions()[-1])
    assert position.refusal("play 5H@e8 6H@f8") is GinnyOReason.JOINS_SECTIONS
