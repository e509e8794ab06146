"""Plug-ins for the learning environment: small sound ones, and one that breaks a promise on request."""

from dataclasses import dataclass

from tablewright.plugin import Table, TableRule
from tests.plugins import installing
from tests.plugins.ladder import DIE, Ladder


@dataclass
class Claims(Table):
    """Seat 0 says which sides win, as in "win 0 1". Until then, it may wait for ever."""

    name = "claims"
    title = "Claims"
    player_counts = (2, 1, 4)
    verbs = ("wait", "win")

    claimed: list[int] | None = None

    def start(self):
        self.scores = self.scores[:2]

    def ending(self):
        return None if self.claimed is None else "CLAIMED"

    def deal_due(self):
        return None

    def receive(self, items):
        raise AssertionError

    def turn(self):
        return 0

    def every_action(self):
        return ["wait", "win", "win 0", *(["win 1", "win 0 1"] if self.players > 1 else [])]

    legal_actions = every_action

    def apply(self, action):
        if action != "wait":
            self.claimed = [int(side) for side in action.split()[1:]]

    def winners(self, resigned):
        return self.claimed or []

    def view(self, seats):
        return {"z": (1,), "a": -1}

    @staticmethod
    def encode_view(view, seat):
        return [*(each == [1] for each in view.values()), view["a"]]


@dataclass
class HalfLadder(Ladder):
    name = "half-ladder"

    def every_action(self):
        return ["roll", *(f"swap {each}" for each in DIE)]


@dataclass
class NosyLadder(HalfLadder):
    """It encodes every secret that it is shown."""

    name = "nosy-ladder"

    @staticmethod
    def encode_view(view, seat):
        return [int(secret or 0) / 8 for secret in view["secrets"]]


@dataclass
class Raffle(NosyLadder):
    """Its first deal ends it, and the highest secret wins."""

    name = "raffle"

    def ending(self):
        return "DRAWN" if len(self.secrets) == self.players else None

    def winners(self, resigned):
        return [self.secrets.index(max(self.secrets))]


LISTS = {
    "raises": lambda: {}["a rung"],
    "twice": lambda: ["roll", "roll"],
    "empty": list,
    "foreign": lambda: ["roll", "resign"],
    "short": lambda: ["roll"],
}
ENCODINGS = {
    "fails": lambda height: {}["a rung"],
    "words": lambda height: ["one"],
    "nothing": lambda height: [],
    "large": lambda height: [-1.5],
    "nan": lambda height: [float("nan")],
    "grows": lambda height: [0] * (1 + bool(height)),
}


@dataclass
class Rickety(HalfLadder):
    name = "rickety"
    table_rules = (*Ladder.table_rules, TableRule("fault", "raises", "", [*LISTS, *ENCODINGS]))

    def every_action(self):
        return LISTS.get(self.rules["fault"], super().every_action)()

    def view(self, seats):
        return {"fault": self.rules["fault"], "height": max(self.scores)}

    @staticmethod
    def encode_view(view, seat):
        return ENCODINGS.get(view["fault"], lambda height: [0])(view["height"])


def install(folder):
    games = [Claims, Ladder, HalfLadder, NosyLadder, Raffle, Rickety]
    targets = {game.name: f"{__name__}:{game.__name__}" for game in games}
    return installing.install(folder, targets) + installing.install_hearts(folder)
