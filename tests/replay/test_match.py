"""`tablewright match`."""

import json
import re
from fractions import Fraction

import pytest

from tablewright_replay.contest.intervals import rate, share, student_t
from tablewright_replay.contest.paired_games import Contest, Tally
from tablewright_replay.contest.report import document
from tests.programs import ROOT
from tests.replay.command_line import assert_one_error, assert_traceback_and_error, run, run_json
from tests.replay.match_players import seen
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.servers import run_command

OWN = "tests.replay.match_players"
ONE_HAND = ["--rule", "hand_limit=1"]


def match(*arguments, deals=3, jobs=1):
    code, result = run_json("match", *arguments, "--deals", deals, "--jobs", jobs)
    assert code == 0
    return result


@pytest.mark.parametrize(
    ("game", "players", "sides"),
    [("pepper", 2, 2), ("pepper", 3, 3), ("pepper", 4, 2), ("ginny-o", 2, 2)],
)
def test_a_bot_comes_out_exactly_level_with_itself(game, players, sides):
    result = match(game, "quick", "quick", "--players", players, deals=2)
    assert (result["games"], result["sides"]) == (2 * sides, sides)
    assert result["games_won"]["mean"] == pytest.approx(1 / sides)
    points = result["points_a_game"]
    assert points["mean"] == 0
    assert points["high"] == -points["low"] > 1, "two deals that agree prove nothing"
    assert (result["points_a_hand"] is None) == (game != "pepper")


def test_a_lead_is_counted_for_the_first_player_and_by_the_hand():
    """Big Pepper, played from the lowest card, loses 12, and the other side scores 1 to 6."""
    players = [f"{OWN}:passes", f"{OWN}:bids_big_pepper"]
    result = match("pepper", *players, "--rule", "hand_limit=2")
    assert (result["games"], result["hands"], result["games_won"]["mean"]) == (6, 12, 1)
    assert 13 <= result["points_a_hand"]["mean"] <= 18
    assert result["points_a_game"]["mean"] == pytest.approx(2 * result["points_a_hand"]["mean"])
    other_way = match("pepper", *reversed(players), "--rule", "hand_limit=2")
    assert other_way["points_a_hand"]["high"] == pytest.approx(-result["points_a_hand"]["low"])


def test_every_hand_is_dealt_again_however_long_the_auctions_were():
    seen.clear()
    players = [f"{OWN}:passes", f"{OWN}:bids_big_pepper"]
    match("pepper", *players, "--players", 2, "--rule", "hand_limit=3", deals=2)
    dealt = {
        (view.pepper.hand_number, view.seat, tuple(view.pepper.hand))
        for view in seen
        if len(view.pepper.hand) == 8
    }
    assert len(dealt) == 2 * 3 * 2
    assert not any(view.pepper.revealed_hands for view in seen)


def test_the_result_depends_on_the_seed_and_not_on_the_jobs():
    arguments = ["pepper", f"{OWN}:at_random", "quick", *ONE_HAND]
    alone = match(*arguments, deals=20)
    assert match(*arguments, deals=20, jobs=3) == alone
    assert match(*arguments, "--seed", 1, deals=20)["points_a_hand"] != alone["points_a_hand"]


def test_the_text_gives_each_figure_with_its_interval():
    arguments = ["pepper", "quick", f"{OWN}:at_random", "--players", 3, *ONE_HAND]
    won, lead = map(match(*arguments).get, ["games_won", "points_a_hand"])
    text = run("match", *arguments, "--deals", 3, "--jobs", 1).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[1] == "pepper, 3 players, seed 0: 3 deals, 9 games, 9 hands"
    assert "games won {mean:.1%} {low:.1%} to {high:.1%} 33.3%".format(**won) in lines
    assert "points a hand {mean:+.2f} {low:+.2f} to {high:+.2f} 0".format(**lead) in lines


def test_a_plugin_is_played_in_other_processes_too(plugins):
    arguments = ["team-gems", f"{OWN}:shows_low", "strong"]
    result = match(*arguments, jobs=2)
    assert (result["players"], result["games"], result["hands"]) == (4, 6, None)
    assert result == match(*arguments)


def test_a_plugins_fault_is_not_blamed_on_a_player(plugins):
    result = run("match", "blind", f"{OWN}:at_random", "quick", "--jobs", 1)
    assert_traceback_and_error(result, "Deal 1: The plug-in for Gems failed to give a view")
    assert_one_error(run("match", "gems", "quick", "quick", "--players", 1), "needs two sides")


def test_a_player_is_found_in_the_current_folder(tmp_path):
    (tmp_path / "my_bot.py").write_text(
        "print('loaded')\nchoose = lambda view, actions: actions[0]"
    )
    arguments = ["match", "pepper", "my_bot:choose", "quick", "--deals=2", "--jobs=2", "--json"]
    printed = run_command(*arguments, *ONE_HAND, cwd=tmp_path, check=True).stdout
    assert json.loads(printed)["games"] == 4


def test_what_a_player_prints_goes_to_standard_error():
    arguments = ["pepper", f"{OWN}:chatters", "quick", *ONE_HAND, "--deals=2", "--jobs=1", "--json"]
    result = run("match", *arguments)
    assert json.loads(result.stdout)["deals"] == 2
    assert "thinking" in result.stderr


@pytest.mark.parametrize(
    ("player", "words"),
    [
        ("clever", ["'clever' is no player. Expected quick, strong or module:function."]),
        ("no_such_module:choose", ["cannot be loaded", "No module named 'no_such_module'."]),
        (f"{OWN}:missing", ["cannot be loaded", "has no attribute 'missing'."]),
        ("bots/mine.py:choose", ["bots/mine.py:choose cannot be loaded"]),
        (f"{OWN}:NOT_A_FUNCTION", ["is not a function"]),
        (f"{OWN}:forgets_to_return", ["returned NoneType"]),
        (f"{OWN}:plays_too_soon", ["hand 1, the auction", "'play JH'", "waiting for a bid"]),
        (f"{OWN}:mumbles", ["'hmm' is no action in Pepper"]),
        (f"{OWN}:resigns", ["'resign'", "played to the end"]),
    ],
)
def test_a_bad_player_ends_the_match_with_the_cause(player, words):
    result = run("match", "pepper", "quick", player, "--jobs", 1)
    assert_one_error(result, *words)
    assert "\x1b" not in result.stderr


def test_so_does_one_that_kills_its_process():
    assert_one_error(run("match", "pepper", f"{OWN}:dies", "quick", "--jobs", 2), "process")


@pytest.mark.parametrize(
    ("player", "kind", "jobs"),
    [("raises", "KeyError", 1), ("raises", "KeyError", 2), ("exits", "SystemExit", 1)],
)
def test_a_player_that_raises_gets_its_traceback(player, kind, jobs):
    result = run("match", "pepper", "quick", f"{OWN}:{player}", "--jobs", jobs)
    shown = assert_traceback_and_error(result, "Deal 1", f":{player}, in seat", f"raised {kind}")
    assert re.search(rf'match_players.py", line \d+, in {player}', shown)
    assert "\x1b" not in result.stderr


def test_so_does_one_that_fails_as_it_is_imported(tmp_path, monkeypatch):
    (tmp_path / "hasty_bot.py").write_text("WEIGHTS = {}\nBEST = WEIGHTS['ace']")
    monkeypatch.syspath_prepend(tmp_path)
    result = run("match", "pepper", "hasty_bot:choose", "quick")
    shown = assert_traceback_and_error(result, "hasty_bot:choose cannot be loaded: KeyError")
    assert re.findall(r'(\w+.py)", line (\d+)', shown) == [("hasty_bot.py", "2")]


def test_strong_is_said_to_be_quick_in_a_game_that_cannot_sample(plugins):
    assert match("gems", "quick", "strong")["strong_is_quick"]
    assert not match("gems", "quick", "quick")["strong_is_quick"]
    searching = Contest("hearts", 4, {}, "strong", "quick", 0, 30)
    assert not document(searching, [Tally(games=4)] * 2)["strong_is_quick"]
    for level in ("quick", "strong"):
        text = run("match", "gems", level, "quick", "--deals", 2, "--jobs", 1).stdout
        assert ("it has one bot, which answers for strong too" in text) == (level == "strong")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "chess"),
        (["pepper", "--players", 5], "2 to 4 players"),
        (["pepper", "--rule", "jokers=2"], "no rule 'jokers'"),
        (["pepper", "--rule", "min_bid"], "NAME=VALUE"),
    ],
)
def test_a_bad_table_is_refused(arguments, cause):
    assert_one_error(run("match", *arguments, "quick", "quick"), cause)


def test_a_terminal_shows_progress_and_ctrl_c_does_not_wait_for_a_player():
    arguments = ["match", "pepper", f"{OWN}:hangs", "quick", "--jobs", 2]
    with PseudoTerminal(*arguments, PYTHONPATH=str(ROOT)) as terminal:
        terminal.expect("(?=.*0/100)(?=.*stuck)")
        terminal.press("\x03")
        assert terminal.process.wait(60) == 130


@pytest.mark.parametrize(
    ("degrees", "tabled"), [(1, 12.706), (2, 4.303), (9, 2.262), (10**6, 1.960)]
)
def test_students_t_is_as_in_the_tables(degrees, tabled):
    assert student_t(degrees) == pytest.approx(tabled, abs=0.001)


def test_an_interval_takes_each_deal_as_one_observation():
    """The deals give 1, 2 and 3 points a hand: a mean of 2, and a standard error of 1 / sqrt(3)."""
    estimate = rate([Fraction(10), Fraction(20), Fraction(30)], [10, 10, 10])
    assert (estimate.mean, estimate.high) == pytest.approx((2, 2 + 4.303 / 3**0.5), abs=0.001)


def test_a_short_clean_sweep_does_not_look_certain():
    sweep = share([Fraction(2)] * 3, [2] * 3)
    assert sweep.low < 0.5 < sweep.mean == sweep.high == 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_player_that_hangs_ends_the_match(jobs):
    players = ["pepper", f"{OWN}:hangs", "quick"]
    done = run_command("match", *players, "--move-seconds", 1, "--jobs", jobs, cwd=ROOT)
    assert (done.returncode, done.stdout) == (2, "")
    error = done.stderr.splitlines()[-1]
    assert all(
        words in error for words in ["Deal 1", ":hangs, in seat", "over 1 s", "--move-seconds"]
    )


def test_totals_that_agree_spread_as_if_one_had_swung():
    """Two deals of two games, and a swing of 10: the error is sqrt(100 * 2 / 1) / 4, and t is 12.706."""
    estimate = rate([Fraction(6), Fraction(6)], [2, 2], swing=10)
    assert (estimate.mean, estimate.high - estimate.mean) == pytest.approx((3, 44.92), abs=0.01)
