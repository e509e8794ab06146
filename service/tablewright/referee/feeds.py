"""Telling watchers that a game has moved on.

A feed holds one entry at most, and no queue: a watcher that falls behind reads the log at its own pace.
Appends by other processes are found by polling, in one query for all watched games. Unlike a
database's notifications, that cannot miss one, and it takes no lock that all games share.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from tablewright.games.refusal import Refusal
from tablewright.log.chain import Link
from tablewright.log.store import LogError, Store
from tablewright.referee.reasons import ServiceReason

POLL_SECONDS: Final = 0.1


class Feed:
    def __init__(self) -> None:
        self.watchers = 0
        self.head = -1
        self.own_link: Link | None = None
        """The latest entry that this process has appended."""
        self._changed = asyncio.Event()

    def wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    def reach(self, position: int) -> None:
        if position > self.head:
            self.head = position
            self.wake()

    async def changed(self) -> None:
        await self._changed.wait()


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._feeds: dict[str, Feed] = {}
        self._poller: asyncio.Task[None] | None = None
        self._closed = False

    @contextmanager
    def subscribe(self, game_id: str) -> Iterator[Feed]:
        feed = self._feeds.setdefault(game_id, Feed())
        feed.watchers += 1
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            yield feed
        finally:
            feed.watchers -= 1
            if not feed.watchers:
                del self._feeds[game_id]

    def publish(self, link: Link) -> None:
        feed = self._feeds.get(link.game_id)
        if feed is not None:
            feed.own_link = link
            feed.reach(link.position)

    async def wait_for(self, feed: Feed, position: int) -> None:
        while feed.head < position and not self._closed:
            await feed.changed()
        self.check_open()

    def check_open(self) -> None:
        if self._closed:
            raise Refusal(ServiceReason.SHUTTING_DOWN, "This server is stopping. Resume the watch.")

    def close(self) -> None:
        self._closed = True
        for feed in self._feeds.values():
            feed.wake()

    async def _poll(self) -> None:
        while self._feeds and not self._closed:
            with suppress(LogError):  # Watchers wait out an outage. The health check reports it.
                heads = await asyncio.to_thread(self._store.heads, list(self._feeds))
                for game_id, head in heads.items():
                    if game_id in self._feeds:
                        self._feeds[game_id].reach(head)
            await asyncio.sleep(POLL_SECONDS)
