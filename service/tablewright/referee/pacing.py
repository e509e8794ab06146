"""Sharing the event loop between ordinary calls and long work, such as a replay or a batch.

If each long job merely yielded now and then, a move would wait for a slice of every one of them, at
each of its own steps. So they queue, and all of them together get one slice in a round of the loop.
"""

import asyncio
from math import inf
from time import perf_counter
from typing import Final
from weakref import WeakValueDictionary

_SLICE_SECONDS: Final = 0.0005
_REST_SECONDS: Final = 0.001
_IN_PLAY_SECONDS: Final = 0.1
_MOST_SLICES_WITHOUT_REST: Final = 32


class Pacer:
    def __init__(self) -> None:
        self.last_move = -inf
        """When the latest refereed move came that was not itself paced, by `perf_counter`."""
        self._queue = asyncio.Lock()
        self._queues_by_game: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._slice_ends = 0.0
        self._slices_without_rest = 0

    def is_in_play(self) -> bool:
        """Whether refereed moves are coming, which costly work should leave room for."""
        return perf_counter() < self.last_move + _IN_PLAY_SECONDS

    def pace(self, game_id: str | None = None) -> "Pace":
        """For one job. The jobs of one game share one place in the queue, however many they are."""
        own_queue = asyncio.Lock()
        if game_id is not None:
            own_queue = self._queues_by_game.setdefault(game_id, own_queue)
        return Pace(self, own_queue)

    async def turn(self) -> float:
        """Wait for a share of a slice, and return when that slice ends."""
        async with self._queue:
            if perf_counter() >= self._slice_ends:
                await self._give_way()
                self._slice_ends = perf_counter() + _SLICE_SECONDS
            return self._slice_ends

    async def _give_way(self) -> None:
        """Rest after each slice while tables are in play, and otherwise now and then.

        A call needs other threads too. A loop that never sleeps keeps the core from them, and takes
        the interpreter's lock back before they can get it.
        """
        self._slices_without_rest += 1
        if self.is_in_play() or self._slices_without_rest > _MOST_SLICES_WITHOUT_REST:
            self._slices_without_rest = 0
            await asyncio.sleep(_REST_SECONDS)
        else:
            await asyncio.sleep(0)


class Pace:
    """One job's claim on the loop. Its first slice is free, so a short job never queues."""

    def __init__(self, pacer: Pacer, own_queue: asyncio.Lock) -> None:
        self._pacer = pacer
        self._own_queue = own_queue
        self.slice_ends = perf_counter() + _SLICE_SECONDS

    async def step(self) -> None:
        """Call this before each small piece of the job."""
        if perf_counter() >= self.slice_ends:
            async with self._own_queue:
                self.slice_ends = await self._pacer.turn()
