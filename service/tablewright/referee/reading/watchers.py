"""Giving a game's watchers each position in turn, for one read and one play among them all.

A watcher has no queue. It takes a position that is still in memory, and otherwise reads the log at its own
pace. So it can miss nothing, holds up nobody, and keeps only a few positions alive however far it lags.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Iterator
from contextlib import contextmanager
from typing import Final
from weakref import WeakValueDictionary

from tablewright.log.store import Store
from tablewright.log.values import StoredGame
from tablewright.record.chain import Link
from tablewright.referee.pacing import Pacer
from tablewright.referee.reading.game_reader import GameReader, ReadGame
from tablewright.referee.reading.log_follower import LogFollower, Warn
from tablewright.referee.reading.shared_work import SharedWork
from tablewright.referee.reasons import shutting_down
from tablewright.referee.signed_match import SignedMatch

WINDOW: Final = 16
"""The positions that a watcher reads at once, and that a feed keeps for those who are just behind."""

_CROWD: Final = 8
"""A game with more watchers than this tells them of a move by turns."""
_LINGER_SECONDS: Final = 30
"""How long a worker goes on listening after its last watcher has left."""


class Feed:
    def __init__(self, game: StoredGame) -> None:
        self.game = game
        self.watchers = 0
        self.head = -1
        """The log is known to reach this position."""
        self.being_written = -1
        """The position that this process last set out to append."""
        self._recent: deque[SignedMatch] = deque(maxlen=WINDOW)
        self._waiting = 0
        self._changed = asyncio.Event()

    def is_news(self, position: int) -> bool:
        return position > self.head and position != self.being_written

    def reach(self, position: int) -> None:
        if position > self.head:
            self.head = position
            self.wake()

    def keep(self, step: SignedMatch) -> None:
        if step.position > self.head - WINDOW:
            self._recent.append(step)

    def wake(self) -> None:
        self._waiting = 0
        self._changed.set()
        self._changed.clear()

    async def changed(self) -> None:
        self._waiting += 1
        if self._waiting >= self.watchers:  # Nobody is behind.
            self._recent.clear()
        await self._changed.wait()


class Watchers:
    def __init__(self, store: Store, reader: GameReader, pacer: Pacer) -> None:
        self.warn: Warn = lambda event, **fields: None
        """Tells the operator of trouble in hearing from other processes."""
        self._store = store
        self._reader = reader
        self._pacer = pacer
        self._feeds: dict[str, Feed] = {}
        self._successors: WeakValueDictionary[bytes, SignedMatch] = WeakValueDictionary()
        """The positions that any feed or watcher holds, by the hash of the entry before."""
        self._reading: SharedWork[list[SignedMatch]] = SharedWork()
        self._starting: set[asyncio.Timeout] = set()
        self._log_follower: LogFollower | None = None
        self._linger: asyncio.TimerHandle | None = None
        self._closed = False

    @contextmanager
    def subscribe(self, game: StoredGame) -> Iterator[Feed]:
        """Do this before reading the game, so that no entry falls between the read and the first hint."""
        self._check_open()
        feed = self._feeds.get(game.game_id)
        if feed is None:
            feed = self._feeds[game.game_id] = Feed(game)
        feed.watchers += 1
        if self._linger is not None:
            self._linger.cancel()
        if self._log_follower is None:
            self._log_follower = LogFollower(self._store, self._feeds, self.warn)
        try:
            yield feed
        finally:
            feed.watchers -= 1
            if not feed.watchers:
                del self._feeds[game.game_id]
            if not self._feeds and not self._closed:
                loop = asyncio.get_running_loop()
                self._linger = loop.call_later(_LINGER_SECONDS, self._stop_looking)

    async def head(self, feed: Feed) -> SignedMatch:
        head = await self._unless_closed(self._reader.latest(feed.game))
        feed.reach(head.position)
        return head

    async def follow(
        self, feed: Feed, start: int, head: SignedMatch
    ) -> AsyncGenerator[SignedMatch, None]:
        """Each position from `start`, which is at most the one after `head`, to the game's end."""
        step, pace = head, self._pacer.pace(feed.game.game_id)
        if start < head.position:
            step = await self._unless_closed(self._reader.at(feed.game, start))
        if start <= head.position:
            yield step
        ahead: list[SignedMatch] = []  # Held so that they stay among the successors.
        while not step.is_over():
            while feed.head <= step.position and not self._closed:
                ahead = []
                await feed.changed()
            self._check_open()
            successor = self._successors.get(step.link_hash)
            if successor is None:
                ahead = await self._read_after(step, feed)
                successor = ahead[0]
            step = successor
            if feed.watchers > _CROWD or feed.head > step.position:
                await pace.step()
            yield step

    def expect(self, link: Link) -> None:
        """This process is about to append an entry. `publish` or `retract` follows, so it needs no hint."""
        if (feed := self._feeds.get(link.game_id)) is not None:
            feed.being_written = link.position

    def publish(self, previous_hash: bytes, signed: SignedMatch) -> None:
        if (feed := self._feeds.get(signed.game_id)) is not None:
            self._successors[previous_hash] = signed
            feed.keep(signed)
            feed.reach(signed.match.position)

    def retract(self, link: Link) -> None:
        """The append has failed. Another entry may have its place, or it may be in the log after all."""
        if (feed := self._feeds.get(link.game_id)) is not None and self._log_follower is not None:
            feed.being_written = -1
            self._log_follower.hint(link.game_id, link.position)

    def close(self) -> None:
        self._closed = True
        self._stop_looking()
        while self._starting:
            self._starting.pop().reschedule(0)
        for feed in self._feeds.values():
            feed.wake()

    async def _read_after(self, step: SignedMatch, feed: Feed) -> list[SignedMatch]:
        async def read() -> list[SignedMatch]:
            ahead = await self._reader.following(step, WINDOW)
            feed.reach(ahead[-1].position)
            for before, after in zip([step, *ahead], ahead, strict=False):
                self._successors[before.link_hash] = after
                feed.keep(after)
            return ahead

        return await self._reading.run(step.link_hash, read)

    async def _unless_closed(self, catching_up: Awaitable[ReadGame]) -> SignedMatch:
        """A game with no snapshots may take seconds, which a server that is stopping does not have."""
        try:
            async with asyncio.timeout(0 if self._closed else None) as limit:
                if not self._closed:
                    self._starting.add(limit)
                try:
                    return (await catching_up).latest
                finally:
                    self._starting.discard(limit)
        except TimeoutError:
            self._check_open()
            raise

    def _check_open(self) -> None:
        if self._closed:
            raise shutting_down()

    def _stop_looking(self) -> None:
        if self._log_follower is not None:
            self._log_follower.close()
            self._log_follower = None
