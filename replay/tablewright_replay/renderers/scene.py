"""One viewer's share of one position."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from tablewright.v1.game_pb2 import Event, Outcome, View

FACE_DOWN: Final = 0
"""In place of a card that the viewer does not know."""


@dataclass(frozen=True)
class Scene:
    position: int
    view: View
    events: Sequence[Event]
    """What led here."""
    scores: list[int]
    turn: int | None
    scores_before: list[int] | None = None
    """None at the start."""
    sender: str | None = None
    """Who sent the action, if it was not the seat itself: the host or the operator."""
    note: str | None = None
    """That sender's note. It holds users' text."""
    time: datetime | None = None
    """By the clock of the server that signed it."""
    host_moves: frozenset[int] = frozenset()
    """The positions at which the host acted for a seat."""

    @property
    def seat(self) -> int | None:
        """Whose view this is."""
        return self.view.seat if self.view.HasField("seat") else None

    @property
    def outcome(self) -> Outcome | None:
        has_ended = self.events and self.events[-1].HasField("ended")
        return self.events[-1].ended if has_ended else None
