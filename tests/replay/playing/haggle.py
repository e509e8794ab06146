"""A plug-in with many moves, whose words are also commands of `play`."""

from dataclasses import dataclass

from tests.replay.small_games import Gems


@dataclass
class Haggle(Gems):
    name = "haggle"
    verbs = ("ask",)

    def legal_actions(self):
        return ["ask more", "ask hint strong", *(f"ask {price}" for price in range(10, 1500))]

    def apply(self, action):
        return super().apply(f"show {self.hands[self.turn()][0]}")
