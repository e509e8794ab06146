"""The search that plays any plug-in with `sample`."""

import os
import subprocess
import sys

import pytest

from tablewright.engine import advice
from tablewright.engine.actions import parse_action
from tablewright.engine.open_state import read_state
from tablewright.games.refusal import Reason
from tablewright_client.engine import LocalGame, sample_games
from tests.games.playing import refusal_of
from tests.plugins import small_games
from tests.plugins.installing import in_this_process, install, python_path

GAMES = {
    game.name: f"{small_games.__name__}:{game.__name__}"
    for game in small_games.Open.__subclasses__()
}
GAMES["liars"] = "tests.plugins.liars:LiarsDice"
GAMES["shedding"] = "tests.plugins.shedding:CrazyEights"

at_both_levels = pytest.mark.parametrize("level", ["quick", "strong"])


@pytest.fixture(autouse=True, scope="module")
def folders(tmp_path_factory):
    folders = install(tmp_path_factory.mktemp("games"), GAMES)
    with in_this_process(folders):
        yield folders


def after(name, players, *actions):
    game = LocalGame(name, players, seed=1)
    for action in actions:
        game.apply(action)
    return game


def appraised(game, action):
    inner = read_state(game.to_state())
    found = advice.appraise(inner, parse_action(inner.ruleset, action))
    return {each.action.text(): each for each in found}


def liars_after(*bids):
    """Ann holds no six, and Bo five."""
    rolls = [f"deal Ann {face}" for face in "11123"] + ["deal Bo 6"] * 5
    return LocalGame.from_sheet("\n".join(["game liars", "players Ann Bo", *rolls, *bids]))


@at_both_levels
@pytest.mark.parametrize("players", [1, 2, 4])
def test_it_takes_the_most_where_the_highest_score_wins(players, level):
    assert after("highest", players).suggest(level) == "take 3"


def test_it_plays_the_last_of_sixteen_seats():
    assert after("highest", 16, *["take 2"] * 15).suggest() == "take 3"


@at_both_levels
def test_it_takes_the_least_where_the_lowest_score_wins_long_after(level):
    assert after("lowest", 2).suggest(level) == "take 1"


def test_it_goes_by_takings_that_are_yet_to_be_scored():
    found = appraised(after("pots", 2), "take 1")
    assert found["take 3"].worth > found["take 2"].worth > found["take 1"].worth


def test_a_partner_plays_for_its_side():
    assert after("teams", 4, "take 2", "take 2", "take 2").suggest() == "take 3"


@at_both_levels
def test_it_sheds_where_nothing_is_scored_and_random_play_never_ends(level):
    assert after("endless", 2).suggest(level) == "shed"


def test_it_finds_the_best_of_hundreds_of_actions():
    assert after("basket", 2, "take 12 14 15").suggest("strong") == "take 13 14 15"


@at_both_levels
def test_it_calls_a_bid_that_its_own_dice_disprove(level):
    assert liars_after("Ann bid 1 1", "Bo bid 6 6").suggest(level) == "call"


@at_both_levels
def test_it_does_not_call_a_bid_that_its_own_dice_prove(level):
    assert liars_after("Ann bid 1 6").suggest(level) != "call"


def test_it_rolls_on_where_that_gains_though_a_miss_would_hand_over_the_dice():
    """Two rolls in three succeed. So a stake of 10 is worth a roll, and one of 50 is not."""
    opening = ["game push", "players Ann Bo", "chance 2 2 2 2 2"]
    late = [*opening, *["Ann roll", "chance 2 2 2 2 2"] * 4]
    games = [LocalGame.from_sheet("\n".join(lines)) for lines in (opening, late)]
    assert [game.suggest("strong") for game in games] == ["roll", "bank"]


def test_an_appraisal_is_in_hundredths_of_a_win():
    """Two dice make 7 in 6 rolls of 36, and never 13."""
    found = appraised(after("bet", 2), "take 13")
    best, played = next(iter(found)), found["take 13"]
    assert (best, played.worth, found[best].error) == ("take 7", 0, 0)
    assert 2 < played.error < 3.5  # The root of 1/6 * 5/6 over 200 samples is 2.6 hundredths.
    assert found[best].worth == pytest.approx(100 / 6, abs=3 * played.error)


def test_a_side_that_has_withdrawn_takes_no_share_of_a_win():
    game = after("gift", 3)
    assert game.suggest() == "take 1 2 0"
    state = game.to_state()
    state.plugin.withdrawn.append(2)
    game = LocalGame.from_state(state)
    assert game.suggest() == "take 1 0 100"
    [guess] = sample_games(game.view_of(0), 1)
    assert guess.view_of(0).plugin.withdrawn == [2]


def test_strong_overrules_the_games_own_bot_only_where_it_does_better():
    game = after("advised", 2)
    assert (game.suggest("quick"), game.suggest("strong")) in [
        ("take 1", "take 3"),
        ("take 1", "wait 3"),
    ]
    assert after("advised", 2, "take 2").suggest("strong") == "wait 3"


def test_a_search_leaves_a_modules_constant_alone():
    game = after("careless", 3)
    assert game.suggest("strong") == "take 3"
    sample_games(game.view_of(0), 2)
    assert list("123456") == small_games.STOCK


def test_samples_that_give_another_seat_the_turn_leave_a_legal_move_but_no_appraisal():
    game = after("forgetful", 2, "take 1")
    assert game.suggest("strong") in game.legal_actions()
    assert "must give the seat its turn" in refusal_of(appraised, game, "take 1").message


@at_both_levels
def test_a_sample_that_fails_is_the_plug_ins_fault(level):
    refusal = refusal_of(advice.suggest, read_state(after("failing", 2).to_state()), level)
    assert refusal.reason is Reason.PLUGIN_FAULT
    assert refusal.message.endswith("it raised KeyError.")
    assert isinstance(refusal.__cause__, KeyError)


def test_the_work_is_bounded_in_a_game_that_never_ends():
    """The budgets are in docs/bots.md. The last two playouts, or the last trial game, may overrun."""
    game, counts = after("eternal", 2), []
    for level in ["quick", "quick", "strong"]:
        small_games.APPLIED.clear()
        game.suggest(level)
        counts.append(len(small_games.APPLIED))
    first, quick, strong = counts
    assert 0 < first - quick <= 6000 + 2500
    assert 0 < quick <= 1500 + 2400 < strong <= 25_000 + 2400


SOME_MOVES = """
from tablewright_client.engine import LocalGame

for name in ["liars", "shedding"]:
    game = LocalGame(name, 2, seed=5)
    for _ in range(6):
        print(action := game.suggest())
        game.apply(action)
"""


def test_it_moves_alike_in_another_process_under_another_hash_seed(folders, capsys):
    exec(SOME_MOVES, {})
    settings = os.environ | {"PYTHONHASHSEED": "27", "PYTHONPATH": python_path(folders)}
    elsewhere = subprocess.check_output([sys.executable, "-c", SOME_MOVES], env=settings, text=True)
    assert elsewhere == capsys.readouterr().out
