"""Pepper as a PettingZoo environment, for 2 to 4 players. It needs the `pettingzoo` extra."""

from typing import Final, Literal

from tablewright_client import learning
from tablewright_client._pepper_encoding import PepperEncoding
from tablewright_client._setup import TableRules

__all__ = ["ACTIONS", "env"]

ACTIONS: Final = PepperEncoding.actions
"""What each number of the action space means."""


def env(
    players: int = 4,
    *,
    table_rules: TableRules = None,
    reward: Literal["game", "hand"] = "game",
    render_mode: str | None = None,
) -> learning.AnyEnv:
    """As `learning.env`, but never truncated. For a single hand, set the table rule `hand_limit` to 1."""
    return learning.env(
        "pepper",
        players,
        table_rules=table_rules,
        reward=reward,
        max_moves=None,
        render_mode=render_mode,
    )
