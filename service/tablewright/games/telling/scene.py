"""One viewer's share of one position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, TypeVar

from tablewright.v1.game_pb2 import Event, Outcome, View

FACE_DOWN: Final = 0
"""In place of a card that the viewer does not know."""


@dataclass(frozen=True, kw_only=True)
class Scene:
    move: int
    """The number of moves since the start."""
    view: View
    events: Sequence[Event]
    """What led here."""
    scores: list[int]
    turn: int | None
    view_before: View | None = None
    """None at the start, as are the scores before."""
    scores_before: list[int] | None = None
    sender: str | None = None
    """Who sent the action, if it was not the seat itself. `wording.mover` lists the words."""
    stand_ins: Mapping[int, str] = field(default_factory=dict)
    """The moves that were made for a person, each with its maker: the host or the bot."""
    news: Sequence[str] = ()
    """What has happened at the table apart from the game, as sentences of `wording.py`."""

    @property
    def seat(self) -> int | None:
        """Whose view this is."""
        return self.view.seat if self.view.HasField("seat") else None

    @property
    def is_own_turn(self) -> bool:
        return self.turn is not None and self.turn == self.seat

    @property
    def outcome(self) -> Outcome | None:
        has_ended = self.events and self.events[-1].HasField("ended")
        return self.events[-1].ended if has_ended else None


AnyScene = TypeVar("AnyScene", bound=Scene)
