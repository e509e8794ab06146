"""What stands around the notation: the prefixes of lists, mail and chats, and headings."""

import pytest

from tablewright.engine.open_state import write_state
from tests.sheets.sheets import GINNY_O, PEPPER, complaint, faults, read, with_line

MARKERS = [
    *[
        "{}. ",
        "{}.",
        "{}) ",
        "({}) ",
        "{} ",
        "{}: ",
        "   {}\t",
        "{},",
        "- ",
        "* ",
        "+ ",
        "• ",
        "– ",
    ],
    *[
        "> ",
        ">",
        ">> ",
        "> > ",
        "| ",
        "> {}. ",
        "[12:{:02}] ",
        "[3/12/27, 9:{:02} PM] ",
        "12:{:02} ",
    ],
]
SENDERS = ["a. ", "Eve: ", "<Eve> ", "[12:01] Eve Lee: ", "12/03/2027, 12:01 - Eve: ", "// ", "=> "]
SHORT = "game pepper\nplayers Ann Bo\ndealer Bo\nAnn bid 3\n"


def prefixed(sheet, prefix):
    lines = enumerate(sheet.splitlines(), 1)
    return "".join(f"{prefix.format(number)}{line}\n" for number, line in lines)


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize("sheet", [PEPPER, GINNY_O], ids=["pepper", "ginny-o"])
def test_the_markers_of_a_list_or_a_mail_are_read_past(sheet, marker):
    assert write_state(read(prefixed(sheet, marker))) == write_state(read(sheet))


@pytest.mark.parametrize("marker", MARKERS)
def test_a_marked_game_is_judged_wherever_it_stands(marker):
    marked = prefixed(SHORT + "Bo bid 2", marker)
    assert faults(marked + SHORT) == [("BID_TOO_LOW", 5), None]
    assert faults(SHORT + marked) == [None, ("BID_TOO_LOW", 9)]


def test_only_the_moves_may_be_numbered():
    assert faults(with_line(SHORT, 4, "1. Ann bid 3", "2. Bo bid 2")) == [("BID_TOO_LOW", 5)]


def test_a_quoted_mail_keeps_its_blank_lines_comments_and_headings():
    mail = prefixed(f"Friday\n{SHORT}\n# a note\n\nSaturday\n{SHORT}", "> ")
    assert faults(f"On Monday, Eve wrote:\n{mail}") == [None, None]


def test_code_fences_and_rulers_say_nothing():
    assert faults(f"```text\n{SHORT}```\n-----\n```\n{SHORT}```\n") == [None, None]


def test_a_player_whose_name_is_a_marker_keeps_it():
    game = read("- game pepper\n- players 1. >\n- dealer >\n- 1. bid 3\n> resign")
    assert (game.names(), game.outcome.winners) == (["1.", ">"], [0])


@pytest.mark.parametrize("numbers", ["24 0", "24, 0,", "> 24 0"])
def test_numbers_alone_are_not_taken_for_markers(numbers):
    assert faults(SHORT + numbers) == [("UNREADABLE_LINE", 5)]


@pytest.mark.parametrize("sender", SENDERS)
@pytest.mark.parametrize("length", [2, 4])
def test_a_game_under_any_other_prefix_is_refused_wherever_it_stands(sender, length):
    chat = prefixed("\n".join(SHORT.splitlines()[:length]), sender)
    assert faults(chat) == [("UNREADABLE_LINE", 1)]
    assert faults(chat + SHORT) == [("UNREADABLE_LINE", 1), None]
    assert faults(SHORT + chat + SHORT) == [None, ("UNREADABLE_LINE", 5), None]
    assert f"{sender.split()[-1]}' stands before the statement" in complaint(chat)


@pytest.mark.parametrize("sender", [*SENDERS, "Bo: "])
@pytest.mark.parametrize("number", [2, 3, 4])
def test_any_other_prefix_on_one_line_is_named(sender, number):
    sheet = with_line(SHORT, number, sender + SHORT.splitlines()[number - 1])
    assert faults(sheet) == [("UNREADABLE_LINE", number)]
    assert "stands before the statement" in complaint(sheet)


@pytest.mark.parametrize("line", ["**game pepper**", "`game pepper`", "\u2060game pepper"])
def test_a_game_line_in_markup_is_no_title(line):
    assert faults(SHORT.replace("game pepper", line) + SHORT) == [("UNREADABLE_LINE", 1), None]


@pytest.mark.parametrize("above", ["Ann bid 3", "1. Ann bids 3", "Eve: Ann trump H"])
def test_one_move_above_the_first_game_is_no_title(above):
    assert faults(f"{above}\n{SHORT}") == [("UNREADABLE_LINE", 1), None]


def test_a_short_game_of_an_unknown_name_is_no_title():
    assert faults(f"game chess\nplayers Ann Bo\n{SHORT}") == [("UNKNOWN_RULESET", 1), None]


HEADINGS = [
    *["Saturday", "Game 2", "GAME TWO", "Round 2", "Table 3", "12 March 2027", "2027-03-12"],
    *["Second game: Pepper", "Score sheet", "Saturday\n========\nGame 2", "Game 2\nThe final"],
    *["Game 2: Ann v Bo", "Saturday: Ann v Bo", "Суббота", "Same as before"],
]


@pytest.mark.parametrize("heading", HEADINGS)
def test_a_heading_may_stand_above_any_game(heading):
    assert faults(f"{heading}\n{SHORT}\n{heading}\n{GINNY_O}\n{heading}\n\n{SHORT}") == [None] * 3


def test_a_heading_needs_no_blank_line_if_no_move_could_stand_there():
    assert faults(f"{SHORT}Game 2\n{SHORT}abort\nSaturday\n{SHORT}") == [None] * 3


def test_a_heading_hard_under_a_running_game_is_refused_with_the_fix():
    sheet = f"{SHORT}Saturday\n{SHORT}"
    assert faults(sheet) == [("UNREADABLE_LINE", 5), None]
    assert "blank line" in complaint(sheet)


def test_a_heading_stands_only_above_a_game():
    assert faults(f"{SHORT}\nSaturday\n") == [("UNREADABLE_LINE", 6)]
    assert faults(f"{SHORT}\nSaturday\nBo pass\n{SHORT}") == [("UNREADABLE_LINE", 6), None]


@pytest.mark.parametrize(
    "slip",
    [
        *["Bo", "Bo bdi 4", "Bob bid 4", "Bob bdi 4", "Eve pass", "Eve passses", "Eve resgin"],
        *["Bobid4", "bid 4", "pass", "JH", "Eve lays JH", "abrot", "deeler Ann", "deal Ann"],
        *["scroe 3 4", "3 4", '"Bo pass', "> Eve bdi 4", "[12:01] Eve Lee: Bo pass"],
    ],
)
def test_a_mistyped_move_is_never_taken_for_a_heading(slip):
    assert faults(f"{SHORT}\n{slip}\n\n{SHORT}") == [("UNREADABLE_LINE", 6), None]
    assert faults(f"{SHORT}\n{slip}\n\nGame 2\n{SHORT}") == [("UNREADABLE_LINE", 6), None]
    assert faults(f"{SHORT}\nGame 2\n{slip}\n{SHORT}") == [None, ("UNKNOWN_RULESET", 6), None]
