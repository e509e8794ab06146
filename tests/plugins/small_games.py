"""Games so small that the right move follows from their rules. Each has `sample`, and no bot."""

from dataclasses import asdict, dataclass, field

from tablewright.plugin import Deal, Table


@dataclass
class Open(Table):
    """Seats move in turn, nothing is hidden, and after one round the highest score wins."""

    title = "A small game"
    player_counts = (2, 1, 3, 4, 16)
    verbs = ("take", "wait")

    moves: int = 0

    def ending(self):
        return "DONE" if self.moves == self.players else None

    def deal_due(self):
        return None

    def receive(self, items):
        raise NotImplementedError

    def turn(self):
        return self.moves % self.players

    def legal_actions(self):
        return ["take 2", "take 1", "take 3"]

    def apply(self, action):
        self.scores[self.turn() % len(self.scores)] += sum(map(int, action.split()[1:]))
        self.moves += 1

    def winners(self, resigned):
        return [side for side, score in enumerate(self.scores) if score == max(self.scores)]

    def view(self, seats):
        return asdict(self)

    def sample(self, view, seat, random):
        vars(self).update(view)


@dataclass
class Highest(Open):
    name = "highest"


@dataclass
class Lowest(Open):
    """It is far too long for a search to see its end."""

    name = "lowest"

    def ending(self):
        return "DONE" if self.moves == 300 * self.players else None

    def winners(self, resigned):
        return [side for side, score in enumerate(self.scores) if score == min(self.scores)]


@dataclass
class Pots(Open):
    """What a seat takes lies in its pot, and is scored only at the end, long after."""

    name = "pots"
    player_counts = (2,)

    pots: list[int] = field(default_factory=lambda: [0, 0])

    def ending(self):
        return "DONE" if self.moves == 1200 else None

    def apply(self, action):
        self.pots[self.turn()] += int(action[-1])
        self.moves += 1
        if self.ending():
            self.scores = self.pots


@dataclass
class Teams(Open):
    name = "teams"
    player_counts = (4,)

    def start(self):
        self.scores = [0, 0]


@dataclass
class Basket(Open):
    """Of its 455 actions, the best is "take 13 14 15"."""

    name = "basket"

    def legal_actions(self):
        numbers = range(1, 16)
        return [f"take {a} {b} {c}" for a in numbers for b in numbers for c in numbers if a < b < c]


@dataclass
class Seat:
    cards: int = 200


@dataclass
class Shedding(Open):
    """Nothing is scored. A seat sheds a card, or takes up to three, so random play never ends."""

    name = "endless"
    verbs = ("shed", "take")

    seats: list[Seat] = field(default_factory=list)

    def start(self):
        self.seats = [Seat() for _ in range(self.players)]

    def ending(self):
        return None if all(seat.cards for seat in self.seats) else "OUT"

    def legal_actions(self):
        return ["take 1", "take 2", "shed", "take 3"]

    def apply(self, action):
        self.seats[self.turn()].cards += -1 if action == "shed" else int(action[-1])
        self.moves += 1

    def winners(self, resigned):
        fewest = min(seat.cards for seat in self.seats)
        return [side for side, seat in enumerate(self.seats) if seat.cards == fewest]

    def sample(self, view, seat, random):
        self.moves, self.seats = view["moves"], [Seat(**each) for each in view["seats"]]


@dataclass
class Bet(Open):
    """One bet on two dice, with no score. Seat 0 wins if they add up to its number."""

    name = "bet"
    player_counts = (2,)

    number: int = 0
    total: int = 0

    def ending(self):
        return "ROLLED" if self.total else None

    def deal_due(self):
        return Deal(list("123456"), 2, face_up=True, put_back=True) if self.number else None

    def receive(self, items):
        self.total = sum(map(int, items))

    def legal_actions(self):
        return ["take 2", "take 7", "take 12", "take 13"]

    def apply(self, action):
        self.number = int(action.split()[1])

    def winners(self, resigned):
        return [int(self.total != self.number)]


@dataclass
class Gift(Open):
    """Seat 0 takes a point and gives seat 1 two, or gives seat 2 a hundred. Then the game is over."""

    name = "gift"
    player_counts = (3,)

    def ending(self):
        return "DONE" if self.moves else None

    def legal_actions(self):
        return ["take 1 2 0", "take 1 0 100"]

    def apply(self, action):
        self.scores, self.moves = [int(word) for word in action.split()[1:]], 1

    def winners(self, resigned):
        return [0, 2] if self.scores[2] else [0, 1]

    def go_on_without(self, seat):
        pass


STOCK = ["1", "2", "3", "4", "5", "6"]


@dataclass
class Careless(Open):
    """It keeps a module's list in its fields, and changes them in place."""

    name = "careless"

    stock: list[str] = field(default_factory=list)

    def start(self):
        self.stock = STOCK

    def apply(self, action):
        self.stock.pop()
        self.stock = STOCK
        super().apply(action)

    def sample(self, view, seat, random):
        self.stock.clear()
        self.moves, self.stock = view.pop("moves"), STOCK


@dataclass
class Forgetful(Open):
    """Its samples forget whose turn it is."""

    name = "forgetful"

    def sample(self, view, seat, random):
        pass


@dataclass
class Failing(Open):
    name = "failing"

    def sample(self, view, seat, random):
        raise KeyError("QS")


@dataclass
class Advised(Open):
    """Its own bot takes 1 as seat 0, which is plainly wrong, and waits as seat 1, which is as good as any."""

    name = "advised"

    def legal_actions(self):
        return [*super().legal_actions(), "wait 3"]

    @staticmethod
    def suggest(view, seat, actions):
        return "wait 3" if seat else "take 1"


APPLIED = []


@dataclass
class Eternal(Open):
    """It never ends, never scores, and counts how often it is moved on."""

    name = "eternal"

    def ending(self):
        return None

    def legal_actions(self):
        return [f"wait {number}" for number in range(20)]

    def apply(self, action):
        APPLIED.append(action)

    def winners(self, resigned):
        raise ValueError("nobody has won yet")


@dataclass
class Push(Open):
    """A turn opens with 10 at stake. Each roll of five dice adds 10, but five ones lose it all."""

    name = "push"
    verbs = ("roll", "bank")

    mover: int = 0
    at_stake: int = 0
    is_rolling: bool = True

    def ending(self):
        return "DONE" if max(self.scores) >= 200 else None

    def deal_due(self):
        return Deal(list("11112"), 5, face_up=True, put_back=True) if self.is_rolling else None

    def receive(self, items):
        if self.at_stake and "2" not in items:
            self.pass_on()
        else:
            self.at_stake, self.is_rolling = self.at_stake + 10, False

    def turn(self):
        return self.mover

    def legal_actions(self):
        return self.verbs

    def apply(self, action):
        self.is_rolling = True
        if action == "bank":
            self.scores[self.mover] += self.at_stake
            self.pass_on()

    def pass_on(self):
        self.mover, self.at_stake = 1 - self.mover, 0
