"""A teller's scene, with what the commands show beside the game."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from tablewright.facade import telling
from tablewright_replay.output.times import clock_face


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
    keyless: Sequence[int] = ()
    """Where players sign, the seats in which no key sits."""

    def holder(self, seat: int) -> str:
        holders = {"bot": self.bots, "away": self.away, "empty": self.keyless}
        return next((holder for holder, seats in holders.items() if seat in seats), "player")


@dataclass(frozen=True, kw_only=True)
class Scene(telling.Scene):
    position: int
    """The number of entries since the start."""
    senders_note: str = ""
    """Users' text."""
    time: datetime | None = None
    """By the clock of the server that signed it."""
    is_move: bool = True
    """False for a table action, which has no events."""
    seats: Seats | None = None
    """None in a game that has no clock, bot or table action."""

    @property
    def is_dealt(self) -> bool:
        """False until the players have sat down and cut, when there is no table to draw."""
        return self.view.WhichOneof("game") is not None

    @property
    def note(self) -> str | None:
        has_note = self.sender and self.senders_note
        return f"The {self.sender}'s note: {self.senders_note}" if has_note else None
