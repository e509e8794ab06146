"""What has followed a caller's state: nothing that matters, this same deed, or a move that makes it stale."""

import asyncio
from collections.abc import Mapping
from typing import Final

from tablewright.engine.game import ABORT
from tablewright.log.store import Store
from tablewright.log.values import PAGE
from tablewright.match.deeds import Deed
from tablewright.match.table_actions import write_any_action
from tablewright.record.chain import Link
from tablewright.referee.keys.roles import Role
from tablewright.referee.pacing import Pace
from tablewright.referee.reading.trusted import parse_entry, play_signed, playback_after
from tablewright.referee.reasons import archived, entry_lost, stale_state
from tablewright.referee.signed_match import SignedMatch

MAX_ENTRIES_BEHIND: Final = 1024
"""How old a state may be, and still be caught up for any action but an abort."""

_LIKELY_ENOUGH: Final = 4
"""The entries to read for a move, which seldom has to pass any."""


class RetrySearch:
    """For one call. Only a move makes a move stale, and nothing makes a table action or an abort stale."""

    def __init__(
        self, store: Store, sent: SignedMatch, deed: Deed, salt: bytes, role: Role, pace: Pace
    ) -> None:
        """With a `salt`, only the entry that has it can be this same deed."""
        self._store = store
        self._sent = sent
        self._deed = deed
        self._salt = salt
        self._role = role
        self._pace = pace
        self.latest = sent

    async def find_repeat(self, public_keys: Mapping[str, bytes]) -> bool:
        """Take `latest` to the head of the log or, with True, to where this same deed has led."""
        is_abort = self._deed.action is ABORT
        is_move = self._deed.is_move() and not is_abort
        limit = _LIKELY_ENOUGH if is_move else PAGE
        while read := await self._read(limit):
            links = _up_to_first_move(read) if is_move else read
            positions = play_signed(playback_after(self.latest), links, public_keys)
            for link, signed in zip(links, positions, strict=True):
                logged = signed.match.deed
                assert logged is not None, "only a creation has no deed"
                is_repeat = self._salt in (b"", parse_entry(link).salt) and self._is_same(logged)
                is_too_old = link.position > self._sent.match.position + MAX_ENTRIES_BEHIND
                if (is_too_old and not is_abort) or (
                    is_move and logged.is_move() and not is_repeat
                ):
                    raise stale_state()
                self.latest = signed
                if is_repeat:  # Even if it has replaced the caller's own token.
                    return True
                self._role.check_current(signed.match)
                await self._pace.step()
            if len(read) < limit:
                break
            limit = PAGE
        return False

    def _is_same(self, other: Deed) -> bool:
        deed, ruleset = self._deed, self._sent.match.game.ruleset
        if (deed.sender, deed.seat) != (other.sender, other.seat):
            return False
        if (deed.signed is None) != (other.signed is None):
            return False
        return write_any_action(ruleset, deed.action) == write_any_action(ruleset, other.action)

    async def _read(self, limit: int) -> list[Link]:
        """The entries after `latest`, which the log must hold."""
        signed = self.latest
        start = signed.match.position
        links = await asyncio.to_thread(self._store.read, signed.game_id, start, limit + 1)
        if not links or links[0].hash() != signed.link_hash:
            is_archived = await asyncio.to_thread(self._store.ledger.is_archived, signed.game_id)
            raise archived() if is_archived else entry_lost(start)
        return links[1:]


def _up_to_first_move(links: list[Link]) -> list[Link]:
    for index, link in enumerate(links):
        if not parse_entry(link).action.HasField("table"):
            return links[: index + 1]
    return links
