"""What the host did in a game, beside sending moves. Any of it can decide who wins."""

from dataclasses import dataclass

from tablewright.engine.game import RESIGN
from tablewright.games.table import Action
from tablewright.match.table_actions import COME_BACK, GiveTime, TableAction, TokenReplaced


@dataclass(frozen=True)
class HostAction:
    position: int
    action: str
    """The kind of a table action, or "host_token_replaced", "return", "resign" or "abort"."""
    seat: int | None
    time_ms: int | None
    """What it gave."""


def host_action(position: int, action: Action, seat: int | None) -> HostAction:
    """`action` is a table action, a resignation or an abort."""
    if isinstance(action, TokenReplaced) and action.is_host:
        word = "host_token_replaced"
    elif isinstance(action, TableAction):
        word = "return" if action is COME_BACK else action.kind
    else:
        word = "resign" if action is RESIGN else "abort"
    return HostAction(
        position, word, seat, action.time_ms if isinstance(action, GiveTime) else None
    )
