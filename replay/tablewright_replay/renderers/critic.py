"""All that `review` needs from one game, beyond what its strong bot makes of a position."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Final, NamedTuple

from tablewright.facade.rules import Action, Event, Table
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.renderers.scene import Scene

POINTS: Final = "points"
WIN_PERCENT: Final = "win_percent"


class Scale(NamedTuple):
    """How to read the appraisals of one position. From `tie` to `blunder`, it is in the `unit`."""

    unit: str
    factor: float
    """How many of the unit go to one of an appraisal's worth."""
    tie: float
    """A move that is no further than this behind the best is as good."""
    doubt: float
    """An allowance for the faults of the bot's model, which no sampling error shows."""
    mistake: float
    blunder: float
    optimism: float = 0
    """By how many of its standard errors a gap exceeds what playing on gains."""


class Critic(ABC):
    """Its phrases are those of `wording.py`."""

    unit = POINTS
    """That of most positions."""
    ranks_every_candidate = True
    """If not, an appraisal tells neither the strong bot's move nor which moves are as good."""

    @abstractmethod
    def scale(self, table: Table) -> Scale: ...

    @abstractmethod
    def phrase(self, table: Table, action: Action) -> str:
        """A legal action, to follow "Better was to"."""

    @abstractmethod
    def situation(self, scene: Scene) -> str:
        """What the seat to move had before it, from its own scene."""

    def is_played_out(self, events: list[Event]) -> bool:
        """Whether these events end a deal of which every seat has now seen every hand."""
        return False

    def are_equivalent(self, table: Table, one: Action, other: Action) -> bool:
        """Whether two legal actions come to the same, however the search values them."""
        return False

    def evidence(self, moves: Iterable[tuple[Table, Action]]) -> Evidence:
        """Of a look at the hidden cards, in one player's moves. Each has the table as they found it."""
        return Evidence()
