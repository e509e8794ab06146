"""Replaying, listing and exporting games with a clock, bots and table actions."""

import csv
import io
import json
import re

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tablewright.cli import main
from tablewright.engine.actions import format_action
from tablewright.engine.advice import suggest
from tablewright.v1.log_pb2 import SENDER_SEAT
from tablewright.v1.table_pb2 import Clock
from tests.replay.showing.games import HOSTILE_NAMES, lines, replay
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.showing.tables import eventful, lost_on_time
from tests.replay.signed_games import Signed, rewritten, save_log, save_record


@pytest.fixture
def record(tmp_path):
    return eventful().save(tmp_path / "eventful.jsonl")


@pytest.fixture
def forfeit(tmp_path):
    return lost_on_time().save(tmp_path / "forfeit.jsonl")


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def exported(source, form):
    return run("export", source, "--format", form, "--include-running")


@pytest.mark.parametrize("view", [[], ["--seat", 1], ["--spectator"]], ids=str)
def test_the_printed_game_tells_the_table_and_numbers_only_the_moves(record, view):
    wanted = [
        r"clock 10 s a turn, then a reserve of 1 min\. On a time-out, the bot moves",
        r"bots Cy \(quick\)",
        r"Time left: Ann 0:10 \+ 1:00, Bo 0:10 \+ 1:00",
        r"1 00:00:25 Ann bids 5\. \(0:45 in reserve\)",
        r"00:00:25 The host pauses the game\.",
        r"00:10:25 The host resumes the game\.",
        r"00:10:25 Bo leaves, and the bot takes the seat\.",
        r"2 00:10:25 The bot, acting for Bo, passes\..*",
        r"3 00:10:25 Cy \(bot\) passes\.",
        r"00:10:25 Bo returns, and takes the seat back\.",
        r"4 00:11:20 Time is up, so the bot, acting for Ann, names .*",
        r"5 00:11:30 Time is up, so the bot, acting for Ann, leads .*",
        r"After two time-outs in a row, the bot takes Ann's seat\.",
        r"00:11:38 The service was down for 5 s\..*",
        r"6 00:11:38 Bo plays .*",
        r"00:11:38 The host gives Ann 1 min 30 s more\.",
        r"00:11:38 The host replaces the spectator's token\..*",
        r"00:11:38 The host gives Ann the seat back\.",
        r"Auction 5 pass\^ pass",
        r"Trick 1 ..\^ led[^^]*",
        r"Time left: Ann 0:10 \+ 1:30, Bo 0:10 \+ 1:00",
    ]
    shown = iter(lines(replay(None, record, *view)))
    assert [each for each in wanted if not any(re.fullmatch(each, line) for line in shown)] == []


def test_move_counts_moves_and_shows_what_followed_it(record):
    shown = replay(None, record, "--move", 3).stdout
    assert re.findall(r"── (.*) · 2026", shown) == [
        "Move 3 of 7 · position 6",
        "After move 3 of 7 · position 7",
    ]
    assert shown.count("The bot is playing for Bo.") == 1
    assert "The game is paused." in replay(None, record, "--move", 1).stdout
    assert "from 0 to 7" in replay(None, record, "--move", 8).stderr
    state = json.loads(replay(None, record, "--move", 5, "--state", "-").stdout)["open"]
    assert state["position"] == 5


def test_json_has_each_positions_move_clocks_and_seats(record):
    moves = json.loads(replay(None, record, "--json").stdout)["moves"]
    assert [move["position"] for move in moves] == list(range(16))
    assert [move["move"] for move in moves] == [0, 1, 1, 1, 1, 2, 3, 3, 4, 5, 5, 6, 7, 7, 7, 7]
    assert moves[0]["clock"]["on_timeout"] == "bot_moves"
    assert moves[1]["clocks"][0] == {"free_ms": 10_000, "bank_ms": 45_000}
    assert [move["paused"] for move in moves[1:4]] == [False, True, False]
    assert [move["bot_seats"] for move in moves[8:10]] == [[2], [0, 2]]
    # Of Bo's 8 s, the outage gives back 5.
    assert (moves[10]["table_action"], moves[10]["clocks"][1]["free_ms"]) == ("outage 5000", 7000)
    after_3 = json.loads(replay(None, record, "--json", "--move", 3).stdout)["moves"]
    assert [move["table_action"] for move in after_3] == [None, "return"]


def test_a_table_action_changes_nothing_that_is_told_of_the_game(tmp_path):
    def told(signed):
        shown = replay(None, signed.play().save(tmp_path / "game.jsonl")).stdout
        return [
            re.sub(r"\d\d:\d\d:\d\d", "", line)
            for line in shown.splitlines()
            if not re.search("The host (paus|resum)e[sd]|times in UTC", line)
        ]

    for ruleset, rules in [("pepper", {"hand_limit": "2"}), ("ginny-o", {})]:
        plain, broken = (Signed(ruleset, 2, **rules) for _ in range(2))
        for _ in range(22):
            broken.pause().resume().play(1)
        assert told(broken) == told(plain)


def test_only_the_first_move_of_a_turn_that_timed_out_is_a_time_out(tmp_path):
    game = Signed("ginny-o", 2, clock=Clock(move_ms=1000), several_plays="true")
    while not format_action(game.game.ruleset, suggest(game.game)).startswith("play"):
        game.play(1)
    game.time_out().play(1)
    moves = json.loads(replay(None, game.save(tmp_path / "game.jsonl"), "--json").stdout)["moves"]
    assert moves[-2]["story"][0]["text"].startswith("Time is up, so the bot, acting for")
    assert moves[-1]["story"][0]["text"].startswith("The bot, acting for")


def test_a_loss_on_time_never_reads_as_a_resignation(forfeit, tmp_path):
    log = save_log(tmp_path / "log.sqlite", lost_on_time(), eventful())
    from_sheet = replay(exported(forfeit, "sheet")).stdout
    for shown in [run("replay", forfeit), run("replay", forfeit, "--json"), from_sheet]:
        assert "Time is up, and Bo loses on time. Ann wins." in shown
        assert "resigns" not in shown
    assert "\ttimed out\t" in run("games", log)
    found = {
        status: [game["ending"] for game in json.loads(listed)["games"]]
        for status in ("timed_out", "resigned", "finished")
        for listed in [run("games", log, "--json", "--status", status)]
    }
    assert found == {"timed_out": ["timed_out"], "resigned": [], "finished": ["timed_out"]}
    assert exported(forfeit, "results").count('"timed_out"') == 2


def test_a_sheet_has_the_table_only_in_comments(tmp_path, forfeit):
    names = ("Ann\nabort", "# sent by the host", "Cy")
    sheet = exported(eventful(names).save(tmp_path / "game.jsonl"), "sheet")
    game = json.loads(replay(sheet, "--json").stdout)
    assert (game["positions"], game["finished"], game["host_moves"]) == (8, False, [0, 0, 0])
    assert (game["timeouts"], game["bot_moves"]) == ([2, 0, 0], [0, 1, 2])
    assert "\n# The host pauses the game.\n" in sheet

    bare = re.sub("#.*", "", exported(forfeit, "sheet"))
    assert bare.split()[-2:] == ["Bo", "resign"]
    assert json.loads(replay(bare, "--json").stdout)["winners"] == [0]


def test_csv_and_json_lines_have_a_row_for_each_entry(record):
    rows = list(csv.DictReader(io.StringIO(exported(record, "csv"))))
    assert [int(row["position"]) for row in rows] == list(range(16))
    assert [(row["sender"], row["player"], row["action"]) for row in rows[-3:]] == [
        ("host", "Ann", "give_time 90000"),
        ("host", "", "token_replaced"),
        ("host", "Ann", "return"),
    ]
    last = json.loads(exported(record, "jsonl").splitlines()[-1])
    assert (last["position"], last["move"], last["events"]) == (15, 7, [])


def test_stepping_goes_to_a_move_and_through_what_followed(record):
    with PseudoTerminal("replay", record, "--step", "--move", 3, size=(30, 100)) as terminal:
        terminal.expect("Move 3 of 7.*The bot is playing for Bo")
        terminal.press("l")
        terminal.expect("After move 3 of 7.*Bo returns")
        terminal.press("6\r")
        terminal.expect("Move 6 of 7.*Bo plays")


def test_the_page_shows_clocks_seats_and_table_actions(visit, record):
    page = visit(None, record, fragment="#move=1&part=2", viewport={"width": 360, "height": 740})
    seats = page.locator("#seats li")
    expect(page.locator("#move")).to_have_text("Hand 1 · After move 1")
    expect(seats).to_have_text(["Ann0:10 + 0:45present", "Bo0:10 + 1:00paused", "Cy–bot"])
    page.keyboard.press("h")
    expect(page.locator("#deed")).to_have_text("The bot, acting for Bo, passes.")
    expect(seats.nth(1)).to_contain_text("bot plays")
    expect(page.locator("#place")).to_have_text("2 / 7")
    page.keyboard.press("h")  # A bot's own moves are no news.
    expect(page.locator("#deed")).to_contain_text("Time is up")
    assert page.url.endswith("#move=4")
    page.get_by_text("What happened between moves").click()
    expect(page.locator("#asides button")).to_have_count(8)
    page.get_by_role("button", name="The service was down").click()
    assert page.url.endswith("#move=5&part=2")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_page_places_a_finding_by_position_and_by_move(visit, tmp_path):
    links = eventful(tuple(HOSTILE_NAMES[:3])).links
    # Bo has left, so his token cannot have sent move 2.
    forged = rewritten(links, 5, lambda entry: setattr(entry, "sender", SENDER_SEAT))
    page = visit(None, save_record(tmp_path / "game.jsonl", forged, finished=False))
    expect(page.locator("#cause")).to_contain_text("at position 5, after move 1")
    expect(page.locator("#seats .name").first).to_have_text(HOSTILE_NAMES[0])
