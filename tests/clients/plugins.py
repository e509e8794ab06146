"""The plug-ins that the clients' tests play: Hearts, and a game that fails on request."""

from dataclasses import dataclass, field
from typing import Any

from tablewright.plugin import TableRule
from tests.plugins.installing import install, install_hearts
from tests.plugins.ladder import Ladder

AWKWARD_DATA = {
    "": None,
    "10": [0, -1, 10_000_000, 2**53, -(2**53)],
    "9": {"b": [], "a": {}, "data": [{"z": True, "y": False, "x": None}]},
    "Zoë <&>": "4.0",
    "\N{FULLWIDTH LATIN CAPITAL LETTER A}": 1,
    "\N{PLAYING CARD ACE OF SPADES}": 2,
}
"""Each language's own JSON would order these keys, or write these values, in its own way."""


@dataclass
class Brittle(Ladder):
    name = "brittle"
    title = "Brittle"
    table_rules = (
        *Ladder.table_rules,
        TableRule("breaks", "never", "Where.", ["never", "move", "deal", "view", "list", "bot"]),
    )

    notes: dict[str, Any] = field(default_factory=AWKWARD_DATA.copy)

    def apply(self, action):
        _break(self.rules["breaks"] == "move")
        return super().apply(action)

    def receive(self, items):
        _break(self.rules["breaks"] == "deal" and self.rolling)
        return super().receive(items)

    def legal_actions(self):
        _break(self.rules["breaks"] == "list")
        return super().legal_actions()

    def view(self, seats):
        _break(self.rules["breaks"] == "view" and 1 in seats and any(self.scores))
        return {"notes": self.notes, "breaks": self.rules["breaks"]}

    @staticmethod
    def suggest(view, seat, actions):
        _break(view["breaks"] == "bot")
        return "roll"


def _break(is_due):
    if is_due:
        raise KeyError("a rung")


def install_both(folder):
    """The folders in which a process finds them."""
    return [*install_hearts(folder), *install(folder, {"brittle": f"{__name__}:Brittle"})]
