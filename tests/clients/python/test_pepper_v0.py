import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from tablewright.v1.game_pb2 import ENDING_HAND_LIMIT, ENDING_TARGET_REACHED
from tablewright_client import IllegalAction, pepper_v0
from tablewright_client.engine import LocalGame, sample
from tablewright_client.pepper_v0 import ACTIONS
from tests.clients.python.sheets import PEPPER
from tests.servers import clean_environment

CARDS = [action.removeprefix("play ") for action in ACTIONS[15:]]
EPISODES = """
from tablewright_client import pepper_v0

env = pepper_v0.env(3, table_rules={"hand_limit": 2}, render_mode="human")
for seed in (1, None):
    env.reset(seed=seed)
    for number, agent in enumerate(env.agent_iter()):
        seen, reward, terminated, _, _ = env.last()
        print(agent, reward, seen["observation"].tobytes().hex())
        legal = seen["action_mask"].nonzero()[0]
        env.step(None if terminated else legal[number % len(legal)])
"""


def env_at(game, **options):
    env = pepper_v0.env(len(game.view_of(None).pepper.hand_sizes), **options)
    env.reset()
    env.unwrapped._game = game
    env.unwrapped.agent_selection = f"player_{game.turn}"
    return env


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("reward", ["game", "hand"])
def test_it_passes_pettingzoos_own_tests(players, reward):
    api_test(pepper_v0.env(players, table_rules={"hand_limit": 3}, reward=reward), num_cycles=200)
    seed_test(lambda: pepper_v0.env(players, reward=reward), num_cycles=50)


def test_one_seed_gives_equal_episodes_under_any_hash_seed():
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", EPISODES], env=clean_environment(PYTHONHASHSEED=hash_seed)
        )
        for hash_seed in (1, 2)
    }
    [output] = outputs
    hands = [line for line in output.splitlines() if line.startswith(b"hand ")]
    assert len(set(hands)) == 12  # Two episodes of two deals to three seats.


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_mask_is_the_legal_actions_and_the_winners_are_rewarded(players):
    rules = {"target_score": 8}
    env = pepper_v0.env(players, table_rules=rules)
    env.reset(seed=9)
    game, rewards = LocalGame("pepper", players, table_rules=rules, seed=9), {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, _, info = env.last()
        assert {ACTIONS[n] for n in seen["action_mask"].nonzero()[0]} == {*game.legal_actions()}
        assert info["scores"] == game.scores
        if terminated:
            env.step(None)
        else:
            assert (agent, rewards[agent]) == (f"player_{game.turn}", 0)
            env.step(ACTIONS.index(game.suggest()))
            game.apply(game.suggest())
    totals = [game.scores[seat % len(game.scores)] for seat in range(players)]
    assert rewards == {f"player_{s}": 1 if t == max(totals) else -1 for s, t in enumerate(totals)}


@pytest.mark.parametrize(
    ("auction", "points"),
    [
        (["bid 4", "pass", "pass", "pass"], [5, 1]),
        (["bid small", "pass", "pass", "pass"], [-6, 1]),
        (["bid big"], [-12, 1]),
    ],
)
def test_a_hands_reward_is_the_sides_points_and_comes_with_its_last_card(auction, points):
    five_tricks_to_one = (
        "JH 9H TH TD  JD QH KD 9D  AH QS TS 9S  KH KC QC TC  AS KS JS QD  9C AC AD JC"
    )
    cards = [f"play {card}" for card in five_tricks_to_one.split()]
    env = env_at(LocalGame.from_sheet(PEPPER), reward="hand")
    rewards = []
    for action in [*auction, "trump H", *cards, "pass"]:
        env.step(ACTIONS.index(action))
        rewards.append(list(env.rewards.values()))
    assert rewards.pop(-2) == points * 2
    assert not np.any(rewards)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("rules", "ending"),
    [({"target_score": 15}, ENDING_TARGET_REACHED), ({"hand_limit": 2}, ENDING_HAND_LIMIT)],
)
def test_each_agent_is_paid_each_hands_points_once_and_the_last_too(players, rules, ending):
    rules = {**rules, "stick_the_dealer": True}
    env = pepper_v0.env(players, table_rules=rules, reward="hand")
    env.reset(seed=9)
    game, paid = LocalGame("pepper", players, table_rules=rules, seed=9), [0] * players
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        seat = env.possible_agents.index(agent)
        paid[seat] += reward
        assert paid[seat] == game.scores[seat % len(game.scores)]
        assert (terminated, truncated) == (game.turn is None, False)
        if terminated:
            env.step(None)
        else:
            env.step(ACTIONS.index(game.suggest()))
            game.apply(game.suggest())
    assert paid == [game.scores[seat % len(game.scores)] for seat in range(players)]
    assert game.outcome.ending == ending


def test_an_episode_that_is_cut_short_owes_the_next_nothing():
    env = pepper_v0.env(table_rules={"min_bid": 5}, reward="hand")
    env.reset(seed=1)
    while not any(env.rewards.values()):
        env.step(env.last()[0]["action_mask"].argmax())
    owed = env.last()[1]
    with pytest.raises(IllegalAction):
        env.step(ACTIONS.index("play JH"))
    assert env.last()[1] == owed != 0
    env.reset()
    for _ in range(4):
        assert env.last()[1] == 0
        env.step(ACTIONS.index("pass"))


@pytest.mark.parametrize("reward", ["trick", True, None])
def test_an_unknown_reward_is_refused(reward):
    with pytest.raises(ValueError, match=f'"game" or "hand", not {reward!r}'):
        pepper_v0.env(reward=reward)


@pytest.mark.parametrize("reward", ["game", "hand"])
def test_a_thrown_in_game_rewards_nobody(reward):
    env = pepper_v0.env(2, table_rules={"hand_limit": 1}, reward=reward)
    env.reset()
    for _ in range(2):
        env.step(ACTIONS.index("pass"))
    assert all(env.terminations.values())
    assert env.rewards == {"player_0": 0, "player_1": 0}


def test_cards_that_a_seat_cannot_see_change_nothing_that_it_observes():
    game = LocalGame("pepper", seed=4)
    for _ in range(40):
        seat = game.position % 4
        guess = LocalGame.from_state(sample(game.view_of(seat), 0))
        real, guessed = (env_at(each).observe(f"player_{seat}") for each in (game, guess))
        assert all(np.array_equal(real[part], guessed[part]) for part in real)
        game.apply(game.suggest())


def test_the_observation_is_laid_out_as_the_docs_say():
    moves = "North bid 4\nEast pass\nSouth pass\nWest pass\nNorth trump H\nNorth play JH\n"
    vector = env_at(LocalGame.from_sheet(PEPPER + moves)).observe("player_1")["observation"]
    sizes = [24, 3, 4, 40, 36, 5, 96, 24, 576, 4, 4, 1]
    ones = [part.nonzero()[0].tolist() for part in np.split(vector, np.cumsum(sizes)[:-1])]
    hand = sorted(CARDS.index(card) for card in ["QH", "9H", "KS", "QS", "AC", "KC"])
    lead = [3 * 24 + CARDS.index("JH")]  # From East, North is three seats on.
    assert ones == [hand, [2], [2], [9, 19, 29, 33], [30], [2], lead, [3], lead, [], [], [0]]
    assert vector[-1] == pytest.approx(1 / 200)


def test_an_action_outside_the_mask_is_refused_and_changes_nothing():
    env = pepper_v0.env(render_mode="ansi")
    env.reset(seed=1)
    before = env.render(), env.agent_selection
    with pytest.raises(IllegalAction):
        env.step(ACTIONS.index("play JH"))
    for number in (-1, 39, None):
        with pytest.raises(ValueError, match="from 0 to 38"):
            env.step(number)
    assert (env.render(), env.agent_selection) == before
