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
from tablewright.games.table import Action, Event
from tablewright.log.chain import Link
from tablewright.log.entries import Deed, read_deed, write_creation, write_deed
from tablewright.log.store import Append, Store, StoredGame
from tablewright.referee.appender import Appender
from tablewright.referee.archive import Archive
from tablewright.referee.history import History, check_signature, damaged, parse_entry
from tablewright.referee.keys import Key, Keyring
from tablewright.referee.pacing import Pacer
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.roles import Role
from tablewright.referee.sealing import seal, unseal
from tablewright.referee.signing import sign_entry
from tablewright.referee.standing import Standing, standing_at
from tablewright.referee.tokens import check_token
from tablewright.v1.game_pb2 import Setup
from tablewright.v1.log_pb2 import SENDER_HOST, SENDER_SEAT

MAX_ENTRIES: Final = 100_000


def deed_of(game: Game, role: Role, seat: int | None, action: Action, note: str) -> Deed:
    """`seat` is from `role.seat_for`."""
    if not role.is_host and (action is ABORT or note):
        raise Refusal(ServiceReason.NOT_PERMITTED, "Only the host may abort a game or add a note.")
    acting = None if action is ABORT else game.turn() if seat is None else seat
    return Deed(SENDER_HOST if role.is_host else SENDER_SEAT, acting, action, note)


class Referee:
    def __init__(self, store: Store, keyring: Keyring, max_entries: int = MAX_ENTRIES) -> None:
        self.store = store
        self.keyring = keyring
        """It is replaced when the keys rotate."""
        self.pacer = Pacer()
        self.archive = Archive(store, lambda: self.keyring.public_keys(), self.pacer)
        self._appender = Appender(store, self.archive.feeds.publish)
        self._max_entries = max_entries

    def key_of(self, standing: Standing) -> Key:
        """The key that signed its entry. It seals and issues too, so a rotation changes no reply."""
        return self.keyring.by_id.get(standing.key_id, self.keyring.active)

    def seal(self, standing: Standing) -> bytes:
        return seal(self.key_of(standing), self.store.identity.log_id, standing)

    def unseal(self, sealed: bytes) -> Standing:
        return unseal(self.keyring, self.store.identity.log_id, sealed)

    def role(self, game_id: str, token: str) -> Role:
        return check_token(self.keyring, game_id, token)

    async def create(
        self, game: Game, labels: Mapping[str, str], request_id: bytes | None
    ) -> tuple[Standing, list[Event], Setup]:
        """Deal a game that is fresh from `new_game`. The same request id gives the same game again.

        The game's id is a keyed hash of the request id, which is thus stored hashed and needs no index.
        """
        salt, key = self.store.identity.salt, self.keyring.active
        game_id = hmac.digest(salt, request_id or secrets.token_bytes(32), "sha256")[:16].hex()
        setup = setup_of(game, labels)
        game.given_names = []  # They would only lengthen every sealed state.
        game.seed = secrets.token_bytes(32)
        events = game.settle([])
        link = sign_entry(key, game_id, b"", write_creation(setup, game.seed), game, events)
        stored = StoredGame(game_id, parse_entry(link).time_ms, game.seed)
        if await asyncio.to_thread(self.store.create, stored, [link]):
            return standing_at(game, link, key.key_id), events, setup

        first = await self._created_before(game_id)
        if first.setup != setup:
            raise Refusal(
                ServiceReason.REQUEST_ID_REUSED,
                "This request id has created a game with other arguments.",
            )
        return first.standing, first.events, setup

    async def apply(self, standing: Standing, deed: Deed) -> tuple[Standing, list[Event]]:
        """Take an action, or give its result again if it is a repeat.

        The rules run before the log is asked, to save a read. But their verdict is told only once the
        state is known to be the latest, so a caller that goes back learns nothing.
        """
        game, key, position = standing.game, self.keyring.active, standing.game.position
        try:
            self._check_length(game, deed)
            events = game.apply(deed.seat, deed.action)
        except Refusal:
            if await self._successor(standing, position) is not None:
                raise _stale() from None
            raise
        cause = write_deed(game, deed)
        link = sign_entry(key, standing.game_id, standing.link_hash, cause, game, events)
        if await self._appender.append(Append(link, standing.link_hash, game.outcome is not None)):
            return standing_at(game, link, key.key_id), events

        successor = await self._successor(standing, position)
        if successor is None:
            raise damaged(position, "is stored under a wrong hash, so that nothing can follow it")
        entry = check_signature(successor, self.keyring.public_keys())
        if not _is_same(game, deed, read_deed(game, entry)):
            raise _stale()
        return standing_at(game, successor, entry.key_id), events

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

    def _check_length(self, game: Game, deed: Deed) -> None:
        """The last entry is kept for ending the game."""
        is_full = game.outcome is None and game.position + 2 >= self._max_entries
        if is_full and deed.action is not ABORT and deed.action is not RESIGN:
            raise Refusal(
                Reason.LIMIT_EXCEEDED,
                f"A game has at most {self._max_entries} entries. Resign or abort to end this one.",
            )

    async def _successor(self, standing: Standing, position: int) -> Link | None:
        """The entry that follows a state, which the log must hold."""
        links = await asyncio.to_thread(self.store.read, standing.game_id, position, 2)
        if not links or links[0].hash() != standing.link_hash:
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
