"""A game's bots, its solver, and its guesses at hidden cards."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, TypeAlias

from tablewright.games.appraisal import Appraisal
from tablewright.games.stream import Stream
from tablewright.games.table import Action, GameTable

Choices: TypeAlias = Callable[[int], list[Action]]


class Advisor(ABC, Generic[GameTable]):
    """A `message` is the game's own view message, so a bot cannot use what its seat was never sent."""

    @abstractmethod
    def suggest(self, message: Any, seat: int, choices: Choices) -> Action:
        """The move of the quick bot, for the seat to move.

        `choices` lists up to so many of that seat's legal actions.
        """

    def search(self, message: Any, seat: int, choices: Choices) -> Action:
        """The move of the strong bot. A game with one bot plays it at both levels."""
        return self.suggest(message, seat, choices)

    def appraise(self, message: Any, seat: int, choices: Choices, also: Action) -> list[Appraisal]:
        """The actions that the strong bot weighs, and `also`, best first. Empty with no search.

        `also` is legal. This may take several times as long as `search`.
        """
        return []

    def solve(self, table: GameTable) -> list[tuple[Action, int]] | None:
        """Each legal action, and what the mover's side takes with best play. None with no solver."""
        return None

    def can_sample(self) -> bool:
        """A game that can has a search too, and so two bots."""
        return True

    @abstractmethod
    def sample(self, message: Any, seat: int, events: list[Any], stream: Stream) -> GameTable:
        """A table that gives `seat` this view, with the hidden cards placed by chance.

        `events` are the latest event messages, which may tell a seat more than its view remembers. What
        they show of other seats' cards must not be used. Refuse a view that reveals those with
        `nothing_hidden`.
        """
