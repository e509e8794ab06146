"""A log, read a game at a time while a server may be writing to it."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice

from tablewright.audit.claim import Claim
from tablewright.audit.rounds import awaited
from tablewright.audit.signed_game import MAX_ENTRIES, Outline, SignedGame, outline_of
from tablewright.audit.source import RecordedGame, Source, few
from tablewright.audit.trust import Trust
from tablewright.audit.verdict import LogFinding, Verdict
from tablewright.checks.filing import Inventory, ids_starting, misfiling, valid_keys
from tablewright.checks.leaves import leaf_fault
from tablewright.checks.ledger_walk import LedgerWalk
from tablewright.checks.playback import read_entry
from tablewright.checks.proofs import imported_fields, is_of, own_leaves, read_proof
from tablewright.log.errors import LogError, LogUnreadable, damaged_ledger
from tablewright.log.rows import GameRows
from tablewright.log.store import Store
from tablewright.record.chain import is_game_id
from tablewright.tracebacks import note_secrets


class GameArchived(LogError):
    """The log no longer holds it, and its ledger says why."""

    def __init__(self, game_id: str, log: str) -> None:
        super().__init__(f"The game {game_id} has been moved from {log} to an archive.")


class LogGame(SignedGame):
    def __init__(self, log: "LogSource", game_id: str, number: int | None) -> None:
        self.source = log.name
        self.number = number
        self.game_id = game_id
        self.log = log

    def outline(self) -> Outline | None:
        """The game's row comes first, so that a game which ends meanwhile has its last entry."""
        stored = self.log.store.game(self.game_id)
        ends = sorted(self.log.store.ends([self.game_id]), key=lambda link: link.position)
        if not (stored and ends) and self.log.has_archived(self.game_id):
            raise GameArchived(self.game_id, self.source)
        return outline_of(ends, stored is not None and stored.seed is not None)

    def audit(self, trust: Trust) -> Verdict:
        verdict = super().audit(trust)
        verdict.waits_for = list(self.claim.waits_for)
        verdict.is_live = bool(verdict.waits_for) or not (self.claim.finished or verdict.finished)
        verdict.is_queued = self.claim.rows is not None and bool(self.claim.rows.queued)
        return verdict

    @cached_property
    def claim(self) -> Claim:  # type: ignore[override]
        rows = self.log.store.catalogue.rows_of(self.game_id, MAX_ENTRIES + 1)
        if len(rows.links) > MAX_ENTRIES:
            raise LogUnreadable(f"The game {self.game_id} has over {MAX_ENTRIES:,} entries.")
        if rows.is_archived():
            raise GameArchived(self.game_id, self.source)
        keys = list(self.log.keys().items())  # After the rows: a key is in the log before it signs.
        finished = bool(rows.listings) and rows.seed is None
        derived = rows if self.log.store.keeps_derived else None
        waits_for = awaited(self.log.store, rows)
        if waits_for or not finished:
            note_secrets()
        return Claim(
            self.game_id,
            finished,
            keys,
            rows.links,
            rows.seed,
            misfiling(rows),
            leaf_fault(rows) if self.log.store.keeps_ledger else None,
            derived,
            carried_proof=imported_fields(rows.imported_proof),
            prove=partial(_prove, self.log.store, rows) if rows.imported_proof is None else None,
            waits_for=waits_for,
        )

    def record_keys(self) -> dict[str, bytes]:
        """Just those that signed its entries or its head, so that no rotation changes a record."""
        keys, proof = dict(self.claim.keys), read_proof(self.claim.ledger)
        signers = {entry.key_id for entry in map(read_entry, self.claim.chain) if entry is not None}
        of_head = proof and proof.head.signer_among(keys)
        return {key_id: key for key_id, key in keys.items() if key_id in {*signers, of_head}}


def _prove(store: Store, rows: GameRows) -> object:
    """None unless the game had both its leaves when its rows were read."""
    places = {text: position for position, text in sorted(rows.leaves, reverse=True)}
    wanted = own_leaves(rows.links) if rows.links else []
    if not wanted or any(text not in places for text in wanted):
        return None
    leaves = store.ledger.rows_at([places[text] for text in wanted])
    proof = store.ledger.prove(leaves) if leaves else None
    is_whole = proof is not None and is_of(proof, rows.links) and proof.holds()
    if proof is None or not is_whole or proof.head.signer_among(valid_keys(store)) is None:
        raise damaged_ledger(store.location, f"it does not prove the game {rows.game_id}")
    return proof.as_json()


class LogSource(Source):
    def __init__(self, name: str, location: str, store: Store) -> None:
        self.name = name
        self.location = location
        """For another process to open. It may hold a password."""
        self.store = store
        self._inventory = Inventory(store, with_ledger=False)
        self.ledger: LedgerWalk | None = None
        """Once it has been walked, which is no part of `games` or `findings`."""

    def games(self) -> Iterator[LogGame]:
        for number, game_id in enumerate(self._inventory.game_ids(), 1):
            yield LogGame(self, game_id, number)

    def findings(self) -> list[LogFinding]:
        return [LogFinding(self.name, flaw.name, text) for flaw, text in self._inventory.faults]

    def has_archived(self, game_id: str) -> bool:
        return is_game_id(game_id) and self.store.ledger.is_archived(game_id)

    def count(self) -> int:
        return self.store.catalogue.count()

    def keys(self) -> dict[str, bytes]:
        return valid_keys(self.store)

    def last(self) -> RecordedGame | None:
        """Only a log that lists no game is searched for strays, which takes reading all of it."""
        for number, stored in deque(enumerate(self.store.catalogue.games(), 1), maxlen=1):
            return LogGame(self, stored.game_id, number)
        return super().last()

    def find(self, wanted: str) -> list[RecordedGame]:
        is_number = wanted.isascii() and wanted.isdigit() and wanted[0] != "0" and len(wanted) < 12
        if is_number and int(wanted) <= self.count():
            return list(islice(self.games(), int(wanted) - 1, int(wanted)))
        return few(LogGame(self, game_id, None) for game_id in ids_starting(self.store, wanted))
