"""Loading audited records into a log.

A server publishes every key in its log as its own, and players pin those. So a record's key goes in
only on the operator's word.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tablewright.audit.signed_game import RecordGame
from tablewright.audit.trust import Trust
from tablewright.audit.verdict import Verdict
from tablewright.log.errors import LogError
from tablewright.log.location import NO_LOG, is_postgres, open_log
from tablewright.log.store import Store
from tablewright.log.values import StoredGame
from tablewright.record.chain import Link
from tablewright.v1.log_pb2 import Entry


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
            raise NotImported(
                f"{subject} is signed by the key {verdict.key_id}, which this log does not know. Its "
                "server would publish that key as its own: allow it with --public-key or --trust-signer."
            )
        store, links = self._opened(), game.claim.chain
        if store.game(game.game_id) is None:
            entries = [Entry.FromString(link.entry) for link in links]
            self._add_keys(store, game, {entry.key_id for entry in entries})
            if store.create(StoredGame(game.game_id, entries[0].time_ms, None), links):
                return True
        if _content(links) != _content(store.links(game.game_id)):
            raise NotImported(
                f"{subject} is left out: the log holds a different game under its id."
            )
        return False

    def _known_keys(self) -> dict[str, bytes]:
        return {} if self._store is None else self._store.public_keys()

    def _opened(self) -> Store:
        if self._store is None:
            Path(self._location).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = open_log(self._location, writable=True)
        return self._store

    def _add_keys(self, store: Store, game: RecordGame, signers: set[str]) -> None:
        """The record's list of keys is not signed, so only those that its entries name go in."""
        keys = dict(game.claim.keys) | self._trust.pinned
        for key_id in sorted(signers & keys.keys() - self._known_keys().keys()):
            store.add_public_key(key_id, keys[key_id])
            self.added_keys.append(key_id)


def _content(links: Iterable[Link]) -> list[tuple[bytes, bytes]]:
    return [(link.entry, link.signature) for link in links]
