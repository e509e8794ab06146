"""`play` with a clock. The person at the terminal lets real seconds pass."""

import re

import pytest
from click.testing import CliRunner

from tablewright.cli import main
from tablewright_replay.playing.clock_option import read_clock
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.showing.test_play import replayed


@pytest.mark.parametrize(
    ("text", "seconds", "forfeits"),
    [
        ("30s/move", (30, 0, 0), False),
        ("30/turn", (30, 0, 0), False),
        ("1.5 min / move", (90, 0, 0), False),
        ("5+3", (0, 300, 3), False),
        ("3|2", (0, 180, 2), False),
        ("90s + 1M", (0, 90, 60), False),
        ("5+0", (0, 300, 0), True),
        ("10 minutes", (0, 600, 0), True),
        ("2:30", (0, 150, 0), True),
        ("30s/move, 1h+3", (30, 3600, 3), False),
        ("10s/move+2m", (10, 120, 0), False),
    ],
)
def test_a_clock_is_read_as_a_player_would_write_it(text, seconds, forfeits):
    clock = read_clock(text, None)
    assert (clock.move_ms, clock.bank_ms, clock.increment_ms) == tuple(1000 * s for s in seconds)
    assert (clock.on_timeout == "forfeit") == forfeits


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--clock", "30"], "30s/move for each turn, or 30m for the whole game"),
        *((["--clock", text], "cannot read") for text in ["", "fast", "-5+3", "5+", "5 3", "1:75"]),
        (["--clock", "9" * 5000 + "s"], "cannot read"),
        (["--clock", "0+3"], "at least 1 second"),
        (["--clock", "337h"], "14 days"),
        (["--on-timeout", "forfeit"], "needs --clock"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_clock_gets_one_line_and_creates_nothing(tmp_path, arguments, cause):
    result = CliRunner().invoke(main, ["play", "--data", str(tmp_path / "data"), *arguments])
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert cause in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_person_who_walks_away_loses_one_turn_and_finds_the_game_waiting(tmp_path):
    arguments = ["play", "--players", 2, "--clock", "3s/move", "--data", tmp_path]
    with PseudoTerminal(*arguments, size=(24, 200)) as terminal:
        terminal.expect(r"Your move \(0:0\d\): ")
        terminal.press("res")
        terminal.expect(r"Time is up, so the bot, acting for North.*Press Enter to play on")
        terminal.press("resign\r")
        terminal.expect(r"Not played[^\n]*: resign.*the game waits for you.*Paused: ")
        terminal.press("resign\r")
        terminal.expect(r"Nothing is played.*Paused: ")
        terminal.press("return\rauto\rquit\r")
        text = terminal.expect(r"To see it again: .*\n")
        assert terminal.process.wait() == 0
    game = replayed(text)
    assert (game["ending"], game["timeouts"]) == ("aborted", [1, 0])
    own = [move for move in game["moves"] if move["seat"] == 0 and not move["table_action"]]
    assert [move["sender"] for move in own] == ["clock", "seat"]
    resumed = next(move for move in game["moves"] if move["table_action"] == "resume")
    assert sum(resumed["clocks"][0].values()) == 3000


def test_a_person_may_choose_to_lose_on_time(tmp_path):
    clock = ["--clock", "1s/move", "--on-timeout", "forfeit"]
    with PseudoTerminal("play", "ginny-o", *clock, "--data", tmp_path, size=(24, 200)) as terminal:
        text = terminal.expect(r"North loses on time.*To see it again: .*\n")
        assert terminal.process.wait() == 0
    assert replayed(text)["ending"] == "timed_out"


@pytest.mark.parametrize("typed", ["leave\n", "pause\nreturn\npause\nleave\n"])
def test_the_servers_bot_finishes_for_a_person_who_leaves(server, tmp_path, typed):
    where = ["--server", server.address, "--data", str(tmp_path)]
    arguments = ["play", "--rule", "hand_limit=1", "--clock", "5+3", *where]
    shown = CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False).stdout
    assert "North leaves, and the bot takes the seat." in shown
    game = replayed(shown)
    moves = [move for move in game["moves"][1:] if not move["table_action"]]
    assert (game["ending"], {move["sender"] for move in moves}) == ("hand_limit", {"bot"})
    told = re.findall(r"^ {0,3}(\d+)  [A-Z]", shown, re.MULTILINE)
    assert list(map(int, told)) == list(range(1, len(moves) + 1))
