"""`tablewright review` of plug-ins' games. Each move that a test grades is right or wrong by the rules."""

import json
import re

import pytest

from tablewright.engine.actions import parse_action
from tablewright.facade import rules
from tablewright_client import Client
from tests.plugins.installing import in_this_process, python_path
from tests.replay.command_line import assert_traceback_and_error, run
from tests.replay.reviewing import plugin_games
from tests.replay.reviewing.judging import judge, review, reviewed
from tests.replay.reviewing.plugin_games import SURE_BID_CALLED
from tests.replay.reviewing.test_many_games import by_name, position_after
from tests.replay.showing.games import HOSTILE_NAMES, lines
from tests.replay.signed_games import Signed, save_log
from tests.servers import Server

BAD_SAMPLE = SURE_BID_CALLED.replace("one-die", "bad-sample")
HEARTS = """game hearts
players Ann Bo Cy Di
rule target_score 13
deal Ann 2C 3C 4C 5C 2D 3D 4D 2H 3H 4H 2S 3S 4S
deal Bo 6C 7C 8C 5D 6D 7D 5H 6H 7H 5S 6S 7S QS
deal Cy 9C TC JC 8D 9D TD 8H 9H TH JH 8S 9S AS
deal Di QC KC AC JD QD KD AD QH KH AH TS JS KS
Ann pass 2D 3D 4D
Bo pass 5H 6H 7H
Cy pass 8D 9D TD
Di pass QC KC AC
"""


@pytest.fixture(scope="module", autouse=True)
def folders(tmp_path_factory):
    installed = plugin_games.install(tmp_path_factory.mktemp("reviewed"))
    with in_this_process(installed):
        yield installed


def test_a_game_with_only_rules_and_sample_is_played_by_strong_and_reviewed(folders, tmp_path):
    env = {"PYTHONPATH": python_path(folders)}
    with Server(tmp_path, env=env) as server, Client(server.address) as client:
        game = client.create_game("one-die", ["Ann", "Bo"], labels={"seed": "1"})
        played = []
        while game.outcome is None:
            played.append(game.suggest("strong").text)
            game.apply(played[-1])
    result = run("review", "--data", tmp_path, "--json", "--jobs", 1)
    moves = json.loads(result.stdout)["moves"]
    assert (result.exit_code, [move["action"] for move in moves]) == (0, played)
    assert moves[0]["unit"] == "win_percent"
    assert all(move["grade"] or move["ungraded"] == "forced" for move in moves)


def test_calling_a_bid_that_ones_own_die_makes_true_is_a_blunder_in_winning_chances():
    text = " ".join(lines(review(SURE_BID_CALLED, "--seat", "Bo")))
    assert re.search(
        r"2 \?\? Bo calls. Blunder: it loses about \d+% in winning chances. "
        r'Better was to choose "bid \d \d". Bo saw: bids \(0: 0 1 4\); cups \(0: -\) \(1: 4\);',
        text,
    )
    assert "The costliest move of Bo's seat was move 2" in text
    assert "points" not in text


def test_where_the_lowest_score_wins_taking_the_queen_of_spades_is_a_fault():
    tricks = "Ann play 2C\nBo play 6C\nCy play 9C\nDi play JD\nCy play 8S\nDi play TS\n"
    game = position_after(f"{HEARTS}{tricks}Ann play 2S\n")
    grading, better = judge(game, parse_action(game.ruleset, "play QS"))
    assert grading.is_fault
    assert better.text() in ("play 5S", "play 6S", "play 7S")


def test_one_seat_is_shown_no_other_seats_hand_or_secret_move():
    sheet = HEARTS.removesuffix("Di pass QC KC AC\n")
    page = review(sheet, "--seat", "Cy", "--html", "-").stdout
    game = re.search(r'type="application/json"[^>]*>(.*?)</script>', page, re.DOTALL)[1]
    own = re.search("deal Cy (.*)", sheet)[1].split()
    assert set(re.findall(r"\b[2-9TJQKA][CDHS]\b", game)) == set(own)
    assert [move["move"] for move in json.loads(game)["review"]["moves"]] == [3]


def test_a_resignation_in_mid_game_is_not_graded_and_later_moves_are():
    sheet = "game leavers\nplayers Cy Ann Bo\ndeal Cy 1\ndeal Ann 2\ndeal Bo 4\nCy resign\n"
    sheet += "Ann bid 2 6\nBo call\n"
    printed = lines(review(sheet, "--all"))
    assert "1 Cy resigns. The others play on. Not graded." in printed
    assert any(line.startswith("2 ?? Ann bids 2 6.") for line in printed)
    assert "3 Bo calls. Forced." in printed


def test_many_games_are_reviewed_by_player_in_other_processes(tmp_path):
    signed = Signed("one-die", HOSTILE_NAMES[:2]).act("bid 2 6").act("call")
    log = save_log(tmp_path / "log.sqlite", signed)
    rows = by_name(reviewed(SURE_BID_CALLED, log, "--game", "one-die", "--jobs", 2))
    assert [rows[name]["decisions"] for name in [*HOSTILE_NAMES[:2], "Bo"]] == [1, 0, 1]
    assert rows["Bo"]["loss"]["points"] is None
    assert rows["Bo"]["loss"]["win_percent"]["mean"] > 20
    assert (rows["Bo"]["as_strong_bot"]["mean"], rows["Bo"]["looking"]) == (0, None)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_sample_that_fails_is_an_error_that_names_the_move(jobs):
    result = review(BAD_SAMPLE, jobs=jobs)
    shown = assert_traceback_and_error(result, "Move 2 cannot be judged", "raised KeyError")
    assert 'raise KeyError("no room for a bid")' in shown


def test_it_does_not_lose_the_other_games():
    result = review(BAD_SAMPLE + SURE_BID_CALLED, "--player", "Bo")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (2, "Reviewed 1 game.")
    assert "game 1  cannot judge  Move 2 cannot be judged." in result.stdout
    assert "chances lost" in result.stdout
    assert "points" not in result.stdout


@pytest.mark.parametrize("many", [False, True])
def test_forced_moves_need_no_search_and_a_repeated_move_needs_one(monkeypatch, many):
    asked, appraise = [], rules.appraise
    monkeypatch.setattr(rules, "appraise", lambda *some: asked.append(some) or appraise(*some))
    sheet = "game dawdle\nplayers Ann Bo\n" + "Ann wait\nBo wait\n" * 1050
    if many:
        assert reviewed(sheet, "--player", "Bo")["players"][0]["decisions"] == 50
    else:
        moves = reviewed(sheet, "--seat", "Bo")["moves"]
        assert [move["best"] for move in moves] == [None] * 1000 + ["stop"] * 50
    assert len(asked) == 1
