"""A game as a PettingZoo environment: Pepper, or a plug-in that has `every_action` and `encode_view`.

It needs the `pettingzoo` extra. docs/learning.md is the manual.
"""

from functools import partial
from operator import index
from typing import Any, Literal, SupportsIndex, TypeAlias

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        'A learning environment needs an extra: pip install "tablewright[pettingzoo]"',
        name=missing.name,
    ) from missing

from tablewright.games.refusal import Refusal
from tablewright_client._encoding import Encoding
from tablewright_client._errors import from_rules
from tablewright_client._integers import required_int
from tablewright_client._pepper_encoding import PepperEncoding
from tablewright_client._plugin_encoding import PluginEncoding
from tablewright_client._setup import Players, TableRules
from tablewright_client.engine import LocalGame

__all__ = ["env"]

AnyEnv: TypeAlias = AECEnv[str, dict[str, Any], Any]


def env(
    game: str,
    players: Players = None,
    *,
    table_rules: TableRules = None,
    reward: Literal["game", "hand"] = "game",
    max_moves: SupportsIndex | None = 10_000,
    render_mode: str | None = None,
) -> AnyEnv:
    """An episode is a whole game, or is truncated after `max_moves` moves by all the seats together.

    At the end each winner gets 1 and each loser -1, or all get 0 if several sides fare alike. With
    `reward` set to "hand", which only Pepper takes, each gets its side's points after each hand instead.

    Seat 0 is the agent "player_0", and the environment's `actions` says what each number means. An
    action outside the mask raises IllegalAction, and changes nothing.
    """
    if reward not in ("game", "hand"):
        raise ValueError(f'reward is "game" or "hand", not {reward!r}.')
    if render_mode not in (None, "ansi", "human"):
        raise ValueError(f'render_mode is "ansi", "human" or None, not {render_mode!r}.')
    limit = None if max_moves is None else required_int(max_moves, "`max_moves` is an integer")
    if limit is not None and limit < 1:
        raise ValueError(f"max_moves is at least 1, or None for no limit, not {limit}.")
    deal = partial(LocalGame, game, players, table_rules=dict(table_rules or {}))
    return OrderEnforcingWrapper(_Environment(deal, reward == "hand", limit, render_mode))


class _Environment(AnyEnv):
    def __init__(
        self,
        deal: partial[LocalGame],
        rewards_points: bool,
        max_moves: int | None,
        render_mode: str | None,
    ) -> None:
        self._deal = deal
        self._game = deal(seed=0)
        self._encoding = encoding = _encoding_of(self._game)
        if rewards_points and not encoding.points_are_good:
            raise ValueError(
                'reward="hand" is only for Pepper: in another game, the lowest score may win. '
                'Make a reward of your own from info["scores"].'
            )
        self._rewards_points = rewards_points
        self._max_moves = max_moves
        self._seed: int | None = None
        self._episode = 0
        self._lines_shown = 0
        self.render_mode = render_mode
        self.metadata = {
            "name": encoding.name,
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.actions = encoding.actions
        self.possible_agents = [f"player_{seat}" for seat in range(self._game._game.table.players)]
        shape = self.observe("player_0")["observation"].shape
        self.action_spaces = {a: spaces.Discrete(len(self.actions)) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-encoding.bound, encoding.bound, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed deals as it does for `LocalGame`, and fixes the unseeded episodes after it too."""
        self._seed, self._episode = (self._seed, self._episode + 1) if seed is None else (seed, 0)
        deals: bytes | int | None = self._seed
        if self._seed is not None and self._episode:
            deals = b"%d/%d" % (self._seed, self._episode)
        self._game = self._deal(seed=deals)
        self._lines_shown = 0
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]  # A game's first deal may end it.
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._go_on(self._game.scores)

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(len(self.actions), np.int8)
        try:
            if seat == self._game.turn:
                mask[self._encoding.legal_numbers(self._game)] = 1
            return {"observation": self._encoding.observe(self._game, seat), "action_mask": mask}
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        last = len(self.actions) - 1
        if action is None or not 0 <= index(action) <= last:
            raise ValueError(f"An action is a number from 0 to {last}, not {action}.")
        scores_before = self._game.scores
        self._game.apply(self.actions[action])
        self._cumulative_rewards[self.agent_selection] = 0  # `last` has given it those already.
        self._go_on(scores_before)

    def render(self) -> str | None:
        """The score sheet, with every hand shown. "human" prints its new lines."""
        if self.render_mode != "human":
            return self._game.sheet() if self.render_mode else None
        lines = self._game.sheet().splitlines()
        for line in lines[self._lines_shown :]:
            print(line)
        self._lines_shown = len(lines)
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this of whatever renders."""

    def _earned(self, scores_before: list[int]) -> list[int]:
        """What the last action has brought each side."""
        scores, outcome = self._game.scores, self._game.outcome
        if self._rewards_points:
            return [now - before for now, before in zip(scores, scores_before, strict=True)]
        if outcome is None:
            return [0] * len(scores)
        results = [1 if side in outcome.winners else -1 for side in range(len(scores))]
        is_draw = len(results) > 1 and len(set(results)) == 1
        return [0] * len(scores) if is_draw else results

    def _go_on(self, scores_before: list[int]) -> None:
        game, earned = self._game, self._earned(scores_before)
        self.rewards = {agent: earned[seat % len(earned)] for seat, agent in enumerate(self.agents)}
        self._accumulate_rewards()
        self.infos = {agent: {"scores": game.scores} for agent in self.agents}
        if game.turn is None:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[game.turn]
            if game.position == self._max_moves:
                self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()


def _encoding_of(game: LocalGame) -> Encoding:
    try:
        return PepperEncoding() if game._game.ruleset.name == "pepper" else PluginEncoding(game)
    except Refusal as refusal:
        raise from_rules(refusal) from refusal.__cause__
