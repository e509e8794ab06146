"""A signed game as a record or a log presents it. Nothing in it is believed yet."""

from dataclasses import dataclass

from tablewright.checks.flaws import Fault
from tablewright.log.rows import GameRows
from tablewright.record.chain import Link


@dataclass(frozen=True)
class Claim:
    """It is read once. So what is checked, shown and exported is the same, whatever the source does next."""

    game_id: str
    finished: bool
    keys: list[tuple[str, bytes]]
    chain: list[Link]
    """Numbered by their order, and under the game's id."""
    kept_seed: bytes | None = None
    """The seed that a log keeps beside a running game."""
    misfiling: Fault | None = None
    """Where a log's other columns disagree with the entries."""
    rows: GameRows | None = None
    """From a log that keeps deadlines and snapshots, which take a playback to check."""
