"""`play`'s levels, lists and short forms, typed at a real server."""

import re

import pytest
from google.protobuf.json_format import Parse

from tablewright.v1.game_pb2 import State
from tablewright_client.engine import LocalGame
from tests.plugins.installing import in_this_process, install, python_path
from tests.replay.command_line import run
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.showing.test_play import replayed
from tests.servers import Server


@pytest.fixture
def server(tmp_path):
    """In its first game, North opens: at Pepper, or at Ginny-O with a run on the rack."""
    with Server(tmp_path / "server", env={"TEST_SEEDS": "578"}) as running:
        yield running


@pytest.fixture
def play(server, tmp_path):
    where = ["--server", server.address, "--data", tmp_path]
    return lambda typed, *arguments: run("play", *where, *arguments, input=typed).stdout


def position(folder, move):
    """Of the one game that was saved in the folder."""
    [record] = folder.glob("*.record.jsonl")
    state = run("replay", record, "--move", move, "--state", "-").stdout
    return LocalGame.from_state(Parse(state, State()).open)


@pytest.mark.parametrize(("option", "level"), [([], "quick"), (["--level", "Strong"], "strong")])
def test_the_opponent_plays_at_the_level(play, tmp_path, option, level):
    shown = play("auto\nauto\n", "ginny-o", "--players", 2, *option)
    moves = [move["position"] for move in replayed(shown)["moves"] if move["sender"] == "bot"]
    assert moves
    for move in moves:
        game = position(tmp_path, move - 1)
        game.apply(game.suggest(level))
        assert game.view_of(1) == position(tmp_path, move).view_of(1)


def test_a_hint_and_auto_take_a_level_and_an_unknown_one_costs_no_turn(play, tmp_path):
    shown = play(
        "hint\nHint STRONG\nhint best\nauto best\nauto strong\n", "ginny-o", "--players", 2
    )
    [own] = [move["position"] for move in replayed(shown)["moves"] if move["sender"] == "seat"]
    game = position(tmp_path, own - 1)
    strong = game.suggest("strong")
    assert f"The bot would say: {game.suggest()}\n" in shown
    assert f"The strong bot would say: {strong}\n" in shown
    assert shown.count("There is no level 'best'. Expected 'quick' or 'strong'.") == 2
    game.apply(strong)
    assert game.view_of(0) == position(tmp_path, own).view_of(0)


def test_a_bare_suit_names_trump_after_the_question(play):
    shown = play("big\nherts\nhearts\n")
    asked = "Name trump: clubs, diamonds, hearts, spades or none.\nYour move: "
    refusal = "Expected a suit (C, D, H, S) or `none` as trump, but found 'herts'."
    assert f"{asked}herts\n{refusal}\n{asked}hearts\n" in shown
    assert "North names hearts as trump." in shown


def test_a_person_lays_a_listed_play_as_a_line(server, tmp_path):
    where = ["--server", server.address, "--data", tmp_path, "--clock", "1h"]
    with PseudoTerminal("play", "ginny-o", *where, size=(24, 200)) as terminal:

        def answer_to(typed):
            terminal.press(f"{typed}\r")
            return terminal.expect(r"Lay tiles.*Your move")

        terminal.expect("Your move")
        best = re.search(r"play (.*?)  \((\d+ points?)", answer_to("moves"))
        tiles, squares = zip(*(word.split("@") for word in best[1].split()), strict=True)
        direction = "down" if squares[0][0] == squares[-1][0] else "across"
        told = answer_to(f"{' '.join(tiles)} {squares[0]} {direction}".lower())
    assert re.search(f"North plays .* {squares[0]} .*for {best[2]}", told)


def test_a_long_list_comes_in_pages_even_in_a_pause(play):
    shown = play("moves exchange\npause\nmore\nmoves 1x\nreturn\n" + "more\n" * 18, "ginny-o")
    pages = re.split(r"(?:Your move|Paused): more\n", shown)
    assert [len(re.findall("^  exchange", page, re.M)) for page in pages[:2]] == [15, 15]
    assert len(set(re.findall("^  exchange .*", "".join(pages[:2]), re.M))) == 30
    assert "'1x' is no card" in pages[1]
    assert "That was the whole list." in pages[-1]


def test_a_plugins_move_with_no_verb_wins_over_a_command_with_the_same_words(tmp_path):
    folders = install(tmp_path, {"haggle": "tests.replay.playing.haggle:Haggle"})
    with (
        Server(tmp_path / "server", env={"PYTHONPATH": python_path(folders)}) as server,
        in_this_process(folders),
    ):
        where = ["--server", server.address, "--data", tmp_path]
        shown = run("play", "haggle", *where, input="moves\nmoves 1499\nmore\nhint strong\n").stdout
        assert replayed(shown)["ending"] == "hands_empty"
    assert "Type a move such as `ask more`. `moves` lists them.\nYour move: " in shown
    assert "  ask 22\n  and more\n" in shown
    assert "moves 1499\n  ask 1499\n" in shown


def test_a_plugins_few_moves_are_all_in_the_question(plugins, plugin_server, tmp_path):
    shown = run("play", "gems", "--server", plugin_server.address, "--data", tmp_path).stdout
    assert re.search(r"Type `show \w+` or `show \w+`\.\nYour move: ", shown)


def test_an_unknown_level_creates_nothing(tmp_path):
    result = run("play", "--level", "best", "--data", tmp_path / "data")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "'best' is not one of 'quick', 'strong'" in result.stderr
