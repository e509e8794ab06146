"""Ending any game in a log, whatever has been done to its rows. No entry's bytes are ever lost.

A sound game gets an abort. If only its unsigned columns are wrong, they are written again with it.
Any other is closed.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Final

import click

from tablewright.checks.breaks import has_ended
from tablewright.checks.closing import write_closing
from tablewright.checks.derived import Derivation, can_be_due, played
from tablewright.checks.filing import damage_in, misfiling, refiled, valid_keys
from tablewright.checks.flaws import Flaw
from tablewright.checks.leaves import leaf_fault
from tablewright.ledger.leaves import Kind
from tablewright.log.errors import LogError, LogUnavailable
from tablewright.log.rows import GameRows
from tablewright.log.store import Store
from tablewright.log.values import Derived
from tablewright.operation.abort_entry import Aborter, DamagedGame, publish
from tablewright.record.chain import Link
from tablewright.referee.keys.keyring import Key
from tablewright.referee.keys.sequencer import Sequencer
from tablewright.referee.keys.signing import now_ms, sign

_ATTEMPTS: Final = 10
_MENDABLE: Final = (Flaw.MISFILED, Flaw.MISSING_LEAF)


class _Overtaken(Exception):
    """A player has moved since the rows were read."""


class GameEnder:
    def __init__(self, store: Store, key: Key, trusted: Mapping[str, bytes], note: str) -> None:
        self._store = store
        self._key = key
        self._trusted = trusted
        self._note = note

    def end(self, game_id: str, *, as_damaged: bool = False) -> str | None:
        """Return a sentence that says what was done, or None if the game is over and in order."""
        for _ in range(_ATTEMPTS):
            with suppress(_Overtaken):
                return self._end(self._store.catalogue.rows_of(game_id), as_damaged)
        raise LogUnavailable(f"The game {game_id} keeps changing. Stop its players, and try again.")

    def _end(self, rows: GameRows, as_damaged: bool) -> str | None:
        if rows.is_archived():
            return None
        if damage_in(rows, self._known_keys()) is not None:
            return self._close(rows)
        if has_ended(rows.links):
            return self._mend(rows)
        # If the ledger has seen it end, it has been cut back, and an abort would be a second ending.
        if not as_damaged and rows.leaves_by_kind().keys() <= {Kind.START}:
            with suppress(DamagedGame):
                return self._abort(rows)
        return self._close(rows)

    def _abort(self, rows: GameRows) -> str | None:
        aborter = Aborter(rows.game_id, rows.seed or b"", self._key, self._trusted)
        aborter.follow(rows.links)
        if self._is_in_order(rows):
            link = aborter.abort_in(self._store, self._note)
            if link is None:
                return None
            done = f"Aborted {rows.game_id} at position {link.position}."
        else:
            append = aborter.sign(self._note)
            assert append is not None, "only the entry that reveals the seed ends a sound game"
            self._refile(rows, append.link)
            done = (
                f"Mended the rows of {rows.game_id}, and aborted it at position {len(rows.links)}."
            )
        return f"{done} {aborter.caveat}".rstrip()

    def _mend(self, rows: GameRows) -> str | None:
        if self._is_in_order(rows):
            return None
        self._refile(rows)
        return f"Mended the rows of {rows.game_id}, which was already over."

    def _close(self, rows: GameRows) -> str:
        closing = write_closing(rows.links, rows.seed, self._note)
        self._refile(rows, sign(self._key, rows.game_id, len(rows.links), b"", now_ms(), closing))
        return (
            f"Closed {rows.game_id} as damaged, at position {len(rows.links)}. "
            "Its entries are kept, and `audit` will go on reporting it."
        )

    def _known_keys(self) -> dict[str, bytes]:
        return valid_keys(self._store) | dict(self._trusted)

    def _is_in_order(self, rows: GameRows) -> bool:
        in_ledger = leaf_fault(rows)
        if misfiling(rows) or (in_ledger and in_ledger.flaw in _MENDABLE):
            return False
        playback = played(rows)[0] if rows.snapshots or can_be_due(rows.links) else None
        return Derivation(rows, self._known_keys(), playback).fault() is None

    def _refile(self, rows: GameRows, *ending: Link) -> None:
        """The game is then over, so it needs no row in `due`. Its snapshots go too."""
        if ending:
            publish(self._key, self._store)
        links = [*rows.links, *ending]
        game = refiled(rows.game_id, links, owner=owner_of(self._store, rows))
        derived = Derived(imported_proof=rows.proof_to_keep())
        if not self._store.maintenance.refile(game, links, len(rows.links), derived):
            raise _Overtaken


def owner_of(store: Store, rows: GameRows) -> str:
    """If the game has lost its row in `games`, its leaves still have the owner."""
    leaves = [] if rows.listings else store.ledger.rows_for([rows.game_id])
    return leaves[0].owner if leaves else rows.owner


def add_queued_leaves(store: Store, key: Key) -> None:
    """What cannot be added now stays queued for a server, so it fails no command."""
    try:
        if key.key_id in valid_keys(store):
            Sequencer(store).take_queue(key)
    except LogError as error:
        click.echo(f"Some leaves are still queued for the ledger. {error}", err=True)
