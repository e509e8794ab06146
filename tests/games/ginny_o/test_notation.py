from pathlib import Path

import pytest

from tablewright.engine import advice
from tablewright.engine.actions import parse_action
from tablewright.engine.game import new_game
from tablewright.games.refusal import Reason, Refusal
from tablewright.sheets.open_start import start_from_deal, start_from_sheet
from tablewright.sheets.writer import header_lines
from tablewright.v1.ginny_o_pb2 import GinnyOAction
from tests.games.ginny_o.positions import GINNY_O, SMALL_BOARD, texts
from tests.games.playing import sheet_from

PLAYTHROUGH = Path(__file__).with_name("playthrough.sheet")
OPENING = """\
game ginny-o
players North South
first North
rack North 7H 8H 9H 2C 5D KS JK
rack South TH JH 3C 4S 6D 9C QD
North draw 4D
"""


def reason_of(call, *args):
    with pytest.raises(Refusal) as caught:
        call(*args)
    return caught.value.reason


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("PLAY 9h@I8, 10♥@j8; jk=8♥️@H8", "play JK=8H@h8 9H@i8 TH@j8"),
        ("play 2C@a10 3C@a9 JK=10c@a8", "play JK=TC@a8 3C@a9 2C@a10"),
        ("Exchange jk 10s 3♣", "exchange 3C TS JK"),
        ("Pass", "pass"),
    ],
)
def test_an_action_is_the_same_however_it_is_typed(typed, written):
    action = parse_action(GINNY_O, typed)
    assert texts([action]) == [written]
    message = GinnyOAction.FromString(GINNY_O.messages.write_action(action))
    assert texts([GINNY_O.messages.read_action(message)]) == [written]
    assert GINNY_O.messages.write_action(action) == GINNY_O.messages.write_action(
        parse_action(GINNY_O, written)
    )


@pytest.mark.parametrize(
    "typed",
    [
        "play",
        "play 7H",
        "play 7H@",
        "play @h8",
        "play 7H@8h",
        "play 7H@h٨",
        "play 7H@h8@h9",
        "play 1H@h8",
        "play JK@h8",
        "play JK=JK@h8",
        "play 7S=7H@h8",
        "play =7H@h8",
        "play " + "7H@h8 " * 9,
        "exchange",
        "exchange 7H@h8",
        "exchange " + "7H " * 9,
        "pass 7H",
    ],
)
def test_unreadable_text_is_a_malformed_action(typed):
    assert reason_of(parse_action, GINNY_O, typed) is Reason.MALFORMED_ACTION


def test_a_tile_typed_apart_from_its_square_is_shown_how_to_write_it():
    with pytest.raises(Refusal, match="as in 7H@g8"):
        parse_action(GINNY_O, "play 7H @ g8 8H @ h8 9H @ i8")


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"play": {}},
        {"play": {"placements": [{"square": "h8", "card": 1}] * 9}},
        *[{"play": {"placements": [{"square": "h8", "card": card}]}} for card in (-1, 0, 53, 99)],
        {"play": {"placements": [{"square": "h8" * 9999, "card": 1}]}},
        {"exchange": {}},
        *[{"exchange": {"cards": [card]}} for card in (-1, 0, 54)],
    ],
)
def test_a_senseless_message_is_a_malformed_action(fields):
    assert (
        reason_of(GINNY_O.messages.read_action, GinnyOAction(**fields)) is Reason.MALFORMED_ACTION
    )


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("North play 7H@g8 8H@h8 9H@i8\nSouth draw 8S", Reason.IMPOSSIBLE_CHANCE),
        ("North play 7H@g8 8H@h8 9H@i8\nNorth draw AS", Reason.IMPOSSIBLE_CHANCE),
        ("North play 7H@g8 8H@h8 9H@i8\nSouth exchange 3C", Reason.WRONG_PHASE),
        ("North exchange 2C\nSouth draw", Reason.IMPOSSIBLE_CHANCE),
        ("North exchange 2C\nSouth draw XX", Reason.UNREADABLE_LINE),
        ("first South North", Reason.UNREADABLE_LINE),
        ("North draw AS", Reason.IMPOSSIBLE_CHANCE),
        ("South exchange 3C", Reason.NOT_YOUR_TURN),
    ],
)
def test_a_sheet_writes_every_draw_in_its_place(lines, reason):
    assert reason_of(start_from_sheet, OPENING + lines, b"") is reason


def board_rule(text):
    return GINNY_O.rules_of(GINNY_O.new_table(2, {"board": text}))["board"]


def test_a_board_may_have_line_breaks_spaces_and_small_letters():
    typed = "\r\n".join(" ".join(row) for row in SMALL_BOARD.lower().split("/")) + "\n"
    assert board_rule(typed) == SMALL_BOARD


def test_a_sheet_gives_a_board_row_by_row():
    header = header_lines(new_game(GINNY_O, 2, [], {"board": SMALL_BOARD}))
    assert header[2:] == [f"rule board {row}" for row in SMALL_BOARD.split("/")]
    game = start_from_sheet("\n".join(header), b"").game
    assert GINNY_O.rules_of(game.table)["board"] == SMALL_BOARD


def grid(width, height):
    return "*" + "/".join(["." * width] * height)[1:]


def test_a_board_has_7_to_26_squares_each_way():
    assert [board_rule(grid(*size)) for size in [(7, 26), (26, 7)]] == [grid(7, 26), grid(26, 7)]


@pytest.mark.parametrize(
    "rules",
    [
        *[{"board": grid(*size)} for size in [(6, 7), (7, 6), (27, 7), (7, 27)]],
        {"board": ""},
        {"board": grid(7, 7) + "."},
        {"board": grid(7, 7).replace("*", "R")},
        {"board": grid(7, 7)[:-1] + "*"},
        {"board": grid(7, 7)[:-1] + "X"},
        {"idle_round_limit": "0"},
        {"idle_round_limit": "1001"},
        {"extensions_rescore": "maybe"},
    ],
)
def test_a_bad_table_rule_is_refused(rules):
    assert reason_of(GINNY_O.new_table, 2, rules) is Reason.BAD_TABLE_RULE


def bots_sheet():
    start = start_from_deal(new_game(GINNY_O, 2, [], {}), b"playthrough")
    return sheet_from(start, advice.suggest)


def test_the_playthrough_is_still_what_the_bots_play():
    """To accept a change of the bot, write `bots_sheet()` to the file and read the diff."""
    assert bots_sheet() == PLAYTHROUGH.read_text()


def test_the_playthrough_replays_to_its_end():
    assert start_from_sheet(PLAYTHROUGH.read_text(), b"").game.outcome is not None
