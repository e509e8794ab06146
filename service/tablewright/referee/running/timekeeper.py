"""The time in which no server could take a game's moves, which the game gets back.

The rule is that a server which cannot take a game's moves does not let its clocks run. While any game is
due, each server that can take moves leaves a heartbeat in the store, for itself and for its abilities.

- A gap between two beats is a downtime, which the store records for every game.
- If only an ability has had no beat, the games that need it are owed the time since its last. A server
  that has it gives that time back to them all, and only then beats for it again.
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Final

from tablewright.log.heartbeat import ANY_SERVER, DOWNTIMES_KEPT, Downtime
from tablewright.log.store import Store
from tablewright.match.match import Match
from tablewright.referee.running.abilities import last_served_ms
from tablewright.referee.running.log_time import LogTime

BEAT_MS: Final = 400
GAP_MS: Final = 2000
"""A shorter silence is taken for a busy machine."""
GAP_AT_START_MS: Final = 750
"""A server that starts has better reason to think that none was running."""
_RECENT_MS: Final = GAP_MS // 2
"""After a beat this old, there is still time for the next before the silence looks like an outage."""


class Timekeeper:
    def __init__(self, store: Store, abilities: Sequence[int], ticks_ms: Callable[[], int]) -> None:
        """`ticks_ms` is a monotonic clock."""
        self.can_take_moves: Callable[[], bool] = lambda: True
        self.on_outage: Callable[[], None] = lambda: None
        """Called when this server should give an outage back to every game, and then call `repaid`."""
        self.ticks_ms = ticks_ms
        self.time = LogTime(store, ticks_ms)
        self.now_ms = self.time.now_ms
        self._store = store
        self._abilities = abilities
        self._thread = ThreadPoolExecutor(1, "heartbeat")
        self._beating: asyncio.Task[None] | None = None
        self._last_beat_ms = -GAP_MS
        self._has_jumped = False
        self._heartbeat: dict[int, int] = {}
        self._downtimes: list[Downtime] = []
        self._repaid_ms = 0

    async def set_clock(self, *, is_anything_due: bool) -> None:
        loop = asyncio.get_running_loop()
        reading = await loop.run_in_executor(self._thread, self.time.read_store)
        self._has_jumped |= self.time.follow(reading, is_anything_due=is_anything_due)

    async def beat(self, gap_ms: int = GAP_MS) -> None:
        """Those who ask at the same time share one beat."""
        if self._beating is None or self._beating.done():
            self._beating = asyncio.create_task(self._beat(gap_ms))
            self._beating.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.shield(self._beating)

    async def learn_outages(self, past_ms: int = 0) -> None:
        """Before an entry that follows one of that time. There has been no outage since a recent beat.

        A beat that had to wait for the log bears the time before its wait, so it takes a second.
        """
        self._has_jumped |= self.time.reach(past_ms)
        for _ in range(2):
            is_recent = abs(self.now_ms() - self._last_beat_ms) <= _RECENT_MS
            if (self._has_jumped or not is_recent) and self.can_take_moves():
                await self.beat()

    def owed_ms(self, match: Match, now_ms: int) -> int:
        """How much of the time since a game's latest entry does not count."""
        served_ms = max(last_served_ms(match, self._heartbeat), match.time_ms)
        return self._downtime_ms(match.time_ms, now_ms) + self._unserved_ms(served_ms, now_ms)

    def repaid(self) -> None:
        self._repaid_ms = self.now_ms()

    def close(self) -> None:
        self._thread.shutdown()

    def _downtime_ms(self, start_ms: int, end_ms: int) -> int:
        """Two servers may have recorded the same one."""
        total_ms = 0
        for downtime in reversed(self._downtimes):
            if downtime.end_ms <= start_ms:
                break
            its_start_ms = max(downtime.start_ms, start_ms)
            total_ms += max(min(downtime.end_ms, end_ms) - its_start_ms, 0)
            end_ms = min(end_ms, its_start_ms)
        return total_ms

    def _unserved_ms(self, served_ms: int, now_ms: int) -> int:
        """The silence since a beat, if it is long even without the downtimes in it."""
        served_ms = max(served_ms, self._repaid_ms)
        silent_ms = now_ms - served_ms - self._downtime_ms(served_ms, now_ms)
        return silent_ms if silent_ms > GAP_MS else 0

    def _abilities_in_service(self, now_ms: int) -> list[int]:
        """Those whose games are owed nothing but downtimes."""
        beats_ms = {each: self._heartbeat.get(each, 0) for each in self._abilities}
        return [each for each, ms in beats_ms.items() if not self._unserved_ms(ms, now_ms)]

    async def _beat(self, gap_ms: int) -> None:
        await self.set_clock(is_anything_due=True)
        # Nobody has had the time that a jump passes over, however short it is.
        gap_ms, self._has_jumped = 0 if self._has_jumped else gap_ms, False
        await self._write_beat(gap_ms)
        if self.time.reach(self._heartbeat.get(ANY_SERVER, 0)):
            await self._write_beat(GAP_MS)
        now_ms = self._last_beat_ms
        has_ended_downtime = bool(self._downtimes) and self._downtimes[-1].end_ms == now_ms
        if has_ended_downtime or len(self._abilities_in_service(now_ms)) < len(self._abilities):
            self.on_outage()

    async def _write_beat(self, gap_ms: int) -> None:
        now_ms = self.now_ms()
        # What was learned before the time went back must not hide what comes after.
        known = [each for each in self._downtimes if each.end_ms <= now_ms]
        self._repaid_ms = min(self._repaid_ms, now_ms)
        arguments = gap_ms, known[-1].end_ms if known else 0, self._abilities_in_service(now_ms)
        self._heartbeat, learned = await asyncio.get_running_loop().run_in_executor(
            self._thread, self._store.heartbeat.beat, now_ms, *arguments
        )
        self._downtimes = sorted(known + learned, key=lambda each: each.end_ms)[-DOWNTIMES_KEPT:]
        self._last_beat_ms = now_ms
