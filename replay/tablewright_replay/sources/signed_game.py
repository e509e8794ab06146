"""A game of a record or a log."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Final, NamedTuple

from tablewright.checks.playback import Playback
from tablewright.record.chain import Link
from tablewright_replay.audit.claim import Claim
from tablewright_replay.audit.signed import audit_claim, find_seed
from tablewright_replay.audit.trust import Trust
from tablewright_replay.audit.verdict import SENDERS, Verdict
from tablewright_replay.sources.source import Position, RecordedGame

MAX_ENTRIES: Final = 200_000
"""Twice what a server lets a game have."""


class Outline(NamedTuple):
    """Enough of a game to list it, and none of it checked."""

    first: Link
    last: Link
    is_running: bool
    """By the source's word."""


class SignedGame(RecordedGame):
    game_id: str

    @abstractmethod
    def _read_claim(self) -> Claim: ...

    @cached_property
    def claim(self) -> Claim:
        return self._read_claim()

    def outline(self) -> Outline | None:
        chain = self.claim.chain
        return Outline(chain[0], chain[-1], not self.claim.finished) if chain else None

    def audit(self, trust: Trust) -> Verdict:
        return audit_claim(self.claim, trust, Verdict(self.source, self.number, self.game_id))

    def positions(self, verdict: Verdict) -> Iterator[Position]:
        playback = Playback(self.game_id, find_seed(self.claim))
        for link in self.claim.chain[: verdict.positions]:
            match = playback.take(link)
            deed = match.deed
            yield Position(
                match.game,
                match.events,
                seat=None if deed is None else deed.seat,
                action=None if deed is None else deed.action,
                sender=None if deed is None else SENDERS[deed.sender],
                note="" if deed is None else deed.note,
                time_ms=match.time_ms,
                match=match,
            )
