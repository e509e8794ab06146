"""Loading audited records into a log.

A server publishes every key in its log as its own, and players pin those. So a record's key goes in
only on the operator's word.

A game that the log's ledger already has is no import. Its record puts back the rows that the log has lost.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

from tablewright.audit.signed_game import RecordGame
from tablewright.audit.trust import Trust
from tablewright.audit.verdict import Verdict
from tablewright.checks.breaks import signer_of
from tablewright.checks.filing import refiled, valid_keys
from tablewright.checks.proofs import read_proof
from tablewright.ledger.leaves import Kind
from tablewright.log.errors import LogError
from tablewright.log.location import NO_LOG, is_postgres, open_log
from tablewright.log.rows import GameRows
from tablewright.log.store import Store
from tablewright.log.values import NOTHING_DERIVED, Derived
from tablewright.record.chain import Link
from tablewright.v1.log_pb2 import Entry

_ATTEMPTS: Final = 3


class NotImported(LogError):
    """The log is left as it was."""


class Importer:
    """A log that does not exist is created only once a game is ready to go in."""

    def __init__(self, location: str, trust: Trust) -> None:
        if location == NO_LOG:
            raise NotImported("`--log none` keeps no games. Name a log to import into.")
        self._location = location
        self._trust = trust
        exists = is_postgres(location) or Path(location).exists()
        self._store = open_log(location, writable=True) if exists else None
        self.added_keys: list[str] = []

    def close(self) -> None:
        if self._store is not None:
            self._store.close()

    def audit(self, game: RecordGame) -> Verdict:
        verdict = game.audit(self._trust)
        if verdict.key_id in self._known_keys():
            return replace(verdict, signer_verified=True)
        return verdict

    def load(self, game: RecordGame, verdict: Verdict) -> bool:
        """Add a sound game. False if the log holds it already."""
        subject = f"The game {game.game_id} in {game.source}"
        if not verdict.finished:
            raise NotImported(f"{subject} is still running. Only finished games can be imported.")
        if verdict.is_unverified():
            raise NotImported(f"{subject} is {_signed_by_a_stranger(verdict.key_id)}")
        links, store = game.claim.chain, self._opened()
        for _ in range(_ATTEMPTS):
            rows = store.catalogue.rows_of(game.game_id)
            if rows.is_archived():
                raise NotImported(
                    f"{subject} is left out: this log has moved it to an archive, where it stays."
                )
            if rows.listings and _content(rows.links) == _content(links):
                return False
            if not _can_replace(links, rows, valid_keys(store)):
                raise NotImported(
                    f"{subject} is left out: the log holds a different game under its id."
                )
            if self._write(store, game, rows, subject):
                return True
        raise NotImported(f"{subject} is left out: its rows in the log keep changing.")

    def lacks(self, game_id: str) -> bool:
        store = self._opened()
        return store.game(game_id) is None and not store.ledger.is_archived(game_id)

    def _write(self, store: Store, game: RecordGame, rows: GameRows, subject: str) -> bool:
        """False if the game's rows have changed since they were read."""
        links, leaves = game.claim.chain, store.ledger.leaves_of(game.game_id)
        signers, derived = {Entry.FromString(link.entry).key_id for link in links}, NOTHING_DERIVED
        if Kind.START not in leaves:
            proof = game.claim.ledger
            signers |= self._signer_of_head(game, subject)
            derived = Derived(imported_proof=b"" if proof is None else json.dumps(proof).encode())
        self._add_keys(store, game, signers)
        stored = refiled(game.game_id, links, owner=min(leaves.values()).owner if leaves else "")
        if rows.listings or rows.links or rows.leaves or rows.queued:
            return store.maintenance.refile(stored, links, len(rows.links), derived)
        return store.create(stored, links, derived)

    def _signer_of_head(self, game: RecordGame, subject: str) -> set[str]:
        """The proof would not hold in the log without that key, which may have signed no entry."""
        if (proof := read_proof(game.claim.ledger)) is None:
            return set()
        vouched = self._known_keys() | self._trust.vouched_keys()
        if key_id := proof.head.signer_among(vouched):
            return {key_id}
        key_id = proof.head.signer_among(dict(game.claim.keys))
        if key_id is None or self._trust.pinned or not self._trust.any_signer:
            raise NotImported(f"{subject} has a proof that is {_signed_by_a_stranger(key_id)}")
        return {key_id}

    def _known_keys(self) -> dict[str, bytes]:
        return {} if self._store is None else self._store.public_keys()

    def _opened(self) -> Store:
        if self._store is None:
            Path(self._location).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = open_log(self._location, writable=True)
        return self._store

    def _add_keys(self, store: Store, game: RecordGame, signers: set[str]) -> None:
        """The record's list of keys is not signed, so only those that have signed in it go in."""
        keys = dict(game.claim.keys) | self._trust.vouched_keys()
        for key_id in sorted(signers & keys.keys() - self._known_keys().keys()):
            store.add_public_key(key_id, keys[key_id])
            self.added_keys.append(key_id)


def _signed_by_a_stranger(key_id: str | None) -> str:
    return (
        f"signed by the key {key_id}, which this log does not know. Its server would publish that "
        "key as its own: allow it with --public-key or --trust-signer."
    )


def _can_replace(links: Sequence[Link], rows: GameRows, keys: Mapping[str, bytes]) -> bool:
    """Whether a finished game is the one that the log's leaves and remaining entries are of."""
    if not set(_content(rows.links)) <= set(_content(links)):
        return False
    leaves = rows.leaves_by_kind()
    for kind, leaf in leaves.items():
        if leaf.entry_hash != (links[0] if kind is Kind.START else links[-1]).hash():
            return False
    if not leaves:
        return not rows.listings
    # With no leaf for its end, only the log's own keys can say how it ended, and it may be running.
    is_pinned = leaves.keys() != {Kind.START}
    return is_pinned or (rows.seed is None and signer_of(links[-1], keys) is not None)


def _content(links: Iterable[Link]) -> list[tuple[bytes, bytes]]:
    return [(link.entry, link.signature) for link in links]
