"""A game's actions and events as text, for callers and score sheets."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic

from tablewright.games.statement import Statement
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Event, GameTable


class Notation(ABC, Generic[GameTable]):
    seat_keywords: tuple[str, ...]
    """The chance statements of a sheet that put their keyword first, as in `dealer West`."""
    chance_verbs: tuple[str, ...]
    """The chance statements that put the name first, like an action, as in `North draw 4D`."""
    chance_keywords: tuple[str, ...] = ()
    """The chance statements that name no player, as in `chance 6`."""
    action_verbs: tuple[str, ...]
    verbs_of_table_rules: tuple[str, ...] = ()
    """The action verbs that only some tables allow, and that a refusal therefore does not offer."""
    actions_by_text: dict[str, Action]
    """A short cut past parsing, for a game with few enough actions to list."""

    @abstractmethod
    def parse_action(self, verb: str, words: list[str]) -> Action:
        """`verb` is one of `action_verbs`."""

    @abstractmethod
    def format_action(self, action: Action) -> str: ...

    def format_legal(self, table: GameTable, limit: int) -> list[str]:
        """Up to so many of the legal actions."""
        return [self.format_action(action) for action in table.legal_actions(None, limit)]

    @abstractmethod
    def parse_chance(
        self, table: GameTable, statement: Statement, ahead: Iterator[Statement], stream: Stream
    ) -> Event | None:
        """The chance event that a statement gives, or None if it only confirms the last one.

        `ahead` yields the statements after it. `stream` fills in what the sheet leaves open.
        """

    @abstractmethod
    def format_event(self, event: Event, names: list[str]) -> list[str]:
        """The sheet's lines for an event. `names` are by seat, and quoted where they must be."""

    @abstractmethod
    def start_of_deal(self, events: list[Event]) -> int | None:
        """The index of the event that opens a new hand. A sheet starts a paragraph there."""

    def as_known(self, event: Event) -> Event:
        """The event without the cards that a sheet never showed, and that its reader made up."""
        return event
