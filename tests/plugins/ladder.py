"""A small game that uses each kind of chance and secret, for the tests of the engine's side.

Each seat is dealt a secret number. In turn, a seat rolls a die for all to see and climbs that far, or
secretly swaps its number. The first to reach the top ends the game, and the lowest climber wins.
"""

from dataclasses import dataclass, field

from tablewright.plugin import Deal, Event, Illegal, Table, TableRule

DIE = ["1", "2", "3", "4", "5", "6"]


@dataclass
class Ladder(Table):
    name = "ladder"
    title = "Ladder"
    player_counts = (2, 1, 6)
    verbs = ("roll", "swap")
    secret_verbs = ("swap",)
    table_rules = (
        TableRule("top", 10, "The height that ends the game.", range(1, 100)),
        TableRule("swaps", True, "Whether seats may swap."),
        TableRule("colour", "red", "Of the ladder.", ["red", "green/blue"]),
    )

    secrets: list[str] = field(default_factory=list)
    seat: int = 0
    rolling: bool = False

    def ending(self):
        return "TOP_REACHED" if max(self.scores) >= self.rules["top"] else None

    def deal_due(self):
        if len(self.secrets) < self.players:
            return Deal([each for each in DIE if each not in self.secrets], seat=len(self.secrets))
        return Deal(DIE, face_up=True) if self.rolling else None

    def receive(self, items):
        if not self.rolling:
            self.secrets += items
            return
        self.scores[self.seat] += int(items[0])
        yield Event("climbed", {"height": self.scores[self.seat]}, self.seat)
        self.rolling, self.seat = False, (self.seat + 1) % self.players

    def turn(self):
        return self.seat

    def legal_actions(self):
        yield "roll"
        if self.rules["swaps"]:
            yield from (f"swap {each}" for each in DIE if each != self.secrets[self.seat])

    def why_not(self, action):
        if action == f"swap {self.secrets[self.seat]}":
            return Illegal("SAME_NUMBER", "You have that number.")
        return None

    def apply(self, action):
        if action == "roll":
            self.rolling = True
            return []
        old, self.secrets[self.seat] = self.secrets[self.seat], action.split()[1]
        return [Event("gave_up", {"number": old}, self.seat, private=True)]

    def winners(self, resigned):
        scores = {seat: score for seat, score in enumerate(self.scores) if seat != resigned}
        return [seat for seat in scores if scores[seat] == min(scores.values())]

    def view(self, seats):
        return {
            "secrets": [each if seat in seats else None for seat, each in enumerate(self.secrets)]
        }


@dataclass
class TallerLadder(Ladder):
    version = 2

    def ending(self):
        return "TOP_REACHED" if max(self.scores) >= 2 * self.rules["top"] else None


BOTH_VERSIONS = [TallerLadder, Ladder]


@dataclass
class Lottery(Ladder):
    """Its first deal ends it."""

    name = "lottery"

    def ending(self):
        return "DRAWN" if len(self.secrets) == self.players else None
