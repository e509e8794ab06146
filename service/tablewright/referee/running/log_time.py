"""The time that all servers of a log go by: the store's clock, without its steps.

A server counts time by its own monotonic clock, and corrects that by the store's a few times a second.
A large difference means that the store's clock has been set. Following it would move every deadline, so
a server goes forward only once the step has lasted, and back only while no game is due.
"""

import sys
import time
from collections.abc import Callable
from typing import Final, NamedTuple

from tablewright.log.store import Store

STEP_MS: Final = 250
"""A smaller difference is drift."""
LASTING_MS: Final = 60_000
_ROUNDING_MS: Final = 1


def monotonic_ms() -> int:
    if sys.platform == "linux":  # This one goes on while the machine sleeps.
        return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 1_000_000
    return time.monotonic_ns() // 1_000_000


class Reading(NamedTuple):
    """How far the store's clock is ahead of the ticks. It was read at some moment of a call."""

    least_ms: int
    most_ms: int


class LogTime:
    def __init__(self, store: Store, ticks_ms: Callable[[], int]) -> None:
        self.on_step: Callable[[int], object] = lambda ahead_ms: None
        """Told how far the store's clock is now ahead of this time, whenever that has changed."""
        self._store = store
        self._ticks_ms = ticks_ms
        self._offset_ms = self.read_store().most_ms - _ROUNDING_MS
        self._step_ms = 0
        self._stepped_at_ms = 0

    def now_ms(self) -> int:
        return self._ticks_ms() + self._offset_ms

    def read_store(self) -> Reading:
        """It blocks, and changes nothing."""
        before_ms = self._ticks_ms()
        stores_ms = self._store.heartbeat.now_ms()
        after_ms = self._ticks_ms()
        return Reading(stores_ms - after_ms - _ROUNDING_MS, stores_ms - before_ms + _ROUNDING_MS)

    def follow(self, reading: Reading, *, is_anything_due: bool) -> bool:
        """Return whether the time has jumped forward. A slow call is no reason to change it."""
        step_ms = min(max(self._offset_ms, reading.least_ms), reading.most_ms) - self._offset_ms
        if abs(step_ms - self._step_ms) > STEP_MS:
            self._stepped_at_ms = self._ticks_ms()
            self.on_step(step_ms)
        self._step_ms = step_ms
        has_lasted = self._ticks_ms() - self._stepped_at_ms >= LASTING_MS
        if (step_ms > STEP_MS and not has_lasted) or (step_ms < -STEP_MS and is_anything_due):
            return False
        self._offset_ms, self._step_ms = self._offset_ms + step_ms, 0
        return step_ms > STEP_MS

    def reach(self, past_ms: int) -> bool:
        """Jump to a time that another server has had, if that is clearly ahead."""
        behind_ms = past_ms - self.now_ms()
        if behind_ms > STEP_MS:
            self._offset_ms += behind_ms
        return behind_ms > STEP_MS
