"""Finding a checkpoint that can be trusted, and adding those that a game lacks.

A checkpoint only saves work. So nothing that is wrong with one, or with its table, fails a call.
"""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Final

from tablewright.log.chain import Link
from tablewright.log.checkpoints import INTERVAL, Checkpoint, has_checkpoint, vouched_match
from tablewright.log.match import Match
from tablewright.log.match_state import read_match
from tablewright.log.store import LogError, Store
from tablewright.log.verification import read_entry
from tablewright.referee.history import History
from tablewright.referee.keys import Keyring
from tablewright.referee.signed_match import SignedMatch, signed_match
from tablewright.referee.signing import sign_checkpoint

_WRITTEN_AT_ONCE: Final = 32


async def skip_ahead(
    history: History, before: int, store: Store, public_keys: Mapping[str, bytes]
) -> None:
    """Take a history to the latest sound checkpoint before a position, if that lies ahead of it."""
    start = history.latest
    while before > INTERVAL and (found := await asyncio.to_thread(_read, store, start, before)):
        checkpoint, link = found
        signed = None if link is None else _trusted(checkpoint, link, start, public_keys)
        if signed is not None:
            history.skip_to(signed)
            return
        # The next place where one belongs, so that no heap of false ones makes the search long.
        before = (checkpoint.position - 1) // INTERVAL * INTERVAL + 1


def _read(store: Store, start: SignedMatch, before: int) -> tuple[Checkpoint, Link | None] | None:
    with suppress(LogError):
        checkpoint = store.checkpoint(start.game_id, before)
        if checkpoint is not None and start.match.position < checkpoint.position < before:
            return checkpoint, next(iter(store.read(start.game_id, checkpoint.position, 1)), None)
    return None


def _trusted(
    checkpoint: Checkpoint, link: Link, start: SignedMatch, public_keys: Mapping[str, bytes]
) -> SignedMatch | None:
    written, entry = vouched_match(checkpoint, link, public_keys), read_entry(link)
    if written is None or entry is None:
        return None
    # A true checkpoint may have been copied here from elsewhere, together with its entry.
    if (entry.game_id, entry.position) != (start.game_id, link.position):
        return None
    try:
        match = read_match(written)
    except Exception:  # A later release may have written it, or a plug-in that has since changed.
        return None
    # A request id that is repeated after a restore makes a game with the same id and another seed.
    if match.game.seed != start.match.game.seed:
        return None
    return signed_match(match, link, entry.key_id)


class Backfill:
    """Writes the checkpoints that one replay passes. It gives up at the first write that fails."""

    def __init__(self, store: Store, game_id: str, keyring: Callable[[], Keyring]) -> None:
        self._store = store
        self._game_id = game_id
        self._keyring = keyring
        self._waiting: list[Checkpoint] = []
        self._has_failed = False

    async def add(self, link: Link, match: Match) -> None:
        """`link` has been checked, and leaves `match`."""
        if has_checkpoint(match) and not self._has_failed:
            self._waiting.append(sign_checkpoint(self._keyring().active, link, match))
            if len(self._waiting) == _WRITTEN_AT_ONCE:
                await self.flush()

    async def flush(self) -> None:
        checkpoints, self._waiting = self._waiting, []
        if checkpoints:
            try:
                await asyncio.to_thread(self._store.add_checkpoints, self._game_id, checkpoints)
            except LogError:
                self._has_failed = True
