"""What every source gives: games, their verdicts and their positions."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Final

from tablewright.audit.trust import Trust
from tablewright.audit.verdict import LogFinding, Verdict
from tablewright.engine.game import Game
from tablewright.games.table import Action, Event
from tablewright.match.match import Match
from tablewright.match.table_actions import TableAction

_MATCHES_SHOWN: Final = 4


@dataclass(frozen=True)
class Position:
    """A game after its start, or after one entry, with the deals and draws that followed."""

    game: Game
    """A copy of its own. A sheet's last may still await a deal or a draw."""
    events: list[Event]
    seat: int | None = None
    action: Action | None = None
    """None at the start."""
    sender: str | None = None
    """Seat, host, operator, bot or clock. None at the start, and where a sheet does not say."""
    note: str = ""
    time_ms: int | None = None
    match: Match | None = None
    """In a record or a log."""
    signed_by: str | None = None
    """The fingerprint of the player's key, if one has signed the action."""
    is_by_other_key: bool = False
    """Whether that key is not the seat's own."""

    @property
    def number(self) -> int:
        """It counts entries, while `game.position` counts moves."""
        return self.game.position if self.match is None else self.match.position

    @property
    def is_move(self) -> bool:
        """The start counts as move 0."""
        return not isinstance(self.action, TableAction)


class RecordedGame(ABC):
    source: str
    """Fit to show, once made `safe`: it holds no password."""
    number: int | None
    """Its place in the source, from 1. Unknown for a game looked up in a log by its id."""
    game_id: str | None
    """None for a sheet."""

    @abstractmethod
    def audit(self, trust: Trust) -> Verdict: ...

    @abstractmethod
    def positions(self, verdict: Verdict) -> Iterator[Position]:
        """The positions that this verdict has found sound: there may be none."""

    def name(self) -> str:
        return self.game_id or f"{self.number} of {self.source}"


class Source(ABC):
    """A file may be a pipe, so call just one of `games`, `find` and `last`, once."""

    name: str
    when_empty = ""
    """What to add to the news that it holds no game."""

    @abstractmethod
    def games(self) -> Iterator[RecordedGame]:
        """In order. A fault in the source is raised after the games that come before it."""

    def count(self) -> int | None:
        """The number of games, if that is cheap to tell."""
        return None

    def keys(self) -> dict[str, bytes]:
        """The public keys that it has shown so far, which nobody vouches for."""
        return {}

    def findings(self) -> list[LogFinding]:
        """The faults that belong to no game, once `games` has been gone through."""
        return []

    def last(self) -> RecordedGame | None:
        return next(iter(deque(self.games(), maxlen=1)), None)

    def find(self, wanted: str) -> list[RecordedGame]:
        """The game of that number or, if there is none, a few whose ids start so."""
        matches: list[RecordedGame] = []
        for game in self.games():
            if str(game.number) == wanted:
                return [game]
            if game.game_id is not None and game.game_id.startswith(wanted):
                matches = few(iter([*matches, game]))
        return matches


def few(matches: Iterator[RecordedGame]) -> list[RecordedGame]:
    """Enough to show that a prefix is not unique."""
    return list(islice(matches, _MATCHES_SHOWN))
