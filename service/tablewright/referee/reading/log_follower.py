"""Finding the entries that other processes append to the games that are watched here.

Only the log's own answer moves a game's head. A hint just says which games to ask about, so a false one
costs a query and nothing else. While the store is not listening, all games are polled.
"""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from math import inf
from typing import Final, Protocol

from tablewright.log.errors import LogError
from tablewright.log.listening import Audience
from tablewright.log.store import Store

POLL_SECONDS: Final = 0.1

_ALARM_SECONDS: Final = 60


class Watched(Protocol):
    def is_news(self, position: int) -> bool:
        """Called from the listener's thread."""

    def reach(self, position: int) -> None: ...


class Warn(Protocol):
    def __call__(self, event: str, **fields: object) -> object: ...


class LogFollower(Audience):
    def __init__(self, store: Store, watched: Mapping[str, Watched], warn: Warn) -> None:
        """It starts at once. A game must be in `watched` before its watcher first reads the log."""
        self._store = store
        self._watched = watched
        self._warn = warn
        self._loop = asyncio.get_running_loop()
        self._is_listening = False
        self._has_warned = False
        self._last_alarm = -inf
        self._hinted: set[str] = set()
        self._hinted_lock = threading.Lock()
        self._has_hints = asyncio.Event()
        self._is_sweep_due = asyncio.Event()
        self._is_sweep_due.set()
        self._stop = threading.Event()
        self._tasks = [asyncio.create_task(job) for job in (self._follow_hints(), self._sweep())]
        # Nothing waits for this thread, so a database that hangs cannot hold up a stop.
        threading.Thread(target=self._listen, name="log-listener", daemon=True).start()

    def close(self) -> None:
        self._stop.set()
        for task in self._tasks:
            task.cancel()

    def hint(self, game_id: str, position: int) -> None:
        game = self._watched.get(game_id)
        if game is not None and game.is_news(position):
            with self._hinted_lock:
                if not self._hinted:
                    self._in_loop(self._has_hints.set)
                self._hinted.add(game_id)

    def look_everywhere(self) -> None:
        self._in_loop(self._is_sweep_due.set)

    def listening(self) -> None:
        self._is_listening = True
        self.look_everywhere()  # For what was appended before.
        if self._has_warned:
            self._has_warned = False
            self._in_loop(lambda: self._warn("listening"))

    def not_listening(self, cause: str) -> None:
        if self._is_listening:
            self._is_listening = False
            self.look_everywhere()
        if not self._has_warned:
            self._has_warned = True
            self._in_loop(lambda: self._warn("not listening", cause=cause))

    def queue_filling(self, share: float) -> None:
        if time.monotonic() > self._last_alarm + _ALARM_SECONDS:
            self._last_alarm = time.monotonic()
            self._in_loop(lambda: self._warn("notification queue filling", share=share))

    def _in_loop(self, call: Callable[[], object]) -> None:
        if not self._stop.is_set():
            with suppress(RuntimeError):  # The loop has just closed.
                self._loop.call_soon_threadsafe(call)

    def _listen(self) -> None:
        try:
            self._store.listen(self, self._stop)
        except Exception as error:  # A bug must not leave the watchers waiting for ever.
            self.not_listening(f"The listener has failed with {type(error).__name__}.")

    async def _follow_hints(self) -> None:
        while await self._has_hints.wait():
            self._has_hints.clear()
            with self._hinted_lock:
                game_ids, self._hinted = self._hinted, set()
            if not await self._poll(game_ids):
                self._is_sweep_due.set()

    async def _sweep(self) -> None:
        while await self._is_sweep_due.wait():
            self._is_sweep_due.clear()
            if not await self._poll(self._watched) or not self._is_listening:
                await asyncio.sleep(POLL_SECONDS)
                self._is_sweep_due.set()

    async def _poll(self, game_ids: Collection[str]) -> bool:
        """False if the log is down. Watchers wait that out, and the health check reports it."""
        try:
            heads = await asyncio.to_thread(self._heads, list(game_ids)) if game_ids else {}
        except LogError:
            return False
        for game_id, head in heads.items():
            if (game := self._watched.get(game_id)) is not None:
                game.reach(head)
        return True

    def _heads(self, game_ids: list[str]) -> dict[str, int]:
        """A game may have ended and been archived since the last look. Its watchers read on, to hear so."""
        heads = self._store.heads(game_ids)
        missing = [game_id for game_id in game_ids if game_id not in heads]
        return heads | dict.fromkeys(filter(self._store.ledger.is_archived, missing), sys.maxsize)
