"""`play`, with typed input and real servers."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

from tablewright.cli import main
from tests.certificates import make_certificates
from tests.replay.showing.games import replay
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.servers import Server, run_command


@pytest.fixture
def play(server, tmp_path):
    def play(typed, *arguments):
        where = ["--server", server.address, "--data", str(tmp_path)]
        return CliRunner().invoke(
            main, ["play", *where, *map(str, arguments)], input=typed, catch_exceptions=False
        )

    return play


def replayed(output):
    """What the command in the last line finds."""
    command = shlex.split(output.splitlines()[-1].removeprefix("To see it again: "))
    assert command[:2] == ["tablewright", "replay"]
    result = replay(None, *command[2:], "--json")
    assert result.exit_code == 0
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    "table", [["pepper", "--rule", "target_score=12"], ["ginny-o", "--players", 2]], ids=str
)
def test_a_whole_game_is_played_and_replays_to_the_same_score(play, table):
    result = play("auto\n" * 1000, *table, "--seat", 1, "--name", "Ada")
    assert result.exit_code == 0
    game = replayed(result.stdout)
    assert (game["players"][1], bool(game["winners"])) == ("Ada", True)
    assert re.findall(r"-?\d+", result.stdout.splitlines()[-2]) == list(map(str, game["scores"]))
    assert result.stdout.count("Your move") == sum(move["seat"] == 1 for move in game["moves"])
    told = re.findall(r"^ {0,3}(\d+)  [A-Z]", result.stdout, re.MULTILINE)
    assert list(map(int, told)) == list(range(1, game["positions"]))


def test_a_person_types_a_whole_hand_on_a_server_of_their_own(tmp_path):
    arguments = ["play", "--players", 2, "--rule", "hand_limit=1", "--data", tmp_path / "my data"]
    typed = []
    with PseudoTerminal(*arguments, size=(24, 200)) as terminal:
        while "Final score" not in (text := terminal.expect(r"Your move: $|again: .*\n")):
            terminal.press("hint\r")
            hint = re.search(r"say: (.*)\r", terminal.expect(r"say: .*Your move: $"))[1]
            typed.append(hint)
            terminal.press(re.sub(r"^(play|bid) (?=[\dTJQKA])", "", hint).lower() + "\r")
        assert terminal.process.wait() == 0
    game = replayed(text)
    assert game["moves"][-1]["events"][-1]["ended"]["ending"] == "ENDING_HAND_LIMIT"
    assert sum(move["seat"] == 0 for move in game["moves"]) == len(typed)


def test_the_player_sees_no_tile_that_a_bot_holds(play):
    result = play("", "ginny-o", "--players", 2)
    before_the_end = result.stdout.partition("Your move")[0]
    assert "South draws 7 tiles." in before_the_end
    assert re.findall(r"South (?:draws|puts back) (?!\d tiles?\.)", before_the_end) == []
    assert "░░ " * 6 + "░░" in before_the_end


def test_a_refusal_shows_its_sentence_and_asks_again(play):
    typed = b"pass\nplay 7H@z99\n\n\xff\x1b[2J\n" + b"x" * 10**6 + b"\nhelp\n"
    result = play(typed + b"moves exchange\ntable\nresign\n", "ginny-o", "--players", 2)
    for answer in [
        "You drew a tile this turn, so you may not pass.",
        "is no action in Ginny-O",
        "is too long to be an action",
        "lay a joker",
        "and more: type `more`",  # Any eight tiles can be put back in over a page of ways.
        "North resigns. South wins.",
    ]:
        assert answer in result.stdout
    assert result.stdout.count("Your move") == 9
    assert "\x1b" not in result.stdout
    assert replayed(result.stdout)["winners"] == [1]


@pytest.mark.parametrize("typed", ["", "quit\n"])
def test_leaving_ends_the_game_with_no_winner(play, typed):
    result = play(typed, "ginny-o", "--name", "\x1b[2J[b]")
    game = replayed(result.stdout)
    assert (result.exit_code, game["finished"], game["winners"]) == (0, True, [])
    assert r"You are \u{1b}[2J[b]." in result.stdout


def test_ctrl_c_ends_the_game_in_the_default_data_folder(tmp_path):
    with PseudoTerminal("play", "ginny-o", XDG_DATA_HOME=str(tmp_path)) as terminal:
        terminal.expect("Your move: $")
        terminal.wait_until_asleep()
        terminal.press("\x03")
        assert "Traceback" not in terminal.expect("Nobody wins.*To see it again")
        assert terminal.process.wait() == 0
    assert "The player left." in replay(None, env={"XDG_DATA_HOME": str(tmp_path)}).stdout


def test_the_operator_may_abort_while_the_player_thinks(server, tmp_path):
    where = ["--server", server.address, "--data", tmp_path]
    with PseudoTerminal("play", "ginny-o", *where) as terminal:
        terminal.expect("Your move: $")
        game_id = json.loads(replay(None, server.log, "--json").stdout)["game_id"]
        assert run_command("abort", game_id, "--data", server.data).returncode == 0
        terminal.press("auto\r")
        terminal.expect("The game is aborted.*To see it again")
        assert terminal.process.wait() == 0


def test_a_bot_gives_up_its_name(play):
    assert replayed(play("", "--name", "east").stdout)["players"][:2] == ["east", "North"]


def test_a_server_behind_tls_gets_its_api_key(tmp_path):
    key, pem = "k" * 32, make_certificates(tmp_path / "pem")
    tls = ["--tls-cert", pem.server_cert, "--tls-key", pem.server_key]
    with Server(tmp_path / "server", "--api-key", key, *tls) as guarded:
        arguments = ["play", "--server", guarded.address, "--data", str(tmp_path)]
        arguments += ["--tls-ca", str(pem.ca)]
        refused = CliRunner().invoke(main, arguments)
        assert refused.exit_code != 0
        assert "needs a valid API key" in refused.stderr
        assert CliRunner().invoke(main, [*arguments, "--api-key", key]).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "no game called 'chess'"),
        (["--players", "5"], "2 to 4 players"),
        (["--players", "9" * 30], "2 to 4 players"),
        (["--seat", "4"], "no seat 4"),
        (["--seat", "9" * 30], "no seat 9"),
        (["--name", " "], "blank"),
        (["--name", "\udcff"], "not valid text"),
        (["--rule", "target_score"], "NAME=VALUE"),
        (["--rule", "target_score=0"], "from 1 to 1000"),
        (["--rule", "min_bid=1", "--rule", "min_bid=2"], "twice"),
        (["--rule", "jokers=2"], "no rule 'jokers'"),
    ],
)
def test_a_bad_table_gets_one_line_and_creates_nothing(tmp_path, arguments, cause):
    result = CliRunner().invoke(main, ["play", "--data", str(tmp_path / "data"), *arguments])
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert cause in result.stderr
    assert list(tmp_path.iterdir()) == []
