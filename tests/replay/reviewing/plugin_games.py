"""Plug-ins whose reviews are short."""

from dataclasses import dataclass

from tablewright.plugin import Table
from tests.plugins import installing
from tests.plugins.liars import LiarsDice

SURE_BID_CALLED = """game one-die
players Ann Bo
deal Ann 4
deal Bo 4
Ann bid 1 4
Bo call
"""
"""Bo's own die makes the bid true, so the call loses the game."""


@dataclass
class OneDie(LiarsDice):
    """Like the full game, it has only its rules and `sample`."""

    name = "one-die"

    def start(self):
        super().start()
        self.dice_left = [1] * self.players


@dataclass
class Leavers(OneDie):
    name = "leavers"

    def go_on_without(self, seat):
        self.dice_left[seat], self.cups[seat] = 0, []
        self.give_turn(self.mover)


@dataclass
class BadSample(OneDie):
    name = "bad-sample"

    def sample(self, view, seat, random):
        if view["bids"]:
            raise KeyError("no room for a bid")
        super().sample(view, seat, random)


@dataclass
class Dawdle(Table):
    """A seat may wait or stop, and whoever stops wins. The first 2,000 moves can only be waits."""

    name = "dawdle"
    title = "Dawdle"
    player_counts = (2,)
    verbs = ("wait", "stop")

    forced: int = 2000
    mover: int = 0
    has_stopped: bool = False

    def ending(self):
        return "STOPPED" if self.has_stopped else None

    def deal_due(self):
        return None

    def receive(self, items):
        raise NotImplementedError

    def turn(self):
        return self.mover

    def legal_actions(self):
        return ["wait"] if self.forced else ["wait", "stop"]

    def apply(self, action):
        self.has_stopped = action == "stop"
        if not self.has_stopped:
            self.forced, self.mover = max(self.forced - 1, 0), 1 - self.mover

    def winners(self, resigned):
        return [self.mover if resigned is None else 1 - resigned]

    def view(self, seats):
        return {"forced": self.forced, "mover": self.mover}

    def sample(self, view, seat, random):
        self.forced, self.mover = view["forced"], view["mover"]


def install(folder):
    """These and Hearts. It returns the folders to put on the path."""
    games = [OneDie, Leavers, BadSample, Dawdle]
    targets = {game.name: f"{__name__}:{game.__name__}" for game in games}
    return installing.install(folder, targets) + installing.install_hearts(folder)
