"""What the commands say of a score sheet."""

import pytest

from tests.replay.command_line import assert_one_error, run, run_json
from tests.sheets.sheets import GINNY_O, PEPPER, with_line

ZOE = "game pepper\nplayers Zoë O’Neil\ndealer Zoë\n"


def only_game(sheet):
    code, report = run_json("audit", "-", input=sheet)
    [game] = report["games"]
    return code, game


@pytest.mark.parametrize(
    ("sheet", "player", "action", "stage"),
    [
        (with_line(PEPPER, 15, "East plays K♠"), "East", "play KS", "hand 1, trick 1"),
        (with_line(PEPPER, 10, "South pass"), "South", "pass", "hand 1"),
        (with_line(PEPPER, 9, "North bid 99"), "North", "bid 99", "hand 1"),
        (with_line(GINNY_O, 10, "South pass"), "South", "pass", "turn 2"),
    ],
    ids=["revoke", "out of turn", "no such bid", "ginny-o"],
)
def test_a_finding_shows_the_move_who_made_it_and_when(sheet, player, action, stage):
    code, game = only_game(sheet)
    move = game["findings"][0]["move"]
    assert (code, move["player"], move["action"]) == (1, player, action)
    assert move["stage"].startswith(stage)


@pytest.mark.parametrize("line", ["East juggles", "score 1 0"])
def test_a_line_that_is_no_move_shows_none(line):
    assert "move" not in only_game(with_line(PEPPER, 15, line))[1]["findings"][0]


def test_an_unknown_game_cannot_be_judged():
    code, game = only_game("game chess\nplayers Ann Bo\n")
    assert (code, game["findings"]) == (2, [])
    assert (game["cannot_judge"]["reason"], game["cannot_judge"]["line"]) == ("UNKNOWN_RULESET", 1)


@pytest.mark.parametrize("command", ["audit", "replay", "review", "games", "export --format sheet"])
@pytest.mark.parametrize(
    ("sheet", "line"),
    [
        (ZOE.encode() + ZOE.encode("cp1252"), 5),
        (ZOE.replace("\n", "\r").encode("mac-roman"), 2),
        (ZOE.encode() + ZOE.encode("utf-16"), 4),
        (ZOE.encode("utf-16")[:-1], 3),
    ],
    ids=["Windows-1252", "Mac Roman", "UTF-16 after UTF-8", "half a character"],
)
def test_a_sheet_that_is_not_unicode_is_refused_with_its_line(command, sheet, line):
    assert_one_error(run(*command.split(), "-", input=sheet), f"line {line} ", "as UTF-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_names_are_the_same_in_each_form_of_unicode(encoding):
    code, game = only_game(ZOE.replace("O’", "\ufffd’").encode(encoding))
    assert (code, game["players"]) == (0, ["Zoë", "\ufffd’Neil"])


@pytest.mark.parametrize("name", ["O'Neil", "o’neil", "OʼNeil", "\u200eO'Neil"])
def test_games_finds_a_player_under_any_apostrophe(name):
    sheets = ZOE + ZOE.replace("’", "'") + ZOE.replace("’", "")
    _, listing = run_json("games", "-", "--player", name, input=sheets)
    assert [game["number"] for game in listing["games"]] == [1, 2]


def test_replay_finds_a_seat_under_any_apostrophe_and_tells_two_such_players_apart():
    def seat(sheet, name):
        return run_json("replay", "-", "--seat", name, input=sheet)[1]["seat"]

    assert seat(ZOE, "O'Neil") == 1
    assert [seat(ZOE.replace("Zoë", "O'Neil"), name) for name in ["O'Neil", "O’Neil"]] == [0, 1]
