"""Finding a snapshot that can be trusted, and adding those that a game lacks.

A snapshot only saves work. So nothing that is wrong with one, or with its table, fails a call.
"""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Final

from tablewright.checks.playback import read_entry
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogError
from tablewright.log.store import Store
from tablewright.match.match import Match
from tablewright.record.chain import Link
from tablewright.record.match_state import read_match
from tablewright.record.snapshots import INTERVAL, Snapshot, has_snapshot, trusted_state
from tablewright.referee.keys.keyring import Keyring
from tablewright.referee.keys.signing import sign_snapshot
from tablewright.referee.signed_match import SignedMatch, signed_match

_WRITTEN_AT_ONCE: Final = 32


async def skip_ahead(
    start: SignedMatch, before: int, store: Store, public_keys: Mapping[str, bytes]
) -> SignedMatch:
    """The latest sound snapshot before a position or, if none lies ahead of it, `start`."""
    while before > INTERVAL and (found := await asyncio.to_thread(_read, store, start, before)):
        snapshot, link = found
        signed = None if link is None else _trusted(snapshot, link, start, public_keys)
        if signed is not None:
            return signed
        # The next place where one belongs, so that no heap of false ones makes the search long.
        before = (snapshot.position - 1) // INTERVAL * INTERVAL + 1
    return start


def _read(store: Store, start: SignedMatch, before: int) -> tuple[Snapshot, Link | None] | None:
    with suppress(LogError):
        snapshot = store.snapshots.latest(start.game_id, before)
        if snapshot is not None and start.match.position < snapshot.position < before:
            return snapshot, next(iter(store.read(start.game_id, snapshot.position, 1)), None)
    return None


def _trusted(
    snapshot: Snapshot, link: Link, start: SignedMatch, public_keys: Mapping[str, bytes]
) -> SignedMatch | None:
    state, entry = trusted_state(snapshot, link, public_keys), read_entry(link)
    if state is None or entry is None:
        return None
    # A true snapshot may have been copied here from elsewhere, together with its entry.
    if (entry.game_id, entry.position) != (start.game_id, link.position):
        return None
    try:
        match = read_match(state)
    except Refusal:  # Its plug-in may since have changed.
        return None
    # A request id that is repeated after a restore makes a game with the same id and another seed.
    if match.game.chance.commitment() != start.match.game.chance.commitment():
        return None
    return signed_match(match, link, entry.key_id)


class Backfill:
    """Writes the snapshots that one replay passes. It gives up at the first write that fails."""

    def __init__(self, store: Store, game_id: str, keyring: Callable[[], Keyring]) -> None:
        self._store = store
        self._game_id = game_id
        self._keyring = keyring
        self._waiting: list[Snapshot] = []
        self._has_failed = False

    async def add(self, link: Link, match: Match) -> None:
        """`link` has been checked, and leaves `match`."""
        if has_snapshot(match) and not self._has_failed:
            self._waiting.append(sign_snapshot(self._keyring().active, link, match))
            if len(self._waiting) == _WRITTEN_AT_ONCE:
                await self.flush()

    async def flush(self) -> None:
        snapshots, self._waiting = self._waiting, []
        if snapshots:
            try:
                await asyncio.to_thread(self._store.snapshots.add, self._game_id, snapshots)
            except LogError:
                self._has_failed = True
