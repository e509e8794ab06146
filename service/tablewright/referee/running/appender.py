"""Group commit: the entries that arrive during one write to the log share the next."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from time import monotonic
from typing import Final, NamedTuple

from tablewright.log.store import Store
from tablewright.log.values import PAGE, Append
from tablewright.referee.reading.watchers import Watchers
from tablewright.referee.signed_match import SignedMatch

_LULL_SECONDS: Final = 0.001
_MOST_WAITS: Final = 8
_HELD_UP_SECONDS: Final = 0.5


class _Waiting(NamedTuple):
    append: Append
    signed: SignedMatch
    future: asyncio.Future[bool]


class Appender:
    def __init__(
        self, store: Store, watchers: Watchers, on_logged: Callable[[SignedMatch], None]
    ) -> None:
        self._store = store
        self._watchers = watchers
        self._on_logged = on_logged
        self._thread = ThreadPoolExecutor(1, "log-writer")
        self._waiting: list[_Waiting] = []
        self._writer: asyncio.Task[None] | None = None
        self._is_busy = False
        """Whether the last write was shared. If not, the next entry has no reason to wait."""
        self._write_began = inf
        self._write_failed = -inf

    def append(self, append: Append, signed: SignedMatch) -> asyncio.Future[bool]:
        """Resolves, once that is durable, to whether the entry is in the log. It leaves `signed`."""
        loop = asyncio.get_running_loop()
        future: asyncio.Future[bool] = loop.create_future()
        self._waiting.append(_Waiting(append, signed, future))
        if self._writer is None:
            self._writer = loop.create_task(self._write_all())
        return future

    def is_held_up(self) -> bool:
        """Whether a write is taking long or has just failed, as behind a lock on one row."""
        now = monotonic()
        return (
            now - self._write_began > _HELD_UP_SECONDS
            or now - self._write_failed < _HELD_UP_SECONDS
        )

    async def close(self) -> None:
        if self._writer is not None:
            await self._writer
        self._thread.shutdown()

    async def _write_all(self) -> None:
        try:
            while self._waiting:
                if self._is_busy:
                    await self._gather()
                self._is_busy = len(self._waiting) > 1
                batch, self._waiting = self._waiting[:PAGE], self._waiting[PAGE:]
                # A caller that has given up is told "outcome unknown", so its entry need not wait.
                if batch := [each for each in batch if not each.future.done()]:
                    await self._write(batch)
        finally:
            self._writer = None

    async def _gather(self) -> None:
        """Wait a little while entries keep coming, since a write costs far more than an entry in it."""
        for _ in range(_MOST_WAITS):
            before = len(self._waiting)
            if before >= PAGE:
                return
            await asyncio.sleep(_LULL_SECONDS)
            if len(self._waiting) == before:
                return

    async def _write(self, batch: list[_Waiting]) -> None:
        appends = [each.append for each in batch]
        for append in appends:
            self._watchers.expect(append.link)
        self._write_began = monotonic()
        try:
            results = await asyncio.get_running_loop().run_in_executor(
                self._thread, self._store.append, appends
            )
        except Exception as error:
            self._write_failed = monotonic()
            for append, _, future in batch:
                if not future.done():
                    future.set_exception(error)
                self._watchers.retract(append.link)
            return
        finally:
            self._write_began = inf
        for (_, _, future), is_in_log in zip(batch, results, strict=True):
            if not future.done():
                future.set_result(is_in_log)
        # Watchers hear after the players.
        for (append, signed, _), is_in_log in zip(batch, results, strict=True):
            if is_in_log:
                self._watchers.publish(append.previous_hash, signed)
                self._on_logged(signed)
            else:
                self._watchers.retract(append.link)
