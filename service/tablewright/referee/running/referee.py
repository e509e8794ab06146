"""Creating refereed games and taking their actions. Nothing is told until it is durably in the log."""

import asyncio
import hmac
import secrets
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Final, NamedTuple

from tablewright.engine.chance import ByDeal, random_seed
from tablewright.engine.game import RESIGN, Game
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.ruleset import WITHDRAWALS
from tablewright.log.store import Store
from tablewright.log.values import Append, Derived, StoredGame, WholeGame, row_for
from tablewright.match.clock import SHORTEST_TURN_MS
from tablewright.match.deeds import BY_CLOCK, BY_HOST, Deed
from tablewright.match.match import Match
from tablewright.match.reasons import Breach, TableReason
from tablewright.match.table_actions import COME_BACK, Outage, TokenReplaced
from tablewright.record.entries import match_from
from tablewright.record.snapshots import has_snapshot
from tablewright.referee.keys.keyring import Key, Keyring
from tablewright.referee.keys.roles import Role, role_made_by
from tablewright.referee.keys.sealing import seal, unseal
from tablewright.referee.keys.signing import sign_creation, sign_deed, sign_snapshot
from tablewright.referee.keys.tokens import check_token, issue_token
from tablewright.referee.pacing import Pacer
from tablewright.referee.reading.game_reader import GameReader
from tablewright.referee.reading.ledger_feed import LedgerFeed
from tablewright.referee.reading.retries import RetrySearch
from tablewright.referee.reading.trusted import parse_entry
from tablewright.referee.reading.watchers import Watchers
from tablewright.referee.reasons import ServiceReason, created_otherwise, damaged, stale_state
from tablewright.referee.running.abilities import abilities_of, has_room
from tablewright.referee.running.appender import Appender
from tablewright.referee.running.ledger_keeper import LedgerKeeper
from tablewright.referee.running.log_time import monotonic_ms
from tablewright.referee.running.timekeeper import Timekeeper
from tablewright.referee.signed_match import SignedMatch, signed_match
from tablewright.v1.game_pb2 import Setup

MAX_ENTRIES: Final = 100_000

_CANNOT_BE_FOLLOWED: Final = "is stored under a wrong hash, so that nothing can follow it"


class Dealt(NamedTuple):
    """A new game that is not yet in the log."""

    first: SignedMatch
    whole: WholeGame


class Referee:
    def __init__(
        self,
        store: Store,
        keyring: Keyring,
        max_entries: int = MAX_ENTRIES,
        ticks_ms: Callable[[], int] = monotonic_ms,
    ) -> None:
        self.store = store
        self.keyring = keyring
        """It is replaced when the keys rotate."""
        self.timekeeper = Timekeeper(store, abilities_of(max_entries), ticks_ms)
        self.on_appended: Callable[[SignedMatch], None] = lambda signed: None
        """Called with each position that waits for a bot or a time-out."""
        self.on_logged: Callable[[SignedMatch], None] = lambda signed: None
        """Called in any thread for each entry that it has written, even if the caller has gone."""
        self.pacer = Pacer()
        self.reader = GameReader(store, lambda: self.keyring, self.pacer)
        self.watchers = Watchers(store, self.reader, self.pacer)
        self.appender = Appender(store, self.watchers, lambda signed: self.on_logged(signed))
        self.feed = LedgerFeed(store, self.pacer)
        self.ledger = LedgerKeeper(store, lambda: self.keyring, self.feed)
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

    def id_for(self, request_id: bytes | None) -> str:
        """A keyed hash of the request id, which is thus stored hashed and needs no index."""
        request_id = request_id or secrets.token_bytes(32)
        return hmac.digest(self.store.identity.salt, request_id, "sha256")[:16].hex()

    def seed_for(self, setup: Setup) -> bytes:
        return random_seed()

    async def create(
        self, game: Game, setup: Setup, request_id: bytes | None, owner: str = ""
    ) -> SignedMatch:
        """The same request id gives the same game again."""
        dealt = await self.deal(game, setup, self.id_for(request_id), self.seed_for(setup), owner)
        if await self.start([dealt]):
            return dealt.first
        return await self.created_before(dealt.first.game_id, setup)

    async def deal(self, game: Game, setup: Setup, game_id: str, seed: bytes, owner: str) -> Dealt:
        """For a game that is fresh from `new_game`."""
        game.chance = ByDeal(seed)
        if setup.HasField("clock"):
            await self.timekeeper.learn_outages()
        key, match = self.keyring.active, match_from(setup, game, self.timekeeper.now_ms(), game_id)
        match.game.check_storable()
        link = sign_creation(key, game_id, setup, match)
        whole = WholeGame(row_for(game_id, match, owner), [link], Derived(match.due()))
        return Dealt(signed_match(match, link, key.key_id), whole)

    async def start(self, games: Sequence[Dealt]) -> bool:
        """Put them all in the log, or none if it has any of their ids."""

        def write() -> bool:
            if are_new := self.store.create_all([each.whole for each in games]):
                for each in games:
                    self.on_logged(each.first)
            return are_new

        if not await asyncio.to_thread(write):
            return False
        for each in games:
            if each.whole.derived.due is not None:
                self.on_appended(each.first)
        return True

    async def created_before(self, game_id: str, setup: Setup) -> SignedMatch:
        stored = await self.reader.find_in_turn(game_id)
        if not stored.is_running:
            # A finished game's key may have been removed, which is no damage to alarm anyone with.
            [link] = await self.reader.page(game_id, 0, 1)
            if parse_entry(link).key_id not in self.keyring.by_id:
                raise Refusal(
                    ServiceReason.REQUEST_ID_REUSED,
                    "This request id has created a game that is over, and whose key is gone.",
                )
        first = await self.reader.first(stored)
        if first.setup != setup:
            raise created_otherwise()
        return first.latest

    async def apply(
        self, signed: SignedMatch, deed: Deed, role: Role, request_id: str = ""
    ) -> SignedMatch:
        """Take a caller's deed at the head of the log, or give its result again if it is a repeat.

        The rules run before the log is asked, to save a read. But their verdict is told only once the
        state is known to be the latest, so a caller that goes back learns nothing.
        """
        search = None
        salt = self._salt_for(signed.game_id, request_id) if request_id else b""
        while True:
            try:
                if (made := await self.attempt(signed, deed, salt)) is not None:
                    return made
                raise damaged(signed.match.position, _CANNOT_BE_FOLLOWED)  # Unless it has been.
            except Refusal as refusal:
                if search is None:
                    pace = self.pacer.pace(signed.game_id)
                    search = RetrySearch(self.store, signed, deed, salt, role, pace)
                if await self._is_repeat(search, deed, role):
                    return search.latest
                if search.latest is signed:
                    if refusal.reason is Breach.STALE_SIGNATURE:
                        raise stale_state() from None
                    if refusal.reason is Breach.WRONG_SENDER:
                        raise Refusal(ServiceReason.NOT_PERMITTED, refusal.message) from None
                    raise
            signed = search.latest

    async def attempt(
        self, signed: SignedMatch, deed: Deed, salt: bytes = b""
    ) -> SignedMatch | None:
        """None if another entry has taken the place, or a time-out turns out not to be due."""
        # A player can give up even a game that has no room left for an outage's entry.
        if signed.match.clock is None or (
            _is_giving_up(deed) and not self._may_go_on(signed.match, deed)
        ):
            return await self._append(signed, deed, self.timekeeper.now_ms(), salt)
        await self.timekeeper.learn_outages(signed.match.time_ms)
        now_ms = self.timekeeper.now_ms()
        repaid = await self._give_back(signed, now_ms)
        if repaid is None:
            return None
        if deed.sender == BY_CLOCK and now_ms < (repaid.match.deadline_ms() or 0):
            return None
        return await self._append(repaid, deed, now_ms, salt)

    async def give_back(self, signed: SignedMatch) -> None:
        """Make the entry for any outage that the game is owed, ahead of its next deed."""
        await self.timekeeper.learn_outages(signed.match.time_ms)
        await self._give_back(signed, self.timekeeper.now_ms())

    async def replace_token(
        self, stored: StoredGame, host: Role, holder: Role, request_id: str
    ) -> str:
        """A host's token that has been replaced can only repeat the very request that replaced it."""
        key = await self.token_key(stored)
        signed = (await self.reader.latest(stored)).latest
        request_hash = _hash_of(stored.game_id, request_id)
        made = role_made_by(signed.match.seating, request_hash)
        is_successor = made is not None and made.is_host and made.generation == host.generation + 1
        if not (is_successor and holder.is_host):
            host.check_current(signed.match)
        if made is None:
            deed = Deed(BY_HOST, holder.seat, TokenReplaced(request_hash, holder.is_host), "")
            made = holder.latest_in((await self.apply(signed, deed, host)).match.seating)
        if made.name != holder.name:
            raise Refusal(
                ServiceReason.REQUEST_ID_REUSED, "This request id has replaced another token."
            )
        return issue_token(key, stored.game_id, made.as_handed_out(signed.match))

    async def token_key(self, stored: StoredGame) -> Key:
        """All of a game's tokens are made with the key of its first entry."""
        return self.key_of((await self.reader.first(stored)).latest)

    async def check_host(self, known: SignedMatch, role: Role) -> None:
        """Refuse a host's token that any entry after a known one has replaced."""
        if not role.is_host:
            return
        last = await asyncio.to_thread(self.store.last, known.game_id)
        if last is None:
            await self.reader.check_not_archived(known.game_id)
        elif last.position > known.position:
            stored = await self.reader.find(known.game_id)
            role.check_current((await self.reader.at(stored, last.position)).latest.match)

    async def close(self) -> None:
        self.watchers.close()
        await self.appender.close()
        await self.ledger.close()
        self.timekeeper.close()

    def _salt_for(self, game_id: str, request_id: str) -> bytes:
        """An entry's salt stands for its request id, so the record needs no field for that."""
        request = f"tablewright/v1/table-action.{game_id}.{request_id}".encode()
        return hmac.digest(self.store.identity.salt, request, "sha256")[:16]

    async def _is_repeat(self, search: RetrySearch, deed: Deed, role: Role) -> bool:
        """A search can stop short of the entry that has replaced the host's token.

        The old token would then walk from an old state up to that entry, and see every hand.
        """
        try:
            is_repeat = await search.find_repeat(self.keyring.public_keys())
        except Refusal as refusal:
            if refusal.reason is ServiceReason.STALE_STATE:
                await self.check_host(search.latest, role)
            raise
        if is_repeat and not isinstance(deed.action, TokenReplaced):
            await self.check_host(search.latest, role)
        return is_repeat

    async def _give_back(self, signed: SignedMatch, now_ms: int) -> SignedMatch | None:
        """It must come before any other entry, which would charge the outage to the seat to move."""
        match = signed.match
        owed_ms = self.timekeeper.owed_ms(match, now_ms)
        if not owed_ms or match.timed_seat() is None:
            return signed
        return await self._append(signed, Deed(BY_CLOCK, None, Outage(owed_ms), ""), now_ms)

    async def _append(
        self, signed: SignedMatch, deed: Deed, now_ms: int, salt: bytes = b""
    ) -> SignedMatch | None:
        before, key = signed.match, self.keyring.active
        self._check_length(before, deed)
        match = before.after(deed, before.time_for_next(now_ms))
        if deed.action is COME_BACK:
            _check_time_to_return(match, deed.seat)
        match.game.check_storable()
        link, due = sign_deed(key, signed.game_id, signed.link_hash, match, salt), match.due()
        snapshot = sign_snapshot(key, link, match) if has_snapshot(match) else None
        ends_game, was_due = match.game.outcome is not None, before.due() is not None
        append = Append(link, signed.link_hash, ends_game, due, was_due, snapshot)
        signed = signed_match(match, link, key.key_id)
        if not await self.appender.append(append, signed):
            return None
        if due is not None:
            self.on_appended(signed)
        return signed

    def _may_go_on(self, match: Match, deed: Deed) -> bool:
        """After a seat has given up. The mover's clock then still matters."""
        can_withdraw = deed.action is RESIGN and WITHDRAWALS in match.game.ruleset.known_features
        return can_withdraw and has_room(match, self._max_entries)

    def _check_length(self, match: Match, deed: Deed) -> None:
        is_full = match.game.outcome is None and not has_room(match, self._max_entries)
        if is_full and not _is_giving_up(deed):
            raise Refusal(
                Reason.LIMIT_EXCEEDED,
                f"A game has at most {self._max_entries} entries. Resign or abort to end this one.",
            )


def _is_giving_up(deed: Deed) -> bool:
    """By somebody's choice, and not on time."""
    return deed.gives_up() and deed.sender != BY_CLOCK


def _check_time_to_return(returned: Match, seat: int | None) -> None:
    """It is no rule of the match, since stored games have such returns."""
    assert seat is not None, "a return names its seat"
    clock = returned.clock
    if clock is not None and clock.move_ms + returned.time_left(seat)[1] < SHORTEST_TURN_MS:
        raise Refusal(
            TableReason.OUT_OF_TIME,
            f"Seat {seat} has used up its time, so it can return only once the host gives it more.",
        )


def _hash_of(game_id: str, request_id: str) -> bytes:
    return sha256(f"{game_id}.{request_id}".encode()).digest()[:16] if request_id else b""
