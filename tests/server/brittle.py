"""Pebbles, with a part that breaks from the first move on. What it raises names a hidden pebble."""

import os
from contextlib import suppress
from dataclasses import dataclass

from tablewright.plugin import TableRule
from tests.compatibility.pebbles import Pebbles

PARTS = ["nothing", "view", "legal_actions", "apply", "check"]


@dataclass
class Brittle(Pebbles):
    """BRITTLE_PART breaks a part in one process alone, as a bad upgrade of a plug-in would."""

    table_rules = (
        TableRule("breaks", "nothing", "The part that fails.", PARTS),
        TableRule("loops", False, "Whether that part never returns."),
        TableRule("filler", 0, "Bytes to add to each view.", range(60_000)),
    )
    state_size = 60_000

    def _fail_in(self, part):
        if self.shown and part in (self.rules["breaks"], os.environ.get("BRITTLE_PART")):
            while self.rules["loops"]:
                with suppress(Exception):
                    sum(range(1000))
            raise ValueError(f"secret {self.hands}")

    def view(self, seats):
        self._fail_in("view")
        return super().view(seats) | {"filler": "x" * self.rules["filler"]}

    def legal_actions(self):
        self._fail_in("legal_actions")
        actions = super().legal_actions()
        return [] if os.environ.get("BRITTLE_PART") == "rules" else actions

    def apply(self, action):
        self._fail_in("apply")
        return super().apply(action)

    def check(self):
        self._fail_in("check")
