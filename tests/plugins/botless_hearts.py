"""Hearts with its own bot taken away, so that the search plays it at both levels."""

from dataclasses import dataclass

from tablewright.plugin import Table
from tablewright_hearts import Hearts


@dataclass
class BotlessHearts(Hearts):
    name = "botless-hearts"
    suggest = staticmethod(Table.suggest)
