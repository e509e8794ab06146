"""Liar's Dice that rolls a cup at a time, and goes on without a seat."""

from dataclasses import dataclass

from tablewright.plugin import Deal, Event
from tests.plugins.installing import install
from tests.plugins.liars import LiarsDice


@dataclass
class Quitters(LiarsDice):
    """A seat that gives up takes its dice away. The others roll again, and the next seat opens."""

    name = "quitters"
    title = "Quitters' Dice"
    player_counts = (4, 2, 3)

    def deal_due(self):
        seat = self.roller()
        if seat is None:
            return None
        return Deal(list("123456"), self.dice_left[seat], seat, put_back=True)

    def receive(self, items):
        self.cups[self.roller()] = [int(item) for item in items]

    def go_on_without(self, seat):
        if not self.dice_left[seat]:
            return
        yield Event("dice_returned", {"dice": self.dice_left[seat]}, seat)
        self.dice_left[seat] = 0
        self.cups, self.bids = [[] for _ in range(self.players)], []
        self.give_turn(seat + 1)


@dataclass
class PartnerQuitters(Quitters):
    """Seats that face each other are one side."""

    name = "partner-quitters"
    title = "Quitters' Dice for Partners"
    player_counts = (4,)

    def start(self):
        super().start()
        self.scores = [0, 0]

    def winners(self, resigned):
        if resigned is not None:
            return [1 - resigned % 2]
        return [seat % 2 for seat, left in enumerate(self.dice_left) if left]


def install_quitters(folder):
    games = {game.name: f"{__name__}:{game.__name__}" for game in (Quitters, PartnerQuitters)}
    return install(folder, games, "quitters")
