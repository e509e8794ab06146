"""What the host did in a game, beside sending moves. Any of it can decide who wins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from tablewright.engine.game import RESIGN
from tablewright.games.table import Action
from tablewright.match.table_actions import COME_BACK, GiveTime, TableAction
from tablewright_replay.output.times import duration

_SENTENCES: Final = {
    "give_time": "The host gave {who} {time} more{times}.",
    "token_replaced": "The host replaced {who}'s token{times}.",
    "leave": "The host handed {who}'s seat to the bot{times}.",
    "return": "The host gave {who} the seat back{times}.",
    "pause": "The host paused the game{times}.",
    "resume": "The host resumed the game{times}.",
    "resign": "The host resigned for {who}.",
    "abort": "The host aborted the game.",
}


@dataclass(frozen=True)
class HostAction:
    position: int
    action: str
    """A key of `_SENTENCES`."""
    seat: int | None
    time_ms: int | None
    """What it gave."""


def host_action(position: int, action: Action, seat: int | None) -> HostAction:
    """`action` is a table action, a resignation or an abort."""
    if isinstance(action, TableAction):
        word = "return" if action is COME_BACK else action.kind
    else:
        word = "resign" if action is RESIGN else "abort"
    return HostAction(
        position, word, seat, action.time_ms if isinstance(action, GiveTime) else None
    )


def host_sentences(actions: Sequence[HostAction], names: Sequence[str]) -> Iterator[str]:
    """One for each kind of action and each seat, in the order in which they first came."""
    counts, given_ms = Counter[tuple[str, int | None]](), Counter[int | None]()
    for each in actions:
        counts[each.action, each.seat] += 1
        given_ms[each.seat] += each.time_ms or 0
    for (action, seat), count in counts.items():
        times = f", in {count:,} gifts" if action == "give_time" else f" {count:,} times"
        yield _SENTENCES[action].format(
            who="the spectator" if seat is None else names[seat],
            time=duration(given_ms[seat]),
            times=times if count > 1 else "",
        )
