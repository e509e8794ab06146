"""`play_out`, `ended_hand` and the levels of `suggest`."""

from collections import Counter

import pytest

from tablewright_client import IllegalAction, InvalidRequest
from tablewright_client.engine import LocalGame, sample, sample_games
from tests.clients.python.sheets import GINNY_O, PEPPER


def bid_and_named():
    game = LocalGame.from_sheet(PEPPER, seed=1)
    for action in ["bid 1", "pass", "pass", "pass", "trump H"]:
        game.apply(action)
    return game


@pytest.mark.parametrize("player", ["quick", "random"])
def test_a_playout_stops_when_the_hand_is_scored_and_can_go_on(player):
    game = bid_and_named()
    game.play_out(player, seed=1)
    # North holds the four top trumps, so it makes its bid and all six tricks score.
    assert (game.position, sum(game.scores), game.ended_hand) == (5 + 24, 6, True)
    assert game.view_of(None).pepper.hand_number == 2
    game.play_out(player, seed=1)
    assert game.view_of(None).pepper.hand_number == 3
    assert LocalGame.from_sheet(game.sheet()).view_of(0) == game.view_of(0)


def test_only_the_last_action_of_a_hand_ends_it_even_if_it_is_thrown_in():
    game = LocalGame("pepper", 4, seed=1)
    ended = [game.ended_hand]
    for _ in range(5):
        game.apply("pass")
        ended.append(game.ended_hand)
    assert ended == [False, False, False, False, True, False]


@pytest.mark.parametrize(("ruleset", "until"), [("pepper", "game"), ("ginny-o", "hand")])
def test_a_playout_to_the_end_is_the_bots_own_game(ruleset, until):
    game, by_hand = LocalGame(ruleset, seed=1), LocalGame(ruleset, seed=1)
    game.play_out(until=until)
    while by_hand.turn is not None:
        by_hand.apply(by_hand.suggest())
    assert (game.sheet(), game.events, game.turn) == (by_hand.sheet(), by_hand.events, None)
    game.play_out()
    assert (game.position, game.ended_hand) == (by_hand.position, True)


def test_the_seed_decides_a_random_playout_and_each_card_is_as_likely():
    def sheet(seed):
        game = bid_and_named()
        game.play_out("random", seed=seed)
        return game.sheet()

    assert sheet(1) == sheet(1)
    leads = Counter(sheet(seed).partition("North play ")[2][:2] for seed in range(180))
    assert sorted(leads) == ["9C", "AH", "AS", "JD", "JH", "KH"]
    assert all(15 <= times <= 45 for times in leads.values())


def test_a_playout_that_fails_keeps_the_moves_before():
    game = LocalGame.from_sheet(PEPPER + "North bid 1\n", script=[])
    with pytest.raises(InvalidRequest, match="SCRIPT_EXHAUSTED"):
        game.play_out()
    assert sum(game.view_of(None).pepper.hand_sizes) == len(game.legal_actions()) == 1


def test_an_unknown_player_level_or_end_is_refused():
    game = LocalGame.from_sheet(GINNY_O)
    with pytest.raises(InvalidRequest, match=r"BAD_BOT.*'best'.*quick, strong, random"):
        game.play_out("best")
    with pytest.raises(InvalidRequest, match=r"BAD_BOT.*'best'.*quick or strong"):
        game.suggest(level="best")
    with pytest.raises(ValueError, match="'trick'"):
        game.play_out(until="trick")
    assert game.position == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda game, view: game.play_out("random", seed="7"), "`seed` is an integer or bytes"),
        (lambda game, view: sample(game), "`view` is a whole View.*not LocalGame"),
        (lambda game, view: sample_games(view.pepper, 1), "`view` is a whole View.*not PepperView"),
        (lambda game, view: sample_games(view, 2.0), "`count` is an integer, not float"),
        (lambda game, view: sample_games(view, 1, events=[game.events]), "`events` is one flat"),
        (lambda game, view: sample_games(view, 1, events=game.events[0]), "`events` is one flat"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, cause):
    game = LocalGame.from_sheet(PEPPER)
    with pytest.raises(TypeError, match=cause):
        call(game, game.view_of(0))
    assert game.position == 0


def test_ginny_o_has_no_solver_and_nor_has_a_game_that_is_over():
    game = LocalGame.from_sheet(GINNY_O)
    with pytest.raises(InvalidRequest, match="Ginny-O has no solver"):
        game.solve()
    game.apply("resign")
    with pytest.raises(IllegalAction, match="GAME_OVER"):
        game.solve()
