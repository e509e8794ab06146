"""One viewer's share of one position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Final, NamedTuple

from tablewright.v1.game_pb2 import Event, Outcome, View
from tablewright_replay.output.times import clock_face

FACE_DOWN: Final = 0
"""In place of a card that the viewer does not know."""


class TimeLeft(NamedTuple):
    free_ms: int
    bank_ms: int

    def face(self) -> str:
        """
        >>> TimeLeft(30_000, 60_000).face(), TimeLeft(0, 60_000).face(), TimeLeft(0, 0).face()
        ('0:30 + 1:00', '1:00', '0:00')
        """
        return " + ".join(clock_face(part) for part in self if part) or clock_face(0)


class Seats(NamedTuple):
    """Who holds each seat, and the time that each person has."""

    clocks: dict[int, TimeLeft]
    bots: list[int]
    """The seats that are a bot's from the start."""
    away: list[int]
    """The seats that the bot holds until they return."""
    is_paused: bool

    def holder(self, seat: int) -> str:
        return "bot" if seat in self.bots else "away" if seat in self.away else "player"


@dataclass(frozen=True)
class Scene:
    position: int
    """The number of entries since the start."""
    move: int
    """How many of them are moves."""
    view: View
    events: Sequence[Event]
    """What led here."""
    scores: list[int]
    turn: int | None
    scores_before: list[int] | None = None
    """None at the start."""
    sender: str | None = None
    """Who sent the action, if it was not the seat itself. `wording.mover` lists the words."""
    note: str | None = None
    """That sender's note. It holds users' text."""
    time: datetime | None = None
    """By the clock of the server that signed it."""
    stand_ins: Mapping[int, str] = field(default_factory=dict)
    """The moves that were made for a person, each with its maker: the host or the bot."""
    is_move: bool = True
    """False for a table action, which has no events."""
    news: Sequence[str] = ()
    """What has happened at the table apart from the game, as sentences of `wording.py`."""
    seats: Seats | None = None
    """None in a game that has no clock, bot or table action."""

    @property
    def seat(self) -> int | None:
        """Whose view this is."""
        return self.view.seat if self.view.HasField("seat") else None

    @property
    def outcome(self) -> Outcome | None:
        has_ended = self.events and self.events[-1].HasField("ended")
        return self.events[-1].ended if has_ended else None
