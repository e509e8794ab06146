"""Liar's Dice with only its rules and `sample`, and a script to play against."""

from dataclasses import dataclass, field

from tablewright.plugin import Deal, Event, Table

FACES = range(1, 7)


@dataclass
class LiarsDice(Table):
    """Each bid claims more dice of a face on the whole table, or as many of a higher face.

    After a call, whoever was wrong loses a die and opens the next round. The last with dice wins.
    No face is wild.
    """

    name = "liars"
    title = "Liar's Dice"
    player_counts = (2, 3, 4)
    verbs = ("bid", "call")

    dice_left: list[int] = field(default_factory=list)
    cups: list[list[int]] = field(default_factory=list)
    bids: list[list[int]] = field(default_factory=list)
    """This round's, each as its seat, count and face."""
    mover: int = 0

    def start(self):
        self.dice_left = [5] * self.players
        self.cups = [[] for _ in range(self.players)]

    def ending(self):
        return "LAST_WITH_DICE" if self.dice_left.count(0) == self.players - 1 else None

    def roller(self):
        for seat, cup in enumerate(self.cups):
            if len(cup) < self.dice_left[seat]:
                return seat
        return None

    def deal_due(self):
        seat = self.roller()
        return None if seat is None else Deal(list("123456"), seat=seat)

    def receive(self, items):
        self.cups[self.roller()].append(int(items[0]))

    def turn(self):
        return self.mover

    def legal_actions(self):
        last = tuple(self.bids[-1][1:]) if self.bids else (0, 0)
        counts = range(1, sum(self.dice_left) + 1)
        bids = [f"bid {n} {face}" for n in counts for face in FACES if (n, face) > last]
        return ["call", *bids] if self.bids else bids

    def apply(self, action):
        verb, *words = action.split()
        if verb == "bid":
            self.bids.append([self.mover, *map(int, words)])
            self.give_turn(self.mover + 1)
            return
        bidder, count, face = self.bids[-1]
        found = sum(cup.count(face) for cup in self.cups)
        loser = self.mover if found >= count else bidder
        yield Event("shown", {"cups": self.cups, "found": found}, seat=loser)
        self.dice_left[loser] -= 1
        self.cups, self.bids = [[] for _ in range(self.players)], []
        self.give_turn(loser)

    def give_turn(self, seat):
        while not self.dice_left[seat % self.players]:
            seat += 1
        self.mover = seat % self.players

    def winners(self, resigned):
        seats = [seat for seat in range(self.players) if seat != resigned]
        most = max(self.dice_left[seat] for seat in seats)
        return [seat for seat in seats if self.dice_left[seat] == most]

    def view(self, seats):
        return {
            "cups": [cup if seat in seats else None for seat, cup in enumerate(self.cups)],
            "dice_left": self.dice_left,
            "bids": self.bids,
            "mover": self.mover,
        }

    def sample(self, view, seat, random):
        self.dice_left = list(view["dice_left"])
        self.bids = [list(bid) for bid in view["bids"]]
        self.mover = view["mover"]
        self.cups = [
            random.choices(FACES, k=left) if cup is None else list(cup)
            for cup, left in zip(view["cups"], self.dice_left, strict=True)
        ]


def rival(view, seat, actions):
    """Make the bid that the expected count best supports, or call if the last one has less support."""
    cup = view["cups"][seat]
    unseen = sum(view["dice_left"]) - len(cup)

    def margin(count, face):
        return cup.count(int(face)) + unseen / 6 - int(count)

    bids = {action: margin(*action.split()[1:]) for action in actions if action != "call"}
    best = max(bids, key=bids.get, default=None)
    # The last bidder is taken to hold one more of that face than chance would give.
    if best is None or (view["bids"] and -margin(*view["bids"][-1][1:]) - 1 > bids[best]):
        return "call"
    return best
