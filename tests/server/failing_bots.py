"""A small game whose bot fails on request. What it raises names something hidden."""

import os
import time
from dataclasses import dataclass

from tablewright.plugin import Table, TableRule

IN_THE_BOT = ["raises", "illegal", "exits", "view", "loops", "dies"]
IN_THE_MOVE = ["apply", "check", "apply_loops"]


def fail(how):
    while how.endswith("loops"):
        time.sleep(0.01)
    if how == "dies":
        os._exit(1)
    raise (SystemExit if how == "exits" else ValueError)("secret")


@dataclass
class Steps(Table):
    """The seats share a climb of ten steps. A sound bot steps, and the first action is to wait."""

    name = "steps"
    title = "Steps"
    player_counts = (2,)
    verbs = ("wait", "step", "leap")
    table_rules = (
        TableRule("fault", "none", "What fails.", ["none", "rules", *IN_THE_BOT, *IN_THE_MOVE]),
    )

    mover: int = 0
    has_leapt: bool = False

    def ending(self):
        return "AT_THE_TOP" if sum(self.scores) >= 10 else None

    def deal_due(self):
        return None

    def receive(self, items):
        pass

    def turn(self):
        return self.mover

    def legal_actions(self):
        has_leap = self.rules["fault"] in IN_THE_MOVE
        return ["wait", "step", *["leap"] * has_leap]

    def apply(self, action):
        fault = self.rules["fault"]
        if fault == "rules" or (action == "leap" and fault != "check"):
            fail(fault)
        self.has_leapt = action == "leap"
        self.scores[self.mover] += action == "step"
        self.mover = 1 - self.mover

    def check(self):
        if self.has_leapt:
            fail("check")

    def winners(self, resigned):
        return [0, 1]

    def view(self, seats):
        if self.rules["fault"] == "view" and len(seats) == 1:
            fail("view")
        return {"fault": self.rules["fault"]}

    @staticmethod
    def suggest(view, seat, actions):
        if view["fault"] in ["illegal", *IN_THE_MOVE]:
            return "leap"
        return fail(view["fault"]) if view["fault"] in IN_THE_BOT else "step"


@dataclass
class BadlySampled(Steps):
    name = "badly-sampled"
    table_rules = (*Steps.table_rules, TableRule("sample", "raises", "How.", ["raises", "loops"]))

    def sample(self, view, seat, random):
        fail(self.rules["sample"])


@dataclass
class Hanging(Steps):
    """With a name of its own, since a bot that hangs is left out of other games too."""

    name = "hanging"


@dataclass
class Dying(Steps):
    name = "dying"


@dataclass
class Flooding(Steps):
    name = "flooding"


ENTRY_POINTS = {
    game.name: f"{__name__}:{game.__name__}"
    for game in (Steps, BadlySampled, Hanging, Dying, Flooding)
}
