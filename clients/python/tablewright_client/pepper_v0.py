"""Pepper as a PettingZoo environment, for 2 to 4 players. It needs the `pettingzoo` extra."""

from operator import index
from typing import Any, Final, Literal

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        'The Pepper environment needs an extra: pip install "tablewright[pettingzoo]"',
        name=missing.name,
    ) from missing

from tablewright_client._pepper_observation import SCORE_BOUND, observation_of
from tablewright_client._setup import TableRules
from tablewright_client.engine import LocalGame

__all__ = ["ACTIONS", "env"]

ACTIONS: Final = (
    *[f"bid {bid}" for bid in [*"1234567", "small", "big"]],
    "pass",
    *[f"trump {suit}" for suit in [*"CDHS", "none"]],
    *[f"play {rank}{suit}" for suit in "CDHS" for rank in "9TJQKA"],
)
"""What each number of the action space means."""

_NUMBERS: Final = {action: number for number, action in enumerate(ACTIONS)}


def env(
    players: int = 4,
    *,
    table_rules: TableRules = None,
    reward: Literal["game", "hand"] = "game",
    render_mode: str | None = None,
) -> AECEnv[str, dict[str, Any], Any]:
    """An episode is a whole game: for a single hand, set the table rule `hand_limit` to 1.

    At the end each winner gets 1 and each loser -1, or all get 0 if every side ties. With `reward`
    set to "hand", each agent instead gets its side's points after each hand.

    Seat 0 is the agent "player_0". An action outside the mask raises IllegalAction, and changes nothing.
    """
    return OrderEnforcingWrapper(_PepperEnv(players, table_rules, reward, render_mode))


class _PepperEnv(AECEnv[str, dict[str, Any], Any]):
    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "pepper_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, players: int, table_rules: TableRules, reward: str, render_mode: str | None
    ) -> None:
        if reward not in ("game", "hand"):
            raise ValueError(f'reward is "game" or "hand", not {reward!r}.')
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'render_mode is "ansi", "human" or None, not {render_mode!r}.')
        self.render_mode = render_mode
        self._rewards_each_hand = reward == "hand"
        self._table_rules = dict(table_rules or {})
        self._game = LocalGame("pepper", players, table_rules=table_rules)
        self._seed: int | None = None
        self._episode = 0
        self._lines_shown = 0
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        shape = observation_of(self._game.view_of(0).pepper, 0).shape
        self.action_spaces = {a: spaces.Discrete(len(ACTIONS)) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-SCORE_BOUND, SCORE_BOUND, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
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
        players = len(self.possible_agents)
        self._game = LocalGame("pepper", players, table_rules=self._table_rules, seed=deals)
        self._lines_shown = 0
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._go_on()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(len(ACTIONS), np.int8)
        if seat == self._game.turn:
            mask[[_NUMBERS[action] for action in self._game.legal_actions()]] = 1
        observation = observation_of(self._game.view_of(seat).pepper, seat)
        return {"observation": observation, "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= index(action) < len(ACTIONS):
            raise ValueError(f"An action is a number from 0 to {len(ACTIONS) - 1}, not {action}.")
        scores_before = self._game.scores
        self._game.apply(ACTIONS[action])
        earned = self._earned(scores_before)
        self.rewards = {agent: earned[seat % len(earned)] for seat, agent in enumerate(self.agents)}
        self._cumulative_rewards[self.agent_selection] = 0  # `last` has given it those already.
        self._accumulate_rewards()
        self._go_on()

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
        if self._rewards_each_hand:
            return [now - before for now, before in zip(scores, scores_before, strict=True)]
        if outcome is None or len(outcome.winners) == len(scores):
            return [0] * len(scores)
        return [1 if side in outcome.winners else -1 for side in range(len(scores))]

    def _go_on(self) -> None:
        game = self._game
        self.infos = {agent: {"scores": game.scores} for agent in self.agents}
        if game.turn is None:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[game.turn]
        if self.render_mode == "human":
            self.render()
