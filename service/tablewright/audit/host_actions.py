"""What the host did in a game, beside sending moves. Any of it can decide who wins."""

from dataclasses import dataclass

from tablewright.engine.game import RESIGN
from tablewright.games.table import Action
from tablewright.match.table_actions import GiveTime, TableAction


@dataclass(frozen=True)
class HostAction:
    position: int
    action: str
    """The name of a table action, or "resign" or "abort"."""
    seat: int | None
    time_ms: int | None
    """What it gave."""


def host_action(position: int, action: Action, seat: int | None) -> HostAction:
    """`action` is a table action, a resignation or an abort."""
    giving_up = "resign" if action is RESIGN else "abort"
    word = action.name() if isinstance(action, TableAction) else giving_up
    return HostAction(
        position, word, seat, action.time_ms if isinstance(action, GiveTime) else None
    )
