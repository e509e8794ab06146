import pytest

from tablewright.games.ginny_o.melds import RUN, SET
from tablewright.games.ginny_o.reasons import GinnyOReason
from tests.games.ginny_o.positions import about_to_play, across, down

WORKED = [
    ("7H@g8 8H@h8 9H@i8 ", 24),
    ("TH@j8 JH@k8 ", 30),
    ("7S@g7 7D@g6 ", 28),
    ("AC@c3 AD@d3 JK=AS@e3 ", 60),
    ("QH@l8 KH@m8 AH@n8 ", 42),
]
HEARTS = WORKED[0][0]


def laid_before(play):
    return "".join(placements for placements, _ in WORKED[:play])


def points(laid, placements, **rules):
    return about_to_play(laid, placements, **rules).points(placements)


def middle_row(marks):
    return "/".join(["." * len(marks)] * 3 + [marks] + ["." * len(marks)] * 3)


@pytest.mark.parametrize("play", range(len(WORKED)))
def test_the_worked_scores(play):
    placements, expected = WORKED[play]
    position = about_to_play(laid_before(play), placements, scores=[100, 7])
    assert position.points(placements) == expected
    assert position.table.scores == [100 + expected, 7]


@pytest.mark.parametrize(("placement", "line"), [("8S@h7", "7S 8S"), ("2H@o8", "KH AH 2H")])
def test_the_worked_refusals(placement, line):
    refusal = about_to_play(laid_before(5), placement).refused(f"play {placement}")
    assert refusal.reason is GinnyOReason.NOT_A_MELD
    assert line in refusal.message


def test_extensions_rescore_adds_the_old_meld():
    assert points(HEARTS, "TH@j8 JH@k8", extensions_rescore=True) == 54


def test_rescored_tiles_are_not_multiplied():
    old = 7 + 8 + 9 + 10 + 10
    assert points(laid_before(4), "QH@l8 KH@m8 AH@n8", extensions_rescore=True) == 42 + old


def test_rescoring_does_not_count_a_borrowed_tile_twice():
    assert points(HEARTS, "7S@g7 7D@g6", extensions_rescore=True) == 28


def test_a_rescored_ace_keeps_its_value_and_a_joker_has_none():
    assert points(across("g8", "AC JK=AD AH"), "AS@j8", extensions_rescore=True) == 45
    assert points(across("g8", "AC 2C 3C"), "4C@j8", extensions_rescore=True) == 10


@pytest.mark.parametrize(
    ("meld", "expected"),
    [
        ("AS 2S 3S", 6),
        ("QS KS AS", 21),
        ("AS AH AD", 45),
        ("JS JH JD", 30),
        ("JK=AS AH AD", 30),
        ("JK=9S TS JK=JS", 10),
    ],
)
def test_the_values_of_tiles(meld, expected):
    assert points("", across("g8", meld)) == expected


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ("*......", 4 + 5 + 6),
        ("*Y.....", 4 + 10 + 6),
        ("*.G....", 4 + 5 + 18),
        ("*R.....", 15 * 2),
        ("*B.....", 15 * 3),
        ("*RB....", 15 * 6),
        ("*BB....", 15 * 9),
        ("*GR....", (4 + 15 + 6) * 2),
        ("*..B...", 15),
    ],
)
def test_the_colours(marks, expected):
    assert points("", across("a4", "4S 5S 6S"), board=middle_row(marks)) == expected


def test_a_square_counts_only_when_first_covered():
    laid = across("a4", "4S 5S 6S")
    assert points(laid, "5H@b5 5D@b6", board=middle_row("*G.....")) == 15
    assert points(laid, "5H@b5 5D@b6", board=middle_row("*B.....")) == 15


def test_a_borrowed_ace_takes_its_value_in_the_new_meld():
    assert points(across("g8", "3H 2H AH"), "AS@i7 AD@i9") == 45
    assert points(across("g8", "AC AS AH"), "2H@i7 3H@i6") == 1 + 2 + 3 * 2


def test_a_borrowed_joker_is_worth_nothing():
    assert points(across("g8", "7H JK=8H 9H"), "8S@h7 8D@h9") == 16


def test_a_tile_in_two_lines_scores_in_both_with_its_square():
    # The new set is (6 * 3 + 6 + 6) * 2 and the lengthened run is 6 * 3.
    board = "......./......./...R.../*..G.../......./......./......."
    assert points(across("a4", "3S 4S 5S"), down("d3", "6H 6S 6D"), board=board) == 60 + 18


def test_an_ace_in_two_lines_has_two_values():
    assert points(across("g8", "JH QH KH"), down("j8", "AH AS AD")) == 1 + (15 + 30 + 15)


# Two arms of one section reach row 8, with 5H on h8 and 7H on j8.
HOOK = down("h6", "5D 5C 5H") + across("i6", "6D 7D") + down("j7", "7S 7H")


def test_one_tile_between_two_borrowed_tiles_scores_all_three():
    assert points(HOOK, "6H@i8") == 5 + 6 + 7


def test_a_play_that_bridges_a_meld_and_a_borrowed_tile_leaves_out_only_the_meld():
    laid = HOOK + across("f8", "3H 4H")
    assert points(laid, "6H@i8") == 6 + 7
    assert points(laid, "6H@i8", extensions_rescore=True) == 6 + 7 + 12


def test_a_play_that_bridges_two_melds_leaves_out_both():
    laid = HOOK + across("f8", "3H 4H") + across("k8", "8H 9H")
    assert points(laid, "6H@i8") == 6
    assert points(laid, "6H@i8", extensions_rescore=True) == 6 + 12 + 24


def test_a_score_comes_with_its_reasons():
    placements = down("k7", "JS JH JD")
    position = about_to_play(HEARTS + "TH@j8", placements, extensions_rescore=True)
    along, crossing = position.do(f"play {placements}")[0].lines
    assert (along.kind, along.values, along.factors) == (SET, [10, 10, 10], [1, 2, 1])
    assert (along.multiplier, along.rescored, along.points) == (1, 0, 40)
    assert [each.square_name() for each in crossing.placements] == ["g8", "h8", "i8", "j8", "k8"]
    assert (crossing.kind, crossing.factors) == (RUN, [0, 0, 0, 0, 2])
    assert (crossing.rescored, crossing.points) == (34, 54)
