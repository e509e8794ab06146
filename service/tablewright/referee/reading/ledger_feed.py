"""Telling watchers of each start and each end in the ledger, for one read and one summary among them all.

A watcher has no queue, only its place. What one has read stays in memory for a moment, for those just
behind it, and any other reads the log at its own pace.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Final, TypeVar

from tablewright.checks.filing import valid_keys
from tablewright.checks.playback import read_entry
from tablewright.games.refusal import Refusal
from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.log.errors import LogUnavailable
from tablewright.log.store import Store
from tablewright.log.values import PAGE
from tablewright.record.chain import Link
from tablewright.referee.pacing import Pacer
from tablewright.referee.reading.move_count import MoveCount
from tablewright.referee.reading.places import (
    PlacedLeaf,
    leaf_damaged,
    place_lost,
    position_after,
    read_places,
)
from tablewright.referee.reading.recent import Recent
from tablewright.referee.reading.shared_work import SharedWork
from tablewright.referee.reading.summaries import is_signed, outcome_in, summary_of
from tablewright.referee.reasons import shutting_down
from tablewright.v1.errors_pb2 import REASON_GAME_ARCHIVED, REASON_LOG_LOST_ENTRIES
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.referee_pb2 import GameSummary, WatchGamesResponse

Result = TypeVar("Result")

_KEPT_LEAVES: Final = 8192
_KEPT_SECONDS: Final = 2
_RETRY_SECONDS: Final = 0.25


class LedgerFeed:
    def __init__(self, store: Store, pacer: Pacer) -> None:
        self.watchers = 0
        self._store = store
        self._pacer = pacer
        self._size = 0
        self._changed = asyncio.Event()
        self._closed = False
        self._keys: Mapping[str, bytes] = {}
        self._reading = asyncio.Lock()
        self._paging: SharedWork[dict[int, PlacedLeaf]] = SharedWork()
        self._telling: SharedWork[bytes] = SharedWork()
        self._leaves: dict[int, PlacedLeaf] = {}
        self._replies = Recent()
        self._forgetting: asyncio.TimerHandle | None = None

    def reach(self, size: int) -> None:
        """The ledger's latest head has this size."""
        if size != self._size:
            self._size = size
            self._wake()

    def close(self) -> None:
        self._closed = True
        self._wake()

    async def follow(
        self,
        place: str,
        is_wanted: Callable[[GameLeaf, str], bool],
        accept: Callable[[], Awaitable[None]],
    ) -> AsyncGenerator[tuple[str, bytes | None], None]:
        """Each later place, with its encoded reply if that is wanted, by its leaf and its owner."""
        position = position_after(place)
        self.watchers += 1
        try:
            if place and not await self._has(position - 1, place):
                raise place_lost()
            await accept()
            pace = self._pacer.pace("WatchGames")  # All feeds share one place, as a game does.
            while True:
                while position >= self._size and not self._closed:
                    await self._changed.wait()
                await pace.step()
                self._check_open()
                placed = self._leaves.get(position) or await self._placed(position)
                if placed.follows != place:
                    raise place_lost()
                position, place, leaf = position + 1, placed.place, placed.leaf
                if leaf and leaf.kind in (Kind.START, Kind.END) and is_wanted(leaf, placed.owner):
                    yield place, self._replies.get(place) or await self._reply(place, leaf)
                else:
                    yield place, None
        finally:
            self.watchers -= 1
            if not self.watchers:
                self._size = 0
                self._forget()

    async def _has(self, position: int, place: str) -> bool:
        placed = self._leaves.get(position) or (await self._page(position)).get(position)
        return placed is not None and placed.place == place

    async def _placed(self, position: int) -> PlacedLeaf:
        if (placed := (await self._page(position)).get(position)) is None:
            raise leaf_damaged(position)
        return placed

    async def _page(self, start: int) -> dict[int, PlacedLeaf]:
        async def read() -> dict[int, PlacedLeaf]:
            page = await self._read(read_places, self._store.ledger, start)
            if len(self._leaves) >= _KEPT_LEAVES:
                self._leaves = {}
            self._leaves |= page
            self._forget_soon()
            return page

        return await self._paging.run(start, read)

    async def _reply(self, place: str, leaf: GameLeaf) -> bytes:
        async def write() -> bytes:
            reply = WatchGamesResponse(
                place=place, ended=leaf.kind is Kind.END, game=await self._summary(leaf)
            )
            if not reply.HasField("game"):
                is_archived = await self._read(self._store.ledger.is_archived, leaf.game_id)
                reply.unavailable = REASON_GAME_ARCHIVED if is_archived else REASON_LOG_LOST_ENTRIES
                reply.game.game_id, reply.game.setup.event = leaf.game_id, leaf.event
            self._forget_soon()
            return self._replies.add(place, reply.SerializeToString(deterministic=True))

        return await self._telling.run(place, write)

    async def _summary(self, leaf: GameLeaf) -> GameSummary | None:
        """None unless the game's entries are one signed chain, from its first to the leaf's."""
        is_end, pace = leaf.kind is Kind.END, self._pacer.pace("WatchGames")
        first, count, position, last_hash = Entry(), None, 0, b""
        while links := await self._read(
            self._store.read, leaf.game_id, position, PAGE if is_end else 1
        ):
            for link in links:
                await pace.step()
                entry = read_entry(link)
                if entry is None or (entry.position, entry.previous_hash) != (position, last_hash):
                    return None
                position, last_hash = position + 1, link.hash()
                try:
                    if count is None:
                        first, count = entry, MoveCount(entry)
                    count.note(entry)
                except Refusal:
                    return None
                if last_hash == leaf.entry_hash and await self._bears_out(leaf, first, link, entry):
                    summary = summary_of(leaf.game_id, first, entry)
                    summary.moves.extend(count.seats if is_end else [])
                    return summary
                if not is_end:
                    return None
        return None

    async def _bears_out(self, leaf: GameLeaf, first: Entry, link: Link, last: Entry) -> bool:
        if last.key_id not in self._keys:
            # Not the keyring: a finished game's key may have been removed from that.
            self._keys = await self._read(valid_keys, self._store)
        is_as_told = leaf.kind is Kind.START or outcome_in(last) is not None
        return is_as_told and first.setup.event == leaf.event and is_signed(link, last, self._keys)

    async def _read(self, query: Callable[..., Result], *arguments: object) -> Result:
        """One at a time, so as to take one thread. It waits out an outage, which health reports."""
        async with self._reading:
            while True:
                self._check_open()
                with suppress(LogUnavailable):
                    return await asyncio.to_thread(query, *arguments)
                await asyncio.sleep(_RETRY_SECONDS)

    def _forget_soon(self) -> None:
        """A game may be archived or mended, and all replicas should then tell the same."""
        if self._forgetting is None:
            self._forgetting = asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._forget)

    def _forget(self) -> None:
        if self._forgetting is not None:
            self._forgetting.cancel()
        self._leaves, self._replies, self._forgetting = {}, Recent(), None

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    def _check_open(self) -> None:
        if self._closed:
            raise shutting_down()
