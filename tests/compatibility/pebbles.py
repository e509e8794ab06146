"""The plug-in behind the stored sets. Its rules, events and fields must never change.

Each seat holds two secret pebbles. In turn a seat shows one, scores the letters of its name, and draws
another while the bag lasts. The names differ in length, and so do the states.
"""

from dataclasses import dataclass, field

from tablewright.plugin import Deal, Event, Table

PEBBLES = ["jet", "opal", "agate", "garnet", "olivine", "obsidian", "malachite", "tourmaline"]


@dataclass
class Pebbles(Table):
    name = "pebbles"
    title = "Pebbles"
    player_counts = (2, 3)
    verbs = ("show",)
    state_size = 512

    bag: list[str] = field(default_factory=PEBBLES.copy)
    hands: list[list[str]] = field(default_factory=list)
    shown: int = 0

    def start(self):
        self.hands = [[] for _ in range(self.players)]

    def ending(self):
        return "ALL_SHOWN" if self.shown == len(PEBBLES) else None

    def deal_due(self):
        short = [seat for seat, hand in enumerate(self.hands) if len(hand) < 2]
        if not (short and self.bag):
            return None
        return Deal(self.bag, 2 - len(self.hands[short[0]]), short[0])

    def receive(self, items):
        self.hands[self.deal_due().seat] += items
        self.bag = [pebble for pebble in self.bag if pebble not in items]

    def turn(self):
        return self.shown % self.players

    def legal_actions(self):
        return [f"show {pebble}" for pebble in self.hands[self.turn()]]

    def apply(self, action):
        seat, pebble = self.turn(), action.split()[1]
        self.hands[seat].remove(pebble)
        self.scores[seat] += len(pebble)
        self.shown += 1
        yield Event("weighed", {"pebble": {"name": pebble, "letters": [len(pebble)]}}, seat)

    def winners(self, resigned):
        scores = {seat: score for seat, score in enumerate(self.scores) if seat != resigned}
        return [seat for seat in scores if scores[seat] == max(scores.values())]

    def view(self, seats):
        return {"hands": [hand if seat in seats else None for seat, hand in enumerate(self.hands)]}


ENTRY_POINT = {"pebbles": f"{__name__}:Pebbles"}
