"""A game of a record or a log."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final, NamedTuple

from tablewright.audit.claim import Claim, audit_claim, find_seed
from tablewright.audit.rounds import before_the_seed
from tablewright.audit.signing import SeatHistory
from tablewright.audit.source import Position, RecordedGame
from tablewright.audit.trust import Trust
from tablewright.audit.verdict import Verdict
from tablewright.checks.playback import Playback, read_entry
from tablewright.checks.proofs import read_proof
from tablewright.match.deeds import SENDERS
from tablewright.match.roster import fingerprint
from tablewright.record import json_lines
from tablewright.record.chain import Link
from tablewright.v1.log_pb2 import Entry

MAX_ENTRIES: Final = 200_000
"""Twice what a server lets a game have."""


class Outline(NamedTuple):
    """Enough of a game to list it, and none of it checked."""

    first: Entry
    last: Entry
    is_running: bool
    """By the source's word."""


def outline_of(links: list[Link], is_running: bool) -> Outline | None:
    first, last = (read_entry(links[0]), read_entry(links[-1])) if links else (None, None)
    if first is None or last is None or not first.HasField("setup"):
        return None
    return Outline(first, last, is_running)


class SignedGame(RecordedGame):
    game_id: str
    claim: Claim

    def outline(self) -> Outline | None:
        return outline_of(self.claim.chain, not self.claim.finished)

    def record_lines(self, verdict: Verdict) -> Iterator[bytes]:
        """Until its round is over, it is that of a game which still runs."""
        claim = self.claim
        finished = claim.finished or verdict.finished
        if claim.waits_for:
            chain, finished, proof = before_the_seed(claim.chain, finished), False, None
        else:
            chain, proof = claim.chain, claim.ledger
        yield json_lines.first_line(claim.game_id, finished, self.record_keys(), proof)
        yield from map(json_lines.entry_line, chain)
        yield json_lines.LAST_LINE

    def forgo_proof(self) -> None:
        """So that a log whose ledger is damaged can still give the record."""
        self.claim = replace(self.claim, prove=None)

    def record_keys(self) -> dict[str, bytes]:
        return dict(self.claim.keys)

    def audit(self, trust: Trust) -> Verdict:
        return audit_claim(self.claim, trust, Verdict(self.source, self.number, self.game_id))

    def positions(self, verdict: Verdict) -> Iterator[Position]:
        playback, history = Playback(self.game_id, find_seed(self.claim)), SeatHistory()
        for link in self.claim.chain[: verdict.positions]:
            match = playback.take(link)
            history.note(match)
            deed, (signer, own_key) = match.deed, history.keys_behind(match)
            yield Position(
                match.game,
                match.events,
                seat=None if deed is None else deed.seat,
                action=None if deed is None else deed.action,
                sender=None if deed is None else SENDERS[deed.sender],
                note="" if deed is None else deed.note,
                time_ms=match.time_ms,
                match=match,
                signed_by=fingerprint(signer) if signer else None,
                is_by_other_key=signer != own_key,
            )


class RecordGame(SignedGame):
    def __init__(self, source: str, number: int, claim: Claim) -> None:
        self.source = source
        self.number = number
        self.game_id = claim.game_id
        self.claim = claim

    def audit(self, trust: Trust) -> Verdict:
        verdict, proof = super().audit(trust), read_proof(self.claim.carried_proof)
        verdict.head = None if proof is None else proof.head
        return verdict
