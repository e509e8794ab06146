"""Wherever the client takes an integer, it takes one of any type."""

import numpy as np
import pytest

from tablewright_client import Client, InvalidRequest, card_name, ginny_o, pepper, pepper_v0
from tablewright_client.engine import LocalGame, sample


class OnlyAnIndex:
    """It cannot be compared or printed as a number, so plain rules refuse it as compiled ones do."""

    def __init__(self, number):
        self._number = number

    def __index__(self):
        return self._number


@pytest.fixture(params=[np.int64, np.uint8, np.array, OnlyAnIndex])
def integer(request):
    return request.param


def test_a_local_game_takes_any_integer(integer):
    def results(n):
        game = LocalGame("pepper", n(4), table_rules={"hand_limit": n(1)}, seed=n(7))
        view, actions = game.view_of(n(2)), game.legal_actions(limit=n(3))
        game.apply("resign", seat=n(2))
        return [actions, view, sample(view, n(3)), game.to_bytes()]

    assert results(integer) == results(int)


def test_the_action_builders_take_any_integer(integer):
    def results(n):
        bids = [pepper.bid(n(3)), pepper.bid(n(40))]
        tiles = [ginny_o.tile(n(5), "h8"), ginny_o.joker(n(5), "h8"), ginny_o.exchange(n(5))]
        return [*bids, pepper.play(n(12)), *tiles, card_name(n(12))]

    assert results(integer) == results(int)


def test_a_game_on_a_server_takes_any_integer(integer, server):
    def results(n):
        game = client.create_open_game("pepper", n(4), table_rules={"hand_limit": n(1)}, seed=n(7))
        turn = n(game.turn)
        return [
            game.view_of(n(2)),
            game.legal_actions(seat=turn, limit=n(3), page_size=n(2)),
            game.suggest(seat=turn),
            game.apply("resign", seat=n(2)),
            next(client.create_game("pepper", n(4)).watch(n(0))).position,
        ]

    with Client(server.address) as client:
        assert results(integer) == results(int)


def test_the_environment_takes_any_integer(integer):
    def results(n):
        env = pepper_v0.env(n(4), render_mode="ansi")
        env.reset(seed=n(7))
        env.reset()
        env.step(n(0))
        return env.render()

    assert results(integer) == results(int)


def test_a_float_is_no_integer_and_a_bool_is_no_table_rules_number():
    for arguments in [{"players": 4.0}, {"seed": 7.0}]:
        with pytest.raises(TypeError):
            LocalGame("pepper", **arguments)
    for limit in [1.0, True, np.True_]:
        with pytest.raises(InvalidRequest):
            LocalGame("pepper", table_rules={"hand_limit": limit})
