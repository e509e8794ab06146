"""The environment with plug-ins. test_pepper_v0.py has it with Pepper."""

import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from tablewright_client import IllegalAction, InvalidRequest, ServerFault, learning, plugin_data
from tablewright_client.engine import LocalGame, sample
from tests.clients.python import learning_games
from tests.plugins.installing import in_this_process

ONE_HAND = {"target_score": 1}


@pytest.fixture(scope="module", autouse=True)
def plugins(tmp_path_factory):
    with in_this_process(learning_games.install(tmp_path_factory.mktemp("plugins"))):
        yield


def after(env, *actions):
    env.reset(seed=1)
    for action in actions:
        env.step(env.actions.index(action))
    return env


def last_words(env):
    """What each agent is told as it leaves: its reward, and whether it is terminated or truncated."""
    told = {}
    for agent in env.agent_iter():
        told[agent] = env.last()[1:4]
        env.step(None)
    return [told[agent] for agent in env.possible_agents]


@pytest.mark.filterwarnings(
    "ignore:Action mask numpy array is all zeros", "ignore:.*a single number"
)
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("hearts", {"table_rules": ONE_HAND}),
        ("pepper", {"max_moves": 9}),
        ("nosy-ladder", {"players": 1}),
    ],
)
def test_it_passes_pettingzoos_own_tests(game, options):
    api_test(learning.env(game, **options), num_cycles=60)
    seed_test(lambda: learning.env(game, **options), num_cycles=20)


def test_hearts_masks_the_legal_actions_encodes_a_clients_view_and_rewards_the_lowest_score():
    env = after(learning.env("hearts", table_rules=ONE_HAND))
    game = LocalGame("hearts", table_rules=ONE_HAND, seed=1)
    encode = game._game.ruleset.game.encode_view
    while game.turn is not None:
        seen, reward, *_ = env.last()
        assert (env.agent_selection, reward) == (f"player_{game.turn}", 0)
        assert {env.actions[n] for n in seen["action_mask"].nonzero()[0]} == {*game.legal_actions()}
        view = plugin_data(game.view_of(game.turn).plugin.data)
        assert np.array_equal(seen["observation"], np.float32(encode(view, game.turn)))
        env.step(env.actions.index(game.suggest()))
        game.apply(game.suggest())
    lowest = min(game.scores)
    assert last_words(env) == [(1 if each == lowest else -1, True, False) for each in game.scores]


def test_cards_that_a_seat_cannot_see_change_nothing_that_it_observes():
    env, game = after(learning.env("hearts")), LocalGame("hearts", seed=4)
    for _ in range(14):
        seat, seen = game.position * 3 % 4, []
        for each in (game, LocalGame.from_state(sample(game.view_of(seat), 0))):
            env.unwrapped._game = each
            seen.append(env.observe(f"player_{seat}"))
        assert all(np.array_equal(seen[0][part], seen[1][part]) for part in seen[0])
        game.apply(game.suggest())


def test_an_encoding_is_shown_no_other_seats_secret_even_at_the_end():
    env = after(learning.env("nosy-ladder", table_rules={"top": 1}))
    for is_over in (False, True):
        assert env.terminations["player_0"] is is_over
        assert [env.observe(a)["observation"].nonzero()[0].tolist() for a in env.agents] == [
            [0],
            [1],
        ]
        env.step(None if is_over else env.actions.index("roll"))


def test_a_view_is_encoded_as_a_client_gets_it_with_sorted_keys_and_lists():
    assert after(learning.env("claims")).last()[0]["observation"].tolist() == [0, 1, -1]


@pytest.mark.parametrize(
    ("players", "claim", "rewards"),
    [
        (1, "win 0", [1]),
        (1, "win", [-1]),
        (2, "win 1", [-1, 1]),
        (2, "win 0 1", [0, 0]),
        (2, "win", [0, 0]),
        (4, "win 1", [-1, 1, -1, 1]),
    ],
)
def test_a_reward_is_for_the_sides_result(players, claim, rewards):
    env = after(learning.env("claims", players), "wait", claim)
    assert last_words(env) == [(reward, True, False) for reward in rewards]


def test_a_game_that_its_first_deal_ends_is_rewarded_too():
    assert sorted(last_words(after(learning.env("raffle")))) == [
        (-1, True, False),
        (1, True, False),
    ]


def test_a_game_that_goes_on_is_truncated_unless_its_last_move_ends_it():
    env = learning.env("claims", max_moves=np.int64(3))
    assert not any(after(env, "wait", "wait").truncations.values())
    assert last_words(after(env, "wait", "wait", "wait")) == [(0, False, True)] * 2
    assert last_words(after(env, "wait", "wait", "win 0")) == [(1, True, False), (-1, True, False)]


def test_an_illegal_action_changes_nothing_and_a_pickled_environment_goes_on_alike():
    env = after(learning.env("nosy-ladder", table_rules={"swaps": False}, render_mode="ansi"))
    twin = pickle.loads(pickle.dumps(env))
    with pytest.raises(IllegalAction):
        env.step(env.actions.index("swap 1"))
    for each in (env, twin):
        each.step(0)
    assert env.render() == twin.render()
    assert "roll" in env.render()


@pytest.mark.parametrize(
    ("game", "lacks"),
    [
        ("ladder", "`every_action` and `encode_view`"),
        ("ginny-o", "`every_action` and `encode_view`"),
        ("half-ladder", "`encode_view`"),
    ],
)
def test_a_game_without_the_methods_is_told_which_it_lacks(game, lacks):
    with pytest.raises(InvalidRequest, match=f"no learning environment: it lacks {lacks}"):
        learning.env(game)


@pytest.mark.parametrize(
    ("options", "said"),
    [({"reward": "hand"}, "lowest score may win"), ({"max_moves": 0}, "at least 1")],
)
def test_an_option_that_makes_no_sense_is_refused(options, said):
    with pytest.raises(ValueError, match=said):
        learning.env("claims", **options)


@pytest.mark.parametrize(
    ("fault", "said", "cause"),
    [
        ("raises", "`every_action`: it raised KeyError", KeyError),
        ("twice", "`every_action`.*once", Exception),
        ("empty", "`every_action`.*from one", Exception),
        ("foreign", "`every_action`.*one of `verbs`", Exception),
        ("short", "'swap .' out of `every_action`", type(None)),
        ("fails", "`encode_view`: it raised KeyError", KeyError),
        ("words", "`encode_view`: it raised TypeError", TypeError),
        ("nothing", "from -1 to 1 from `encode_view`", type(None)),
        ("large", "from -1 to 1 from `encode_view`", type(None)),
        ("nan", "from -1 to 1 from `encode_view`, and gave nan at index 0", type(None)),
        ("grows", "1 numbers from `encode_view`, and then 2", type(None)),
    ],
)
def test_a_broken_promise_names_its_method(fault, said, cause):
    with pytest.raises(ServerFault, match=said) as raised:
        after(learning.env("rickety", table_rules={"fault": fault}), "roll").last()
    assert raised.value.reason == "PLUGIN_FAULT"
    assert isinstance(raised.value.__cause__, cause)
