"""Ginny-O's `several_plays`, in the replay and in `play`."""

import re

from playwright.sync_api import expect

from tests.replay.command_line import run
from tests.replay.showing.games import lines, replay
from tests.replay.showing.test_play import replayed
from tests.servers import Server

# The rules' example of one turn, worth 52.
TURN = """game ginny-o
players North South
rule several_plays true
first North
rack North 7H 8H 9H 7S 7D QH KH
rack South TH JH AC AD JK 2S 4S
North draw AH
North play 7H@g8 8H@h8 9H@i8
North play 7S@g7 7D@g6
North done
North draw 2C 3D 9C 5S
South draw 6C
"""


def test_each_play_of_a_turn_is_told_and_then_its_end():
    shown = lines(replay(TURN))
    assert [line for line in shown if re.match(r"\d North", line)] == [
        "1 North plays 7♥ 8♥ 9♥ from g8 to i8 for 24 points.",
        "2 North plays 7♦ 7♠ from g6 to g7 for 28 points.",
        "3 North ends the turn.",
    ]
    assert sum(line.startswith("North may play again in the section at") for line in shown) == 2
    assert "Score so far: North 52, South 0." in shown


def test_the_page_says_while_a_turn_goes_on(visit):
    page = visit(TURN, "--move", 2)
    expect(page.locator(".section")).to_contain_text("The turn goes on")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#deed")).to_have_text("North ends the turn.")
    expect(page.locator(".section")).to_have_count(0)


def test_a_person_and_a_bot_each_keep_the_turn_until_done(tmp_path):
    """In the second game of this series, both players get to make a play."""
    with Server(tmp_path / "server", env={"TEST_SEEDS": "1"}) as server:
        where = ["ginny-o", "--server", server.address, "--data", tmp_path]
        assert "done" not in run("play", *where, input="help\n").stdout.partition("Your move")[2]
        rules = ["--rule", "several_plays=true"]
        shown = run("play", *where, *rules, input="help\n" + "done\nauto\n" * 12).stdout
    assert re.search("done +end your turn", shown)
    moves = replayed(shown)["moves"][1:-1]
    stories = [move["story"][0]["text"] for move in moves]
    assert {"North ends the turn.", "South (bot) ends the turn."} <= set(stories)
    assert all(
        move["turn"] == move["seat"] for move in moves if " plays " in move["story"][0]["text"]
    )
    told = re.findall(r"^ {0,3}(\d+)  [A-Z]", shown, re.MULTILINE)
    assert list(map(int, told)) == list(range(1, len(moves) + 2))
