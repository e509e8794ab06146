"""What the learning environment needs of a game, beyond its rules."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tablewright_client.engine import LocalGame


class Encoding(Protocol):
    """For one number of players and one set of table rules. It holds only data, so it pickles."""

    name: str
    actions: tuple[str, ...]
    """What each number of the action space means."""
    bound: float
    """No number of an observation is further than this from 0."""
    points_are_good: bool
    """Whether it is known that a side wants a high score."""

    def legal_numbers(self, game: LocalGame) -> list[int]: ...

    def observe(self, game: LocalGame, seat: int) -> NDArray[np.float32]: ...
