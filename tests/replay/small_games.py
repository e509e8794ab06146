"""Small plug-ins for the commands' tests."""

from dataclasses import dataclass, field

from tablewright.plugin import Deal, Event, Table
from tests.plugins import installing
from tests.plugins.eights import Eights

GEMS = [f"{colour}{value}" for colour in ("jade", "onyx", "opal", "ruby") for value in range(1, 10)]


@dataclass
class Gems(Table):
    """It gives only what a game must.

    Each seat gets two gems, and one more is buried. In turn, a die is rolled, and the seat shows a gem
    and scores both. The lowest score wins, but only if it is under 15 for each seat of its side.
    """

    name = "gems"
    title = "Gems"
    player_counts = (2, 1, 6, 12)
    verbs = ("show",)

    hands: list[list[str]] = field(default_factory=list)
    buried: str = ""
    die: int = 0
    shown: list[str] = field(default_factory=list)

    def ending(self):
        return "HANDS_EMPTY" if len(self.shown) == 2 * self.players else None

    def deal_due(self):
        left = [gem for gem in GEMS if not any(gem in hand for hand in self.hands)]
        if len(self.hands) < self.players:
            return Deal(left, 2, len(self.hands))
        if not self.buried:
            return Deal(left)
        return None if self.die else Deal("123456", face_up=True)

    def receive(self, items):
        if len(self.hands) < self.players:
            self.hands.append(items)
        elif not self.buried:
            [self.buried] = items
        else:
            self.die = int(items[0])

    def turn(self):
        return len(self.shown) % self.players

    def legal_actions(self):
        return [f"show {gem}" for gem in self.hands[self.turn()]]

    def apply(self, action):
        seat, gem = self.turn(), action.split()[1]
        self.hands[seat].remove(gem)
        self.shown.append(gem)
        self.scores[seat % len(self.scores)] += int(gem[-1]) + self.die
        self.die = 0
        yield Event("gems_left", {"gems": self.hands[seat]}, seat, private=True)

    def winners(self, resigned):
        sides = len(self.scores)
        rivals = [side for side in range(sides) if resigned is None or side != resigned % sides]
        best = min([self.scores[side] for side in rivals] + [15 * self.players // sides - 1])
        return [side for side in rivals if self.scores[side] == best]

    def view(self, seats):
        return {
            "hands": [hand if seat in seats else None for seat, hand in enumerate(self.hands)],
            "die": self.die,
            "shown_so_far": self.shown,
        }


@dataclass
class TeamGems(Gems):
    name = "team-gems"
    player_counts = (4, 3)

    def start(self):
        self.scores = [0, 0]


HOSTILE_TEXT = "<1>[JH]<<>[??]</script><b>\x1b[2J\n[red]x[/]: $game"


@dataclass
class Scribbler(Gems):
    name = "scribbler"
    title = "<i>$title</i>"

    @staticmethod
    def picture(view, names):
        return [HOSTILE_TEXT, *(f"seated {name}" for name in names)]

    @staticmethod
    def tell(event, names):
        return f"told {names[event.seat]} {HOSTILE_TEXT}"


@dataclass
class Clumsy(Gems):
    name = "clumsy"

    @staticmethod
    def picture(view, names):
        raise SystemExit(view)

    @staticmethod
    def lay_out_view(view, events, seat, names):
        return view

    @staticmethod
    def tell_move(action, seat, view, names):
        raise KeyError(view)

    @staticmethod
    def tell_deal(deal, names):
        return deal

    @staticmethod
    def tell(event, names):
        return 7


@dataclass
class Blind(Gems):
    name = "blind"

    def view(self, seats):
        raise KeyError(self.buried)


@dataclass
class Brittle(Gems):
    name = "brittle"

    def apply(self, action):
        raise KeyError(self.buried)


@dataclass
class Witless(Gems):
    name = "witless"

    @staticmethod
    def suggest(view, seat, actions):
        raise KeyError(actions)


@dataclass
class Leaver(Gems):
    """Its one verb is also a command of `play`."""

    name = "leaver"
    verbs = ("quit",)

    def legal_actions(self):
        return ["quit"]

    def apply(self, action):
        return super().apply(f"show {self.hands[self.turn()][0]}")


GAMES = [Gems, TeamGems, Scribbler, Clumsy, Blind, Brittle, Witless, Leaver, Eights]

# Ann has 1 + 2 and 3 + 1. Bo has 9 + 6 and 4 + 5.
SHEET = """game gems
players Ann Bo
deal Ann jade1 opal3
deal Bo onyx4 ruby9
chance ruby5
chance 2
Ann show jade1
chance 6
Bo show ruby9
chance 1
Ann show opal3
chance 5
Bo show onyx4
score 7 24
"""


def install(folder):
    """These and Hearts. It returns the folders to put on the path."""
    targets = {game.name: f"{__name__}:{game.__name__}" for game in GAMES}
    targets["pictured-hearts"] = "tests.plugins.pictured_hearts:PicturedHearts"
    return installing.install(folder, targets) + installing.install_hearts(folder)
