"""The time by the store's clock, and the times in which no server could take a move.

While any game waits for a server, each one leaves a heartbeat in the store. A gap between two beats is
an outage, which a game gives back with an entry before it takes any other.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final

from tablewright.log.store import DOWNTIMES_KEPT, Downtime, Store

BEAT_MS: Final = 400
GAP_MS: Final = 2000
"""A shorter silence is taken for a busy machine."""
GAP_AT_START_MS: Final = 750
"""A server that starts has better reason to think that none was running."""

_RECENT_MS: Final = GAP_MS // 2
"""After a beat this old, there is still time for the next before the silence looks like an outage."""
_ROUNDING_MS: Final = 1


def monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class Timekeeper:
    def __init__(self, store: Store, ticks_ms: Callable[[], int] = monotonic_ms) -> None:
        """`ticks_ms` only measures how much time has passed since the store was last asked."""
        self.on_outage: Callable[[], None] = lambda: None
        """Called in the one server whose beat has ended an outage."""
        self.ticks_ms = ticks_ms
        self._store = store
        self._thread = ThreadPoolExecutor(1, "heartbeat")
        self._offset_ms = 0
        self._last_beat_ms = -GAP_MS
        self._beating: asyncio.Task[None] | None = None
        self._downtimes: list[Downtime] = []
        self._set_clock()

    def now_ms(self) -> int:
        return self.ticks_ms() + self._offset_ms

    async def set_clock(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._set_clock)

    async def beat(self, gap_ms: int = GAP_MS) -> None:
        """Those who ask at the same time share one beat."""
        if self._beating is None or self._beating.done():
            self._beating = asyncio.create_task(self._beat(gap_ms))
            self._beating.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.shield(self._beating)

    async def learn_outages(self) -> None:
        """There has been none since a recent beat of our own.

        A beat that had to wait for the log bears the time before its wait, so it takes a second.
        """
        for _ in range(2):
            if abs(self.now_ms() - self._last_beat_ms) > _RECENT_MS:
                await self.beat()

    def downtime_ms(self, start_ms: int, end_ms: int) -> int:
        """How much of a span was an outage. Two servers may have recorded the same one."""
        total_ms = 0
        for downtime in reversed(self._downtimes):
            if downtime.end_ms <= start_ms:
                break
            its_start_ms = max(downtime.start_ms, start_ms)
            total_ms += max(min(downtime.end_ms, end_ms) - its_start_ms, 0)
            end_ms = min(end_ms, its_start_ms)
        return total_ms

    def close(self) -> None:
        self._thread.shutdown()

    def _set_clock(self) -> None:
        """The store read its clock at some moment of the call. A slow call is no reason to change ours."""
        before_ms, stores_ms, after_ms = self.ticks_ms(), self._store.now_ms(), self.ticks_ms()
        least_ms = stores_ms - after_ms - _ROUNDING_MS
        most_ms = stores_ms - before_ms + _ROUNDING_MS
        self._offset_ms = min(max(self._offset_ms, least_ms), most_ms)

    async def _beat(self, gap_ms: int) -> None:
        await self.set_clock()
        now_ms = self.now_ms()
        # A downtime from before the store's clock was put back must not hide the later ones.
        known = [each for each in self._downtimes if each.end_ms <= now_ms]
        learned = await asyncio.get_running_loop().run_in_executor(
            self._thread, self._store.beat, now_ms, gap_ms, known[-1].end_ms if known else 0
        )
        self._downtimes = sorted(known + learned, key=lambda each: each.end_ms)[-DOWNTIMES_KEPT:]
        self._last_beat_ms = now_ms
        if any(each.end_ms == now_ms for each in learned):
            self.on_outage()
