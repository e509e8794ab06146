"""Reading refereed games back from the log: a position, or every position as it happens."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from copy import copy
from typing import Final

from tablewright.games.refusal import Refusal, quote
from tablewright.log.chain import Link, is_game_id
from tablewright.log.store import PAGE, Store, StoredGame
from tablewright.referee.feeds import Feeds
from tablewright.referee.history import History, check_signature, damaged, parse_entry
from tablewright.referee.pacing import Pace, Pacer
from tablewright.referee.reasons import ServiceReason

_CROWD: Final = 8
"""A game with more watchers than this tells them of a move by turns."""


class _ReplayQueue:
    """The calls that are waiting to replay one game. Each goes on from the work of those before."""

    def __init__(self) -> None:
        self.calls = 0
        self.turn = asyncio.Lock()
        self.history: History | None = None


class Archive:
    def __init__(
        self, store: Store, trusted_keys: Callable[[], Mapping[str, bytes]], pacer: Pacer
    ) -> None:
        self._store = store
        self._trusted_keys = trusted_keys
        self._pacer = pacer
        self._queues: dict[str, _ReplayQueue] = {}
        self.feeds = Feeds(store)

    async def find(self, game_id: str) -> StoredGame:
        game = await asyncio.to_thread(self._store.game, game_id) if is_game_id(game_id) else None
        if game is None:
            raise Refusal(
                ServiceReason.UNKNOWN_GAME, f"There is no game with the id {quote(game_id)}."
            )
        return game

    async def last_link(self, game_id: str) -> Link:
        link = await asyncio.to_thread(self._store.last, game_id)
        if link is None:
            raise damaged(0, "is missing")
        return link

    async def page(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        """Entries from a position that the log should hold."""
        links = await asyncio.to_thread(self._store.read, game_id, start, min(limit, PAGE))
        if not links:
            raise damaged(start, "is missing")
        return links

    async def pages(self, game_id: str, stop: int) -> AsyncGenerator[list[Link], None]:
        """The entries before position `stop`, unchecked."""
        pace, start = self._pacer.pace(game_id), 0
        while start < stop:
            async with self._in_queue(game_id):  # Or one game's readers would take every thread.
                links = await self.page(game_id, start)
                await pace.step()
            yield links
            start = links[-1].position + 1

    def ends_game(self, link: Link) -> bool:
        """Going by a signed entry, since the column that marks a finished game is not signed."""
        return bool(check_signature(link, self._trusted_keys()).seed)

    async def first(self, game: StoredGame) -> History:
        async with self._in_queue(game.game_id):
            history = History(await self._seed(game))
            await self._play_up_to(1, history, game.game_id, for_watch=False)
            return history

    async def latest(self, game: StoredGame) -> History:
        last = await self.last_link(game.game_id)
        return await self._replay(game, last.position + 1, for_watch=False)

    async def follow(
        self, game: StoredGame, start: int, head: int
    ) -> AsyncGenerator[History, None]:
        """Each position from `start` to the end of the game. Use each before asking for the next.

        The log is known to reach position `head`, and `start` is at most the next.
        """
        history = await self._replay(game, start, for_watch=True)
        pace = self._pacer.pace(game.game_id)
        with self.feeds.subscribe(game.game_id) as feed:
            feed.reach(head)
            while not history.is_over():
                position = history.next_position
                await self.feeds.wait_for(feed, position)
                if feed.watchers > _CROWD:
                    await pace.step()
                if feed.own_link is not None and feed.own_link.position == position:
                    history.play(feed.own_link, *history.check([feed.own_link], None))
                    yield history
                else:
                    async for _ in self._play(
                        await self.page(game.game_id, position), history, pace
                    ):
                        yield history

    async def _seed(self, game: StoredGame) -> bytes:
        return game.seed or parse_entry(await self.last_link(game.game_id)).seed

    @asynccontextmanager
    async def _in_queue(self, game_id: str) -> AsyncIterator[_ReplayQueue]:
        queue = self._queues.setdefault(game_id, _ReplayQueue())
        queue.calls += 1
        try:
            async with queue.turn:
                yield queue
        except Refusal:
            queue.history = None  # The log may no longer hold what it was played from.
            raise
        finally:
            queue.calls -= 1
            if not queue.calls:
                del self._queues[game_id]

    async def _replay(self, game: StoredGame, stop: int, *, for_watch: bool) -> History:
        """Play the entries before position `stop`.

        What is left for the next in the queue ends with a page, so that it serves one that stops a
        little earlier too. And every call reads some entries itself, which must follow from it.
        """
        shared_stop = max(stop - 1, 0) // PAGE * PAGE
        async with self._in_queue(game.game_id) as queue:
            if queue.history is None or queue.history.next_position > shared_stop:
                queue.history = History(await self._seed(game))
            shared = queue.history
            await self._play_up_to(shared_stop, shared, game.game_id, for_watch)
            history = copy(shared)
            await self._play_up_to(stop, history, game.game_id, for_watch)
            return history

    async def _play_up_to(self, stop: int, history: History, game_id: str, for_watch: bool) -> None:
        pace = self._pacer.pace(game_id)
        while (start := history.next_position) < stop:
            if for_watch:
                self.feeds.check_open()
            async for _ in self._play(await self.page(game_id, start, stop - start), history, pace):
                pass

    async def _play(self, links: list[Link], history: History, pace: Pace) -> AsyncIterator[None]:
        """Yields after each entry. A lone one, as when a watcher keeps up, does not wait its turn."""
        is_paced = len(links) > 1
        if is_paced:
            await pace.step()
        for link, entry in zip(links, history.check(links, self._trusted_keys()), strict=True):
            if is_paced:
                await pace.step()
            history.play(link, entry)
            yield
