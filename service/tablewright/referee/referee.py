"""Creating refereed games and taking their actions. Nothing is told until it is durably in the log."""

import asyncio
import hmac
import secrets
from collections.abc import Mapping
from typing import Final

from tablewright.engine.actions import write_action
from tablewright.engine.game import ABORT, RESIGN, Game
from tablewright.engine.setups import setup_of
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action
from tablewright.log.chain import Link
from tablewright.log.entries import read_deed
from tablewright.log.match import BY_HOST, BY_SEAT, Deed, Match, deed_in, new_match
from tablewright.log.store import Append, Store, StoredGame
from tablewright.referee.appender import Appender
from tablewright.referee.archive import Archive
from tablewright.referee.history import History, check_signature, damaged, parse_entry
from tablewright.referee.keys import Key, Keyring
from tablewright.referee.pacing import Pacer
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.roles import Role
from tablewright.referee.sealing import check_sealable, seal, unseal
from tablewright.referee.signed_match import SignedMatch, signed_match
from tablewright.referee.signing import now_ms, sign_creation, sign_deed
from tablewright.referee.tokens import check_token
from tablewright.v1.game_pb2 import Setup

MAX_ENTRIES: Final = 100_000


def deed_of(game: Game, role: Role, seat: int | None, action: Action, note: str) -> Deed:
    """`seat` is from `role.seat_for`."""
    deed = deed_in(game, BY_HOST if role.is_host else BY_SEAT, seat, action, note)
    if rule := deed.broken_rule():
        raise Refusal(ServiceReason.NOT_PERMITTED, rule)
    return deed


class Referee:
    def __init__(self, store: Store, keyring: Keyring, max_entries: int = MAX_ENTRIES) -> None:
        self.store = store
        self.keyring = keyring
        """It is replaced when the keys rotate."""
        self.pacer = Pacer()
        self.archive = Archive(store, lambda: self.keyring.public_keys(), self.pacer)
        self._appender = Appender(store, self.archive.feeds.publish)
        self._max_entries = max_entries

    def key_of(self, signed: SignedMatch) -> Key:
        """The key that signed its entry. It seals and issues too, so a rotation changes no reply."""
        return self.keyring.by_id.get(signed.key_id, self.keyring.active)

    def seal(self, signed: SignedMatch) -> bytes:
        return seal(self.key_of(signed), self.store.identity.log_id, signed)

    def unseal(self, sealed: bytes) -> SignedMatch:
        return unseal(self.keyring, self.store.identity.log_id, sealed)

    def role(self, game_id: str, token: str) -> Role:
        return check_token(self.keyring, game_id, token)

    async def create(
        self, game: Game, labels: Mapping[str, str], request_id: bytes | None
    ) -> tuple[SignedMatch, Setup]:
        """Deal a game that is fresh from `new_game`. The same request id gives the same game again.

        The game's id is a keyed hash of the request id, which is thus stored hashed and needs no index.
        """
        salt, key = self.store.identity.salt, self.keyring.active
        game_id = hmac.digest(salt, request_id or secrets.token_bytes(32), "sha256")[:16].hex()
        setup = setup_of(game, labels)
        game.seed = secrets.token_bytes(32)
        match = new_match(game, now_ms())
        check_sealable(match)
        link = sign_creation(key, game_id, setup, match)
        is_running = match.game.outcome is None  # The first deal can end a plug-in's game.
        stored = StoredGame(game_id, match.time_ms, game.seed if is_running else None)
        if await asyncio.to_thread(self.store.create, stored, [link]):
            return signed_match(match, link, key.key_id), setup

        first = await self._created_before(game_id)
        if first.setup != setup:
            raise Refusal(
                ServiceReason.REQUEST_ID_REUSED,
                "This request id has created a game with other arguments.",
            )
        return first.latest, setup

    async def apply(self, signed: SignedMatch, deed: Deed) -> SignedMatch:
        """Take an action, or give its result again if it is a repeat.

        The rules run before the log is asked, to save a read. But their verdict is told only once the
        state is known to be the latest, so a caller that goes back learns nothing.
        """
        before, key = signed.match, self.keyring.active
        try:
            self._check_length(before, deed)
            match = before.after(deed, now_ms())
            check_sealable(match)
        except Refusal:
            if await self._successor(signed) is not None:
                raise _stale() from None
            raise
        link = sign_deed(key, signed.game_id, signed.link_hash, match)
        ends_game = match.game.outcome is not None
        if await self._appender.append(Append(link, signed.link_hash, ends_game)):
            return signed_match(match, link, key.key_id)

        successor = await self._successor(signed)
        if successor is None:
            fault = "is stored under a wrong hash, so that nothing can follow it"
            raise damaged(before.position, fault)
        entry = check_signature(successor, self.keyring.public_keys())
        logged = read_deed(before, entry)
        if not _is_same(before.game, deed, logged):
            raise _stale()
        return signed_match(before.after(logged, entry.time_ms), successor, entry.key_id)

    async def close(self) -> None:
        self.archive.feeds.close()
        await self._appender.close()

    async def _created_before(self, game_id: str) -> History:
        stored = await self.archive.find(game_id)
        if stored.seed is None:
            # A finished game's key may have been removed, which is no damage to alarm anyone with.
            [link] = await self.archive.page(game_id, 0, 1)
            if parse_entry(link).key_id not in self.keyring.by_id:
                raise Refusal(
                    ServiceReason.REQUEST_ID_REUSED,
                    "This request id has created a game that is over, and whose key is gone.",
                )
        return await self.archive.first(stored)

    def _check_length(self, match: Match, deed: Deed) -> None:
        """The last entry is kept for ending the game."""
        is_full = match.game.outcome is None and match.position + 2 >= self._max_entries
        if is_full and deed.action is not ABORT and deed.action is not RESIGN:
            raise Refusal(
                Reason.LIMIT_EXCEEDED,
                f"A game has at most {self._max_entries} entries. Resign or abort to end this one.",
            )

    async def _successor(self, signed: SignedMatch) -> Link | None:
        """The entry that follows a state, which the log must hold."""
        links = await asyncio.to_thread(self.store.read, signed.game_id, signed.match.position, 2)
        if not links or links[0].hash() != signed.link_hash:
            raise Refusal(
                ServiceReason.LOG_LOST_ENTRIES,
                "This state is ahead of the log, which has lost entries. Keep your receipt, "
                "and tell the operator.",
            )
        return links[1] if len(links) == 2 else None


def _is_same(game: Game, one: Deed, other: Deed) -> bool:
    same_move = write_action(game.ruleset, one.action) == write_action(game.ruleset, other.action)
    return same_move and one.sender == other.sender and one.seat == other.seat


def _stale() -> Refusal:
    return Refusal(
        ServiceReason.STALE_STATE, "The game has moved on from this state. Catch up with GetGame."
    )
