"""A game's row of `due` and its snapshots: checking them against its entries, and deriving them again.

A snapshot's signature can be checked without the rules. Its match, and a deadline, take a playback.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from tablewright.checks.breaks import has_ended
from tablewright.checks.flaws import CannotJudge, Fault, Flaw, Unsound, by_the_rules_of
from tablewright.checks.playback import Playback, read_entry
from tablewright.games.refusal import Refusal
from tablewright.log.rows import GameRows
from tablewright.match.duties import Due
from tablewright.match.match import TABLE_FEATURES
from tablewright.record.chain import Link
from tablewright.record.match_state import is_state_of
from tablewright.record.match_state_pb2 import MatchState
from tablewright.record.snapshots import Snapshot, is_signed, state_in


def can_be_due(links: Sequence[Link]) -> bool:
    """Whether a game may wait for a server. Most cannot, and need no playback to tell."""
    entries = (entry for entry in map(read_entry, links) if entry is not None)
    return not has_ended(links) and any(TABLE_FEATURES & set(each.needs) for each in entries)


def played(rows: GameRows) -> tuple[Playback, str]:
    """As far as the entries are sound. If a later release or a plug-in is wanted, also why."""
    last = read_entry(rows.links[-1]) if rows.links else None
    playback = Playback(rows.game_id, (None if last is None else last.seed) or rows.seed or b"")
    try:
        for link in rows.links:
            playback.take(link)
    except Unsound:
        pass
    except CannotJudge as unknown:
        return playback, unknown.message
    return playback, ""


class Derivation:
    """What a game's entries say of the rows beside them. `playback` need not have reached the end."""

    def __init__(
        self, rows: GameRows, keys: Mapping[str, bytes], playback: Playback | None = None
    ) -> None:
        self._rows = rows
        self._keys = keys
        self._playback = playback
        self._faults: list[Fault] = []
        holding = {each.position: each for each in rows.snapshots if self._holds(each)}
        self.snapshots = list(holding.values())
        """Those of the log that hold and are of this version, one for a position."""
        self.due: Due | None = None
        self.is_due_known = True
        if playback is not None and playback.match and playback.position == len(rows.links):
            self.due = playback.match.due()
        else:
            self.is_due_known = not can_be_due(rows.links)

    def fault(self) -> Fault | None:
        """For a log that keeps such rows. That of `due` comes after the last entry."""
        return min(self._faults, key=lambda fault: fault.position, default=self._false_due())

    def _holds(self, snapshot: Snapshot) -> bool:
        position, links = snapshot.position, self._rows.links
        if not 0 <= position < len(links):
            position, message = len(links), "The game has a snapshot for no entry of its own."
        elif not is_signed(snapshot, links[position], self._keys):
            message = "The snapshot beside the entry is not signed for it by any known key."
        elif (state := state_in(snapshot)) is None:
            return False
        elif self._differs(position, state):
            message = self._by_the_rules(
                "The snapshot beside the entry is not the match that the entries give."
            )
        else:
            return True
        self._faults.append(Fault(Flaw.MISFILED, position, message))
        return False

    def _differs(self, position: int, state: MatchState) -> bool:
        """False where that cannot be told: without the seed, or if a plug-in fails to write."""
        playback = self._playback
        if playback is None or playback.seed is None or position >= playback.position:
            return False
        with suppress(Refusal):
            match = playback.milestones.get(position)
            return match is None or not is_state_of(match, state)
        return False

    def _false_due(self) -> Fault | None:
        rows, due = self._rows, self.due
        wanted = [] if due is None else [(len(rows.links) - 1, due.duty, due.time_ms)]
        if not self.is_due_known or rows.due == wanted:
            return None
        if not wanted:
            message = "The game has a row in `due`, but waits for no bot and no time-out."
        elif not rows.due:
            message = "The game waits for a bot or a time-out, but has no row in `due`."
        else:
            message = "The game's row in `due` is not the one that its entries give."
        return Fault(Flaw.MISFILED, len(rows.links), self._by_the_rules(message))

    def _by_the_rules(self, message: str) -> str:
        match = None if self._playback is None else self._playback.match
        return message if match is None else by_the_rules_of(match.game.ruleset.name, message)
