"""Actions as integers, and playouts that a function drives."""

import pickle
from random import Random

import numpy as np
import pytest

from tablewright_client import IllegalAction, InvalidRequest, pepper
from tablewright_client.engine import LocalGame
from tablewright_client.pepper_v0 import ACTIONS

pytestmark = pytest.mark.usefixtures("installed")

GAMES = [
    ("pepper", 4, {"hand_limit": 3}),
    ("pepper", 3, {"hand_limit": 3, "stick_the_dealer": True, "min_bid": 4}),
    ("ginny-o", 2, {"idle_round_limit": 2, "several_plays": True}),
    ("hearts", 4, {"target_score": 1}),
]


def test_peppers_ids_are_the_numbers_of_its_pettingzoo_actions():
    game = LocalGame("pepper", seed=1)
    assert [game.text_of(number) for number in range(39)] == list(ACTIONS)
    assert [game.id_of(text) for text in ACTIONS] == list(range(39))
    assert game.id_of("Play J♥") == game.id_of(pepper.play("JH")) == 29
    assert game.legal_ids() == [9, 0, 1, 2, 3, 4, 7, 8]  # Four players cannot bid 6 or 7.


@pytest.mark.parametrize(("ruleset", "players", "rules"), GAMES)
def test_a_game_by_ids_is_the_same_game_as_by_text(ruleset, players, rules):
    by_ids, by_text = (LocalGame(ruleset, players, table_rules=rules, seed=3) for _ in range(2))
    chance = Random(3)
    while by_text.turn is not None:
        texts, ids = by_text.legal_actions(), by_ids.legal_ids()
        assert len(set(ids)) == len(texts)
        place = chance.randrange(len(ids))
        assert (by_ids.text_of(ids[place]), by_ids.id_of(texts[place])) == (
            texts[place],
            ids[place],
        )
        by_text.apply(texts[place])
        by_ids.apply_id(ids[place])
        assert (by_ids.turn, by_ids.events) == (by_text.turn, by_text.events)
    assert (by_ids.legal_ids(), by_ids.to_bytes()) == ([], by_text.to_bytes())
    assert by_ids.sheet() == by_text.sheet() == pickle.loads(pickle.dumps(by_ids)).sheet()


@pytest.mark.parametrize(("ruleset", "players", "rules"), GAMES)
def test_a_function_plays_out_the_game_that_a_loop_would(ruleset, players, rules):
    at_once, looped = (LocalGame(ruleset, players, table_rules=rules, seed=3) for _ in range(2))
    at_once.play_out(Random(5).choice, until="game")
    choose = Random(5).choice
    while looped.turn is not None:
        looped.apply_id(choose(looped.legal_ids()))
    assert at_once.sheet() == looped.sheet()


def test_the_function_sees_the_game_as_it_stands_and_stops_with_the_hand():
    game, turns = LocalGame("pepper", 4, seed=1), []
    first = game.turn

    def passing(ids):
        turns.append(game.turn)
        ids.clear()  # The list is the caller's own.
        return np.int64(9)

    game.play_out(passing)
    assert (turns, game.ended_hand) == ([(first + n) % 4 for n in range(4)], True)
    assert game.legal_ids()[0] == 9


def test_the_moves_before_a_functions_fault_stand():
    game = LocalGame("pepper", 4, seed=1)
    with pytest.raises(IllegalAction, match="BID_TOO_LOW"):
        game.play_out(lambda ids: 0)
    with pytest.raises(ZeroDivisionError):
        game.play_out(lambda ids: 1 // 0)
    with pytest.raises(TypeError, match="integer"):
        game.play_out(lambda ids: "pass")
    assert game.position == 1


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o", "hearts"])
@pytest.mark.parametrize(
    "number", [-1, 39, 2**64, 2**100_000, int.from_bytes(b"PASS")], ids=range(5)
)
def test_a_number_that_is_no_id_is_refused(ruleset, number):
    game = LocalGame(ruleset, seed=1)
    for call in (game.apply_id, game.text_of):
        with pytest.raises(InvalidRequest, match=r"MALFORMED_ACTION: No action in .* has this id"):
            call(number)
    assert game.position == 0


def test_an_id_is_judged_by_the_rules():
    game = LocalGame("pepper", 4, seed=1)
    with pytest.raises(IllegalAction, match="WRONG_PHASE"):
        game.apply_id(game.id_of("play JH"))
    game.apply_id(game.id_of("resign"))
    with pytest.raises(IllegalAction, match="GAME_OVER"):
        game.apply_id(9)
