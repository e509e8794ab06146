"""Score sheets as people type them, and what is said of a line that is wrong."""

import codecs
import re
import unicodedata

import pytest

from tablewright.command_line.text_files import decode
from tablewright.engine.open_state import write_state
from tablewright.sheets.lines import MAX_WORDS_IN_GAME
from tests.sheets.sheets import GINNY_O, PEPPER, PLAYED_OUT, faults, read, with_line, without_hands

SMALL_BOARD = ["......."] * 3 + ["...*..."] + ["......."] * 3


def suits_as(symbols, selector=""):
    by_letter = dict(zip("CDHS", symbols, strict=True))
    suit = r"(?:(?<=\b[2-9TJQKA])|(?<=trump ))[CDHS]\b"
    return lambda sheet: re.sub(suit, lambda found: by_letter[found[0]] + selector, sheet)


SPELLINGS = {
    "upper case": lambda sheet: re.sub("(?m)^(?!players).*", lambda line: line[0].upper(), sheet),
    "lower case": lambda sheet: re.sub("(?m)^(?!players).*", lambda line: line[0].lower(), sheet),
    "PLAYERS": lambda sheet: sheet.replace("players", "PLAYERS"),
    "10 for T": lambda sheet: re.sub(r"\bT([CDHS])\b", r"10\1", sheet),
    "suit symbols": suits_as("♣♦♥♠"),
    "emoji suits": suits_as("♣♦♥♠", "\ufe0f"),
    "hollow suits": suits_as("♧♢♡♤"),
    "commas": lambda sheet: sheet.replace(" ", ","),
    "commas and spaces": lambda sheet: sheet.replace(" ", ", "),
    "semicolons": lambda sheet: sheet.replace(" ", "; "),
    "tabs": lambda sheet: sheet.replace(" ", "\t"),
    "full-width commas": lambda sheet: sheet.replace(" ", "，"),
    "no-break spaces": lambda sheet: sheet.replace(" ", "\xa0"),
    "a colon after the first word": lambda sheet: re.sub(r"(?m)^(\w+)", r"\1:", sheet),
    "a colon after every word": lambda sheet: re.sub(r"(?<=\w) ", ": ", sheet),
    "blank lines": lambda sheet: "\n \n" + sheet.replace("\n", "\n\n\t\n"),
    "indents and empty cells": lambda sheet: sheet.replace("\n", ",,\n,,,\n  "),
    "comments": lambda sheet: sheet.replace("\n", "# it's \"fine\n# game pepper\n"),
    "quoted names": lambda sheet: sheet.replace("North", '"North"').replace("South", "“South”"),
    "single quotes": lambda sheet: sheet.replace("North", "'North'").replace("South", "‘South’"),
    "no last newline": str.rstrip,
    "CRLF": lambda sheet: sheet.replace("\n", "\r\n"),
    "CR": lambda sheet: sheet.replace("\n", "\r"),
    "verbs as in a sentence": lambda sheet: re.sub(
        r" (bid|trump|play|draw|exchange) ", r" \1s ", sheet.replace("pass", "passes")
    ),
    "UTF-8 with a BOM": lambda sheet: sheet.encode("utf-8-sig"),
    "UTF-16 LE": lambda sheet: codecs.BOM_UTF16_LE + sheet.encode("utf-16-le"),
    "UTF-16 BE": lambda sheet: codecs.BOM_UTF16_BE + sheet.encode("utf-16-be"),
}


def test_the_clean_sheets_give_the_scores_of_the_rules():
    assert read(PLAYED_OUT).table.scores == [5, 1]
    assert read(GINNY_O).table.scores == [24, 0]


@pytest.mark.parametrize("sheet", [PEPPER, GINNY_O + "North draw 5C\n"], ids=["pepper", "ginny-o"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_sheet_as_people_type_it_reads_as_a_clean_one(sheet, spelling):
    typed = SPELLINGS[spelling](sheet)
    assert typed != sheet
    assert write_state(read(typed)) == write_state(read(sheet))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        *[(typed, "trump H") for typed in ["trump hearts", "Trump: Heart", "trump ♥️"]],
        *[(typed, "trump none") for typed in ["no trump", "NOTRUMP", "trump no trump"]],
        *[(typed, "trump none") for typed in ["trump notrump", "no trumps", "trumps no trumps"]],
    ],
)
@pytest.mark.parametrize("prepare", [str, without_hands])
def test_trump_is_named_in_many_ways(typed, clean, prepare):
    games = [read(prepare(with_line(PEPPER, 13, f"North {call}"))) for call in (typed, clean)]
    assert write_state(games[0]) == write_state(games[1])


@pytest.mark.parametrize("name", ["Ginny-O", "ginny o", "GINNYO", "ginny_o"])
def test_a_games_name_is_hyphenated_in_any_way(name):
    assert read(with_line(GINNY_O, 1, f"game {name}")).table.scores == [24, 0]


@pytest.mark.parametrize(
    "title",
    [
        "Friday club",
        "Game night at Bo's",
        "Game 1",
        'The "final\n=========\n12 March 2027',
        "Score sheet\nFirst round",
        "Game night\nPlayers: the usual four",
        "Hand of the week",
    ],
)
def test_a_title_above_the_first_game_is_no_game(title):
    assert faults(f"{title}\n{PEPPER}") == [None]


@pytest.mark.parametrize(
    ("above", "fault"),
    [
        ("rule target_score 10", ("UNREADABLE_LINE", 1)),
        ("Title\nNorth play JH", ("UNREADABLE_LINE", 2)),
        ("score 3 -6", ("UNREADABLE_LINE", 1)),
        (with_line(PEPPER, 1, "gaem pepper"), ("UNREADABLE_LINE", 2)),
        (with_line(PEPPER, 1, "game peper"), ("UNKNOWN_RULESET", 1)),
    ],
)
def test_notation_above_the_first_game_is_not_taken_for_a_title(above, fault):
    assert faults(f"{above}\n{PEPPER}") == [fault, None]


@pytest.mark.parametrize("line", ["game chess", "game", "game pepper 4"])
def test_a_lone_game_of_an_unknown_name_is_refused(line):
    assert faults(with_line(PEPPER, 1, line)) == [("UNKNOWN_RULESET", 1)]


@pytest.mark.parametrize("names", [["Zoë", "Søren"], ["北", "Юг"], ["شمال", "दक्षिण"]])
def test_names_are_in_any_script_case_and_composition(names):
    head, body = GINNY_O.replace("North", names[0]).replace("South", names[1]).split("first")
    game = read(f"{head}first{unicodedata.normalize('NFD', body.upper())}")
    assert (game.names(), game.table.scores) == (names, [24, 0])


@pytest.mark.parametrize("first", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("second", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_break", ["\n", "\r"])
def test_files_with_and_without_a_mark_may_be_joined(first, second, line_break):
    sheet = f"game pepper{line_break}players Zoë René{line_break}"
    text = decode(sheet.encode(first) + sheet.encode(second))
    assert text.replace("\ufeff", "") == sheet.replace("\r", "\n") * 2
    assert faults(text) == [None, None]


@pytest.mark.parametrize("line_break", "\n\r\v\f\x85\u2028\u2029", ids=ascii)
def test_whatever_an_editor_shows_as_a_line_break_ends_a_comment(line_break):
    sheet = with_line(PEPPER, 10, "East bid 3").replace("\n", f" # note{line_break}")
    assert faults(sheet) == [("BID_TOO_LOW", 10)]


@pytest.mark.parametrize(
    "mark", "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ids=ascii
)
def test_direction_marks_are_ignored_wherever_they_stand(mark):
    game = read(mark + mark.join(GINNY_O.replace("South", '"Di Lee"')))
    assert (game.names(), game.table.scores) == (["North", "Di Lee"], [24, 0])


def test_a_name_that_is_a_keyword_or_holds_a_separator_is_quoted():
    game = read(GINNY_O.replace("North", '"Score"').replace("South", '"No. #1, Bo"'))
    assert game.names() == ["Score", "No. #1, Bo"]
    assert faults(GINNY_O.replace("North", "Score")) == [("UNREADABLE_LINE", 2)]


@pytest.mark.parametrize("sheet", [PLAYED_OUT, without_hands(PLAYED_OUT), GINNY_O])
def test_a_sheet_may_stop_at_any_point(sheet):
    lines = sheet.splitlines()
    for length in range(1, len(lines) + 1):
        assert faults("\n".join(lines[:length])) == [None], length


@pytest.mark.parametrize("sheet", [PLAYED_OUT, without_hands(PLAYED_OUT), GINNY_O])
@pytest.mark.parametrize("nonsense", ["oops", "North", "North juggle", '"North pass'])
def test_no_line_is_skipped_in_silence(sheet, nonsense):
    lines = sheet.splitlines()
    for place in range(1, len(lines) + 1):
        spoilt = "\n".join([*lines[:place], nonsense, *lines[place:]])
        assert faults(spoilt) == [("UNREADABLE_LINE", place + 1)]


@pytest.mark.parametrize(
    ("line", "text", "reason"),
    [
        (2, "players North", "BAD_PLAYERS"),
        (2, "players North NORTH South West", "BAD_PLAYERS"),
        (3, "players A B", "UNREADABLE_LINE"),
        (3, "rule target_score", "UNREADABLE_LINE"),
        (3, "rule target_score 0", "BAD_TABLE_RULE"),
        (3, "rule jokers true", "BAD_TABLE_RULE"),
        (4, "rule target_score 30", "BAD_TABLE_RULE"),
        (4, "dealer Eve", "UNREADABLE_LINE"),
        (4, "dealer West East", "UNREADABLE_LINE"),
        (4, "North bid 4", "WRONG_PHASE"),
        (6, "hand East QH 9H KS QS AC", "IMPOSSIBLE_CHANCE"),
        (6, "hand East QH 9H KS QS AC JH", "IMPOSSIBLE_CHANCE"),
        (6, "hand East QH 9H KS QS AC 2C", "IMPOSSIBLE_CHANCE"),
        (6, "hand North QH 9H KS QS AC KC", "IMPOSSIBLE_CHANCE"),
        (6, "hand East QH 9H KS QS AC KX", "UNREADABLE_LINE"),
        (9, "North bid 6", "BID_OUT_OF_RANGE"),
        (10, "East bid 3", "BID_TOO_LOW"),
        (10, "South pass", "NOT_YOUR_TURN"),
        (10, "rule min_bid 2", "UNREADABLE_LINE"),
        (10, "hand East QH 9H KS QS AC KC", "WRONG_PHASE"),
        (10, "dealer North", "IMPOSSIBLE_CHANCE"),
        (14, "North play QH", "CARD_NOT_HELD"),
        (14, "North play JH JD", "UNREADABLE_LINE"),
        (15, "East play KS", "MUST_FOLLOW_SUIT"),
        (18, "score 1 0", "WRONG_SCORE"),
        (18, "score 0 0 0", "UNREADABLE_LINE"),
        (18, "x" * 5000, "UNREADABLE_LINE"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_line_of_pepper_is_named_with_its_cause(line, text, reason):
    assert faults(with_line(PEPPER, line, text)) == [(reason, line)]


@pytest.mark.parametrize(
    ("line", "text", "reason"),
    [
        (5, "rack South 7H JH 3C 4S 6D 9C QD", "IMPOSSIBLE_CHANCE"),
        (6, "South draw 4D", "IMPOSSIBLE_CHANCE"),
        (6, "North play 7H@g8 8H@h8 9H@i8", "WRONG_PHASE"),
        (7, "North play 7H@g8 8H@h8 2C@i8", "NOT_A_MELD"),
        (7, "North play 7H 8H 9H", "UNREADABLE_LINE"),
        (8, "North draw AS", "IMPOSSIBLE_CHANCE"),
        (10, "South pass", "CANNOT_PASS"),
    ],
)
def test_a_bad_line_of_ginny_o_is_named_with_its_cause(line, text, reason):
    assert faults(with_line(GINNY_O, line, text)) == [(reason, line)]


def test_the_first_of_two_bad_lines_in_a_header_is_named():
    assert faults(with_line(PEPPER, 3, "rule min_bid 0", "score 9 9")) == [("BAD_TABLE_RULE", 3)]


def test_a_board_of_ones_own_is_a_line_for_each_row():
    def sheet(rows):
        return "game ginny-o\nplayers A B\n" + "".join(f"rule board {row}\n" for row in rows)

    assert read(sheet(" ".join(row) for row in SMALL_BOARD)).table.rules.layout.rows == SMALL_BOARD
    assert faults(sheet([*SMALL_BOARD[:5], "......", "......."])) == [("BAD_TABLE_RULE", 8)]
    assert faults(sheet([*SMALL_BOARD[:5], '"...', "......."])) == [("UNREADABLE_LINE", 8)]
    assert faults(sheet(SMALL_BOARD[:6])) == [("BAD_TABLE_RULE", 3)]


def test_the_plays_of_a_hand_that_is_played_out_show_its_cards():
    assert read(without_hands(PLAYED_OUT) + "score 5 1").table.scores == [5, 1]


def test_a_revoke_shows_when_the_card_is_played_later():
    swapped = with_line(with_line(PLAYED_OUT, 15, "East play QS"), 24, "East play 9H")
    assert faults(without_hands(swapped)) == [("MUST_FOLLOW_SUIT", 15)]


def test_a_card_under_the_wrong_name_does_not_make_an_earlier_line_a_revoke():
    # West has shown out of hearts, so the king of hearts would convict West of line 17.
    sheet = with_line(without_hands(PLAYED_OUT), 27, "West play KH")
    assert faults(sheet) == [("NOT_YOUR_TURN", 27)]


def test_a_card_played_twice_is_refused_the_second_time():
    sheet = with_line(without_hands(PLAYED_OUT), 23, "North play JH")
    assert faults(sheet) == [("CARD_NOT_HELD", 23)]


def test_when_no_deal_fits_the_play_that_made_it_so_is_named():
    # North's hand is known and has four trumps. Someone must hold the other three.
    sheet = re.sub("hand (East|South|West).*", "#", PEPPER)
    for line, play in {15: "East play KS", 16: "South play AD"}.items():
        sheet = with_line(sheet, line, play)
    assert faults(sheet) == [("MUST_FOLLOW_SUIT", 17)]


def test_a_hand_given_twice_alike_is_harmless():
    line = PEPPER.splitlines()[4]
    assert faults(with_line(PEPPER, 5, line, line)) == [None]


def test_the_deal_moves_clockwise():
    assert faults(PLAYED_OUT + "dealer North") == [None]
    assert faults(PLAYED_OUT + "dealer East") == [("IMPOSSIBLE_CHANCE", 39)]


@pytest.mark.parametrize("sheet", [PEPPER, GINNY_O], ids=["pepper", "ginny-o"])
def test_a_resignation_or_an_abort_ends_the_game_and_only_a_score_may_follow(sheet):
    score = sheet.splitlines()[-1]
    assert read(f"{sheet}North resign\n{score}").outcome.winners == [1]
    assert read(f"{sheet}North resigns").outcome.winners == [1]
    assert read(f"{sheet}abort\n{score}").outcome.winners == []
    assert faults(f"{sheet}abort\nNorth pass") == [("GAME_OVER", sheet.count("\n") + 2)]


def test_games_of_one_file_stand_alone_and_count_its_lines():
    sheet = PEPPER + "oops\n\n# next\n" + GINNY_O + "oops\r\n" + PEPPER
    assert faults(sheet) == [("UNREADABLE_LINE", 19), ("UNREADABLE_LINE", 34), None]


def test_a_game_of_too_many_words_is_refused_and_the_next_is_read():
    row = "rule board" + " ." * 1998 + "\n"
    rows = MAX_WORDS_IN_GAME // 2000
    found = faults("game ginny-o\nplayers A B\n" + row * (rows + 50) + PEPPER)
    assert found == [("UNREADABLE_LINE", 2 + rows), None]
