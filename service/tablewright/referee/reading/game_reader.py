"""Reading a refereed game back from the log, at any position, for a cost that its length does not raise."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

from tablewright.checks.playback import Playback
from tablewright.games.refusal import Refusal, quote
from tablewright.ledger.leaves import Kind
from tablewright.log.store import Store
from tablewright.log.values import PAGE, StoredGame
from tablewright.record.chain import Link, is_game_id
from tablewright.record.snapshots import INTERVAL
from tablewright.referee.keys.keyring import Keyring
from tablewright.referee.pacing import Pace, Pacer
from tablewright.referee.reading.shared_work import SharedWork
from tablewright.referee.reading.snapshots import Backfill, skip_ahead
from tablewright.referee.reading.trusted import parse_entry, play_signed, playback_after
from tablewright.referee.reasons import ServiceReason, archived, damaged, game_lost
from tablewright.referee.signed_match import SignedMatch
from tablewright.v1.game_pb2 import Setup


class ReadGame(NamedTuple):
    setup: Setup
    latest: SignedMatch


class GameReader:
    def __init__(self, store: Store, keyring: Callable[[], Keyring], pacer: Pacer) -> None:
        self._store = store
        self._keyring = keyring
        self._pacer = pacer
        self._catching_up: SharedWork[ReadGame] = SharedWork()
        self._replaying: SharedWork[ReadGame] = SharedWork()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._doors: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def find(self, game_id: str) -> StoredGame:
        if is_game_id(game_id):
            if (game := await asyncio.to_thread(self._store.game, game_id)) is not None:
                return game
            if leaves := await asyncio.to_thread(self._store.ledger.leaves_of, game_id):
                raise archived() if Kind.ARCHIVED in leaves else game_lost()
        raise Refusal(ServiceReason.UNKNOWN_GAME, f"There is no game with the id {quote(game_id)}.")

    async def find_in_turn(self, game_id: str) -> StoredGame:
        """For a call. A crowd on one game shares its catching up, and would be answered all at once."""
        door = self._doors.setdefault(game_id, asyncio.Lock())
        is_crowded = door.locked()
        async with door:
            if is_crowded:
                await self._pacer.turn()
            return await self.find(game_id)

    async def has_had(self, game_id: str) -> bool:
        stored = await asyncio.to_thread(self._store.game, game_id)
        return bool(stored or await asyncio.to_thread(self._store.ledger.leaves_of, game_id))

    async def setup_of(self, game_id: str) -> Setup:
        return (await self.first(await self.find(game_id))).setup

    async def running_in_round(self, setup: Setup) -> list[str]:
        return await asyncio.to_thread(self._store.running_among, setup.round[:])

    async def check_not_archived(self, game_id: str) -> None:
        """Call it once an entry is missed, and before that counts as a loss. A game may go at any time."""
        if await asyncio.to_thread(self._store.ledger.is_archived, game_id):
            raise archived()

    async def page(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        """Entries from a position that the log should hold."""
        links = await asyncio.to_thread(self._store.read, game_id, start, min(limit, PAGE))
        if not links or links[0].position != start:
            await self.check_not_archived(game_id)
        if not links:
            raise damaged(start, "is missing")
        return links

    async def pages(self, game_id: str, stop: int) -> AsyncGenerator[list[Link], None]:
        """The entries before position `stop`, unchecked."""
        pace, start = self._pacer.pace(game_id), 0
        while start < stop:
            async with self._turn(game_id):  # Or one game's readers would take every thread.
                links = await self.page(game_id, start)
                await pace.step()
            yield links
            start = links[-1].position + 1

    async def holds(self, game_id: str, position: int, digest: bytes) -> bool:
        links = await asyncio.to_thread(self._store.read, game_id, position, 1)
        if links and links[0].digest() == digest:
            return True
        await self.check_not_archived(game_id)
        return False

    async def first(self, game: StoredGame) -> ReadGame:
        return await self.at(game, 0)

    async def latest(self, game: StoredGame) -> ReadGame:
        return await self.at(game, (await self._last_link(game.game_id)).position)

    async def at(self, game: StoredGame, position: int) -> ReadGame:
        """The log should hold the position. Entries before its snapshot are not looked at."""
        return await self._catching_up.run((game, position), lambda: self._catch_up(game, position))

    async def replayed(self, game: StoredGame, position: int) -> ReadGame:
        """Like `at`, but every entry is checked and played."""
        return await self._replaying.run((game, position), lambda: self._replay(game, position))

    async def following(self, signed: SignedMatch, limit: int) -> list[SignedMatch]:
        """Each of the next positions, up to a limit. The log should hold the first of them."""
        pace = self._pacer.pace(signed.game_id)
        links = await self.page(signed.game_id, signed.position + 1, limit)
        return [each async for _, each in self._play(playback_after(signed), links, pace)]

    def _turn(self, game_id: str) -> asyncio.Lock:
        return self._turns.setdefault(game_id, asyncio.Lock())

    async def _last_link(self, game_id: str) -> Link:
        link = await asyncio.to_thread(self._store.last, game_id)
        if link is None or link.position < 0:
            await self.check_not_archived(game_id)
            raise damaged(0, "is missing")
        return link

    async def _catch_up(self, game: StoredGame, position: int) -> ReadGame:
        """A snapshot holds no events, so the position's own entry is always played."""
        if position <= INTERVAL:
            return await self._replay(game, position)
        setup, start = await self._replay(game, 0)
        start = await skip_ahead(start, position, self._store, self._keyring().public_keys())
        if position - start.position <= INTERVAL:
            return ReadGame(setup, await self._play_through(position, playback_after(start)))
        # Snapshots are missing. One call at a time adds them, and the next starts from those.
        async with self._turn(game.game_id):
            start = await skip_ahead(start, position, self._store, self._keyring().public_keys())
            backfill = Backfill(self._store, game.game_id, self._keyring)
            latest = await self._play_through(position, playback_after(start), backfill)
            await backfill.flush()
        return ReadGame(setup, latest)

    async def _replay(self, game: StoredGame, position: int) -> ReadGame:
        seed = game.seed or parse_entry(await self._last_link(game.game_id)).seed
        playback = Playback(game.game_id, seed, is_own=True)
        latest = await self._play_through(position, playback)
        assert playback.setup is not None, "the first entry has been played"
        return ReadGame(playback.setup, latest)

    async def _play_through(
        self, position: int, playback: Playback, backfill: Backfill | None = None
    ) -> SignedMatch:
        pace = self._pacer.pace(playback.game_id)
        while True:
            links = await self.page(
                playback.game_id, playback.position, position + 1 - playback.position
            )
            async for link, signed in self._play(playback, links, pace):
                if backfill is not None:
                    await backfill.add(link, signed.match)
            if signed.position == position:
                return signed
            playback.milestones.clear()  # They are for checking snapshots, and would pile up here.

    async def _play(
        self, playback: Playback, links: list[Link], pace: Pace
    ) -> AsyncIterator[tuple[Link, SignedMatch]]:
        """A lone entry, as for a live watch, waits for no turn."""
        positions = play_signed(playback, links, self._keyring().public_keys())
        for link in links:
            if len(links) > 1:
                await pace.step()
            yield link, next(positions)
