"""The log that games are archived to.

It has an id and a ledger of its own, and each game in it is an import. Its salt is a keyed hash of its id,
under the live log's salt. So that log knows its own archives, even after a restore or a move.
"""

import hmac
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Self

import click

from tablewright.checks.filing import misfiling, refiled
from tablewright.log.errors import LogError
from tablewright.log.location import is_postgres
from tablewright.log.rows import GameRows
from tablewright.log.sqlite.store import SqliteStore
from tablewright.log.values import Derived, Identity
from tablewright.operation.abort_entry import publish
from tablewright.operation.key_file import turn_in
from tablewright.protected_files import check_replaceable
from tablewright.referee.keys.keyring import Key
from tablewright.referee.keys.sequencer import Sequencer


class Archive:
    def __init__(self, path: Path, live: Identity, key: Key) -> None:
        """Make it, unless it is there. Of two commands that do so at once, one waits."""
        with turn_in(path.resolve().parent):
            if not _is_there(path, live):
                _make(path, live)
            self._store = SqliteStore(path, writable=True)
        self.location = self._store.location
        self._key = key
        self._sequencer = Sequencer(self._store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def add(self, game: GameRows, proof: bytes, keys: dict[str, bytes]) -> bool:
        """Whether it then holds just this game under its id, durably, by what it reads back."""
        store = self._store
        for key_id in keys.keys() - store.public_keys().keys():
            store.add_public_key(key_id, keys[key_id])
        listed = refiled(game.game_id, game.links, owner=game.owner)
        store.create(listed, game.links, Derived(None, game.snapshots, proof))
        copy = store.catalogue.rows_of(game.game_id)
        return (
            (_signed(copy), copy.listings, copy.imported_proof)
            == (_signed(game), game.listings, proof)
            and misfiling(copy) is None
            and keys.items() <= store.public_keys().items()
        )

    def sign(self) -> None:
        """Give the games that have been added their leaves, under a head."""
        publish(self._key, self._store)
        self._sequencer.take_queue(self._key)


def _signed(game: GameRows) -> list[tuple[bytes, bytes]]:
    return [(link.entry, link.signature) for link in game.links]


def check_is_apart(path: Path, location: str) -> None:
    """Before either is opened: SQLite must not have one file open under two names."""
    if not is_postgres(location):
        with suppress(OSError):
            if path.samefile(location):
                raise _refusal(f"{path} is the log itself.")


def _is_there(path: Path, live: Identity) -> bool:
    """Any other log is refused here, since opening it for writing might migrate it."""
    if path.exists() and not path.is_file():
        raise _refusal(f"{path} is not a file.")
    if not path.exists() or not path.stat().st_size:
        check_replaceable(path)  # It may be the name of a log's journal.
        return False
    # If a kill has left it half made, only a writer can tell.
    with suppress(LogError), SqliteStore(path, writable=False) as store:
        return _is_archive(store, live)
    return False


def _make(path: Path, live: Identity) -> None:
    with SqliteStore(path, writable=True) as store:
        if not _is_archive(store, live):
            with store.maintenance.fill(_identity_for(secrets.token_bytes(16), live)):
                pass


def _is_archive(store: SqliteStore, live: Identity) -> bool:
    """False for a log that has never been used, which can become one."""
    if store.identity == _identity_for(store.identity.log_id, live):
        return True
    if store.identity.log_id == live.log_id:
        raise _refusal(f"{store.location} is a backup or a copy of this log.")
    if store.public_keys() or store.catalogue.count() or store.ledger.last():
        raise _refusal(f"{store.location} is another log, or another log's archive.")
    return False


def _identity_for(log_id: bytes, live: Identity) -> Identity:
    return Identity(log_id, hmac.digest(live.salt, b"tablewright/v1/archive." + log_id, "sha256"))


def _refusal(cause: str) -> click.ClickException:
    return click.ClickException(f"{cause} Give --to a new file, or an earlier archive of this log.")
