"""All that the engine needs from a game: its facts and its table, and a part for each other job."""

from abc import ABC, abstractmethod
from typing import Final, Generic, Literal

from tablewright.games.advisor import Advisor
from tablewright.games.messages import Messages
from tablewright.games.notation import Notation
from tablewright.games.refusal import Refusal
from tablewright.games.table import Action, GameTable
from tablewright.games.table_rules import TableRule

PLUGINS: Final = "plugins"
"""The feature that the game of any plug-in needs."""
WITHDRAWALS: Final = "withdrawals"
"""The feature that a game needs if its rules can go on without a seat."""


class Ruleset(ABC, Generic[GameTable]):
    """One version of one game's rules."""

    messages: Messages[GameTable]
    notation: Notation[GameTable]
    advisor: Advisor[GameTable]

    name: str
    title: str
    version: int
    field: Literal["pepper", "ginny_o", "plugin"]
    """The game's field in the oneofs of `game.proto`."""
    player_counts: tuple[int, ...]
    default_player_count: int
    table_rules: tuple[TableRule, ...]
    how_to_play: tuple[str, ...]
    """A few short paragraphs for someone who is new to the game."""
    actions_by_id: list[Action]
    """All that can ever be legal, if those are few. An action's place here is its id, forever."""
    has_hands: bool = False
    """Whether a game is a series of hands that are dealt and scored one by one."""
    may_fail: bool = False
    """Whether its code is someone else's, and so may fail in the middle of a move."""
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

    def check_storable(self, table: GameTable) -> None:
        """Refuse a table whose state would not be read back. Our own games never make one."""
        return

    def blame(self, fault: str) -> Refusal | None:
        """If its code is someone else's, the refusal that lays this fault on it."""
        return None
