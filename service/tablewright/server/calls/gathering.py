"""Taking open moves in groups, while the server has more of them than it can keep up with.

grpc.aio hands over one call at a time. So each move finds the processor's caches full of gRPC's code,
and costs three times what it does straight after another move. Waiting for a group is free as long as
the process stays busy, since the calls would have queued anyway.
"""

import asyncio
from collections.abc import Callable
from time import perf_counter, process_time
from typing import Final

GROUP: Final = 16
LONGEST_WAIT_SECONDS: Final = 0.002
SPELL: Final = 128
"""So many moves make one measure of how busy the process is."""
SPELLS_OF_REST: Final = 32
"""If groups have left it idle, there are too few callers, and it is some time before it tries again."""
_BUSY_TO_START: Final = 0.85
_BUSY_TO_GO_ON: Final = 0.7
_LULL_SECONDS: Final = SPELL * 2 * LONGEST_WAIT_SECONDS
"""Waiting alone cannot make a spell this long."""


class Gathering:
    def __init__(
        self,
        wall_seconds: Callable[[], float] = perf_counter,
        busy_seconds: Callable[[], float] = process_time,
    ) -> None:
        self._wall_seconds = wall_seconds
        self._busy_seconds = busy_seconds
        self._spell_began = wall_seconds(), busy_seconds()
        self._moves = 0
        self._spells_to_rest = 0
        self._is_on = False
        self._waiting: list[asyncio.Future[None]] = []
        self._timer: asyncio.TimerHandle | None = None

    def turn(self) -> asyncio.Future[None] | None:
        """Count a move in, and give what it must wait for."""
        self._moves += 1
        if self._moves % SPELL == 0:
            self._end_spell()
        if not self._is_on:
            return None
        loop = asyncio.get_running_loop()
        if not self._waiting:
            self._timer = loop.call_later(LONGEST_WAIT_SECONDS, self._let_go)
        self._waiting.append(future := loop.create_future())
        if len(self._waiting) == GROUP:
            loop.call_soon(self._let_go)
        return future

    def _end_spell(self) -> None:
        wall_before, busy_before = self._spell_began
        wall, busy = self._spell_began = self._wall_seconds(), self._busy_seconds()
        least = _BUSY_TO_GO_ON if self._is_on else _BUSY_TO_START
        was_busy = busy - busy_before >= least * (wall - wall_before)
        was_lull = wall - wall_before > _LULL_SECONDS
        if self._is_on and not was_busy and not was_lull:
            self._spells_to_rest = SPELLS_OF_REST
        elif self._spells_to_rest:
            self._spells_to_rest -= 1
        self._is_on = was_busy and not self._spells_to_rest

    def _let_go(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        waiting, self._waiting = self._waiting, []
        for future in waiting:
            if not future.done():
                future.set_result(None)
