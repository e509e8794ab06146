"""All that the engine needs from a game: its table, messages, notation and bot."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Final, Generic, TypeVar

from tablewright.games.appraisal import Appraisal
from tablewright.games.chance import Stream
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.statement import Statement
from tablewright.games.table import Action, Event, Table, Viewer
from tablewright.games.table_rules import TableRule

GameTable = TypeVar("GameTable", bound=Table)

PLUGINS: Final = "plugins"
"""The feature that the game of any plug-in needs."""


class Ruleset(ABC, Generic[GameTable]):
    """One version of one game's rules.

    Each `message` is the game's own (`PepperState`, `PepperAction`, ...), and each `write_` method
    returns the encoded form of one. Bad input is refused, never passed over.
    """

    name: str
    title: str
    version: int
    field: str
    """The game's field in the oneofs of `game.proto`."""
    player_counts: tuple[int, ...]
    default_player_count: int
    table_rules: tuple[TableRule, ...]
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
    actions_by_id: list[Action]
    """For such a game, all that can ever be legal. An action's place here is its id, forever."""
    has_hands: bool = False
    """Whether a game is a series of hands that are dealt and scored one by one."""
    may_fail: bool = False
    """Whether its code is someone else's, and so may fail in the middle of a move."""
    state_room: int = 0
    """If the length of its states may depend on hidden cards: the most bytes that one can take."""
    known_features: tuple[str, ...] = ()
    """All that `features` can name."""

    @abstractmethod
    def new_table(self, players: int, rules: dict[str, str]) -> GameTable:
        """A table that waits for its first chance event. Rules left out take their defaults."""

    @abstractmethod
    def rules_of(self, table: GameTable) -> dict[str, str]:
        """The table rules to store, in the order and the spelling of `table_rules`.

        A rule that is newer than this version of the game is left out while it is at its default.
        """

    def features(self, table: GameTable) -> list[str]:
        """What a reader must know, beyond the first release, to judge a game at this table."""
        return []

    def blame(self, fault: str) -> Refusal | None:
        """If its code is someone else's, the refusal that lays this fault on it."""
        return None

    @abstractmethod
    def read_state(self, written: bytes) -> GameTable:
        """From a state as the protobuf library writes it. Refuse with IMPOSSIBLE_STATE."""

    @abstractmethod
    def write_state(self, table: GameTable) -> bytes:
        """Without a `state_room` to pad it to, its length may depend on public facts only."""

    @abstractmethod
    def write_view(self, table: GameTable, viewer: Viewer) -> bytes: ...

    @abstractmethod
    def read_action(self, message: Any) -> Action: ...

    @abstractmethod
    def write_action(self, action: Action) -> bytes:
        """Two actions are the same exactly if these bytes are."""

    @abstractmethod
    def read_chance(self, message: Any) -> Event | None:
        """The deal or draw in an event message, or None if it is another kind of event."""

    @abstractmethod
    def write_event(self, event: Event, viewer: Viewer) -> bytes: ...

    @abstractmethod
    def parse_action(self, verb: str, words: list[str]) -> Action:
        """`verb` is one of `action_verbs`."""

    @abstractmethod
    def format_action(self, action: Action) -> str: ...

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

    @abstractmethod
    def suggest(self, message: Any, seat: int, choices: Callable[[int], list[Action]]) -> Action:
        """The move of the quick bot, from the view message of the seat to move.

        `choices` lists up to so many of that seat's legal actions.
        """

    def search(self, message: Any, seat: int, choices: Callable[[int], list[Action]]) -> Action:
        """The move of the strong bot, from the same. A game with one bot plays it at both levels."""
        return self.suggest(message, seat, choices)

    def appraise(
        self, message: Any, seat: int, choices: Callable[[int], list[Action]], also: Action
    ) -> list[Appraisal]:
        """The actions that the strong bot weighs, and `also`, best first. Empty with no search.

        `also` is legal. This may take several times as long as `search`.
        """
        return []

    def solve(self, table: GameTable) -> list[tuple[Action, int]]:
        """Each legal action, and what the mover's side takes with best play and all cards seen."""
        raise Refusal(Reason.WRONG_GAME, f"{self.title} has no solver.")

    @abstractmethod
    def sample(self, message: Any, seat: int, stream: Stream) -> GameTable:
        """A table that gives `seat` this view message, with the hidden cards placed by chance.

        Refuse a view that reveals them with `nothing_hidden`.
        """

    def sample_after(self, message: Any, seat: int, events: list[Any], stream: Stream) -> GameTable:
        """The same, for a game whose event messages tell a seat more than its view remembers.

        They are the latest ones, in order. What they show of other seats' cards must not be used.
        """
        return self.sample(message, seat, stream)
