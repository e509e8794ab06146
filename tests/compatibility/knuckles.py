"""A stored plug-in that rolls dice, and goes on without a seat.

Its rules, events and fields must never change.

Each seat rolls three dice in secret. In turn a seat shows one and scores it, until all are shown. The
dice of a seat that gives up are rolled again for all to see, and score nothing.
"""

from dataclasses import dataclass, field

from tablewright.plugin import Deal, Table

DIE = ["1", "2", "3", "4", "5", "6"]


@dataclass
class Knuckles(Table):
    name = "knuckles"
    title = "Knuckles"
    player_counts = (3, 4)
    verbs = ("show",)
    state_size = 512

    cups: list[list[str]] = field(default_factory=list)
    seat: int = 0
    thrown_away: int = 0

    def ending(self):
        is_rolled = len(self.cups) == self.players and not self.thrown_away
        return "ALL_SHOWN" if is_rolled and not any(self.cups) else None

    def deal_due(self):
        if len(self.cups) < self.players:
            return Deal(DIE, 3, len(self.cups), put_back=True)
        if self.thrown_away:
            return Deal(DIE, self.thrown_away, face_up=True, put_back=True)
        return None

    def receive(self, items):
        if self.thrown_away:
            self.thrown_away = 0
        else:
            self.cups.append(items)

    def turn(self):
        seats = [*range(self.seat, self.players), *range(self.seat)]
        return next(seat for seat in seats if self.cups[seat])

    def legal_actions(self):
        return [f"show {die}" for die in sorted(set(self.cups[self.turn()]))]

    def apply(self, action):
        seat, die = self.turn(), action.split()[1]
        self.cups[seat].remove(die)
        self.scores[seat] += int(die)
        self.seat = (seat + 1) % self.players

    def go_on_without(self, seat):
        self.thrown_away, self.cups[seat], self.scores[seat] = len(self.cups[seat]), [], -1

    def winners(self, resigned):
        scores = {seat: score for seat, score in enumerate(self.scores) if seat != resigned}
        return [seat for seat in scores if scores[seat] == max(scores.values())]

    def view(self, seats):
        return {"cups": [cup if seat in seats else None for seat, cup in enumerate(self.cups)]}


ENTRY_POINT = {"knuckles": f"{__name__}:Knuckles"}
