"""One `ApplyBatch` call: where each of its requests is worked on, and how much its reply holds."""

import asyncio
from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import Final, TypeAlias

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.pacing import Pace
from tablewright.server.calls import costly_work
from tablewright.server.calls.limits import (
    LARGE_REQUEST_BYTES,
    MAX_BATCH_REPLY_BYTES,
    MAX_SEALED_UPDATE_BYTES,
    STREAM_WINDOW,
)
from tablewright.server.calls.open_games import SharedState, apply_open
from tablewright.server.calls.service import Service
from tablewright.server.calls.statuses import refused_result
from tablewright.v1 import referee_pb2 as pb
from tablewright.wire import readers, writers

TakeMove: TypeAlias = Callable[[pb.ApplyRequest, Pace], Awaitable[bytes]]


_NO_ROOM: Final = refused_result(
    Refusal(Reason.LIMIT_EXCEEDED, "The batch's reply is full. Send this call in another.")
)


class Batch:
    """A request is taken only while the reply has room, so one that gets no result has not been."""

    def __init__(
        self,
        message: pb.ApplyBatchRequest,
        service: Service,
        refusal_for: Callable[[BaseException], Refusal],
    ) -> None:
        self._requests = message.requests
        written = readers.ApplyBatchRequest(message.SerializeToString())
        self._written, self._shared = written.requests, written.state
        self._service = service
        self._refusal_for = refusal_for
        self._pace = service.pacer.pace()
        self._results = [_NO_ROOM] * len(self._requests)
        self._room = MAX_BATCH_REPLY_BYTES

    async def reply(self, take_move: TakeMove) -> bytes:
        large, refereed = await self._apply_small_open()
        await self._apply_large(large)
        await self._apply_refereed(refereed, take_move)
        return writers.apply_batch_response(results=self._results)

    async def _apply_small_open(self) -> tuple[list[int], list[int]]:
        """Returns the places of the other requests: the large open ones, and the refereed ones."""
        large: list[int] = []
        refereed: list[int] = []
        shared = None if self._shared is None else SharedState(self._shared)
        shared_is_large = len(self._shared or b"") > LARGE_REQUEST_BYTES
        pace, results, room = self._pace, self._results, self._room
        for place, request in enumerate(self._written):
            if perf_counter() >= pace.slice_ends:  # Asked here, it saves a coroutine for each move.
                await pace.step()
            if len(request) > LARGE_REQUEST_BYTES or (
                shared_is_large and not self._has_open(place)
            ):
                (large if self._is_open(place) else refereed).append(place)
                continue
            try:
                draft = apply_open(request, shared)
                if draft is None:
                    refereed.append(place)
                    continue
                update = (
                    draft.update if draft.to_list is None else await self._service.complete(draft)
                )
                result = writers.apply_result("update", update)
            except Exception as error:
                result = self._refused(error)
            results[place] = result
            room -= len(result)
            if room <= 0:
                break
        self._room = room
        return large, refereed

    def _has_open(self, place: int) -> bool:
        return self._requests[place].state.HasField("open")

    def _is_open(self, place: int) -> bool:
        """By its own state, or by the shared one."""
        may_share = self._shared is not None and not self._requests[place].state.sealed
        return may_share or self._has_open(place)

    async def _apply_large(self, places: list[int]) -> None:
        shared, requests = self._shared or b"", [self._written[place] for place in places]
        while places and self._room > 0:
            try:
                results = await self._service.offloader.large_requests.run(
                    costly_work.moves, shared, requests, self._room
                )
            except Exception as error:
                results = [self._refused(error)] * len(places)
            self._keep(places, results)
            places, requests = places[len(results) :], requests[len(results) :]

    async def _apply_refereed(self, places: list[int], take_move: TakeMove) -> None:
        """They go in groups that share a write to the log, and whose longest results would all fit."""
        while places and self._room > 0:
            longest = max(_longest_result(self._requests[each]) for each in places[:STREAM_WINDOW])
            count = max(1, min(STREAM_WINDOW, self._room // longest))
            moves = [take_move(self._requests[place], self._pace) for place in places[:count]]
            self._keep(places, await asyncio.gather(*moves))
            places = places[count:]

    def _keep(self, places: list[int], results: list[bytes]) -> None:
        for place, result in zip(places, results, strict=False):
            self._results[place] = result
            self._room -= len(result)

    def _refused(self, error: Exception) -> bytes:
        return refused_result(self._refusal_for(error))


def _longest_result(request: pb.ApplyRequest) -> int:
    """A plug-in's state may be far longer than a built-in game's, and each view is allowed as much."""
    views = 1 + len(request.include.seats)
    return max(MAX_SEALED_UPDATE_BYTES, len(request.state.sealed) * (1 + views))
