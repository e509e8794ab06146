"""The tests that every game must pass, to run with pytest. docs/writing-a-game.md explains them.

class TestHearts(GameTests):
    game = "hearts"
"""

from tablewright.testing._suite import GameTests

__all__ = ["GameTests"]
