"""`ApplyBatch` and `ApplyStream`: many independent calls, each with its own result."""

import asyncio
from collections import deque
from collections.abc import Awaitable
from functools import partial
from typing import Final

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.pacing import Pace
from tablewright.referee.reasons import ServiceReason
from tablewright.server.calls import limits
from tablewright.server.calls.batches import Batch
from tablewright.server.calls.edge import Edge, Read
from tablewright.server.calls.methods import CallInfo, Replies, parse
from tablewright.server.calls.service import Service
from tablewright.server.calls.statuses import refused_result
from tablewright.server.observability.telemetry import Telemetry
from tablewright.v1 import referee_pb2 as pb
from tablewright.wire import writers

_BACKLOG: Final = 8
"""A stream with more unanswered calls than this is paced, where they ask for extras."""


class BulkCalls:
    def __init__(self, service: Service, edge: Edge, telemetry: Telemetry) -> None:
        self._service = service
        self._edge = edge
        self._telemetry = telemetry
        self._readers: set[asyncio.Task[None]] = set()

    async def apply_batch(self, batch: pb.ApplyBatchRequest, call: CallInfo) -> bytes:
        if len(batch.requests) > limits.MAX_BATCH:
            raise Refusal(
                Reason.LIMIT_EXCEEDED, f"A batch has at most {limits.MAX_BATCH} requests."
            )
        self._telemetry.batched.inc(len(batch.requests))
        return await Batch(batch, self._service, self._edge.refusal_for).reply(
            partial(self._batch_item, call)
        )

    async def apply_stream(self, call: CallInfo, next_request: Read, replies: Replies) -> None:
        """A request's bytes stay counted until its result is sent, since a caller may stop reading."""
        answers: deque[asyncio.Task[None]] = deque()
        pace, one_large_request = self._service.pacer.pace(), asyncio.Lock()
        held, start = 0, asyncio.get_running_loop().create_task

        async def answer(data: bytes, size: int, ahead: Awaitable[None] | None) -> None:
            if size > limits.LARGE_REQUEST_BYTES:
                async with one_large_request:  # Or one stream could fill the queue for them.
                    result = await self._stream_item(call, data, None)
            else:
                result = await self._stream_item(
                    call, data, pace if len(answers) > _BACKLOG else None
                )
            await send(result, size, ahead)

        async def send(result: bytes, size: int, ahead: Awaitable[None] | None) -> None:
            nonlocal held
            if ahead is not None:
                await ahead
            await replies.write(writers.apply_stream_response(result=result))
            held -= size
            self._edge.release(size)

        async def read() -> None:
            nonlocal held
            while isinstance(data := await next_request(), bytes):
                while answers and answers[0].done():
                    answers.popleft().result()
                ahead = answers[-1] if answers else None
                try:
                    size = self._edge.hold(data)
                except Refusal as refusal:
                    # The refusal must not wait its turn: its traceback holds the uncounted request.
                    answers.append(start(send(self._shed(call, refusal), 0, ahead)))
                else:
                    held += size
                    answers.append(start(answer(data, size, ahead)))
                if len(answers) == limits.STREAM_WINDOW:
                    await asyncio.shield(answers[0])

        await replies.accept()
        reader = start(read())
        self._readers.add(reader)
        try:
            await asyncio.wait([reader])
            if answers:
                await answers[-1]
            if reader.cancelled():
                raise Refusal(
                    ServiceReason.SHUTTING_DOWN, "This server is stopping. Open a new stream."
                )
            reader.result()
        finally:
            self._readers.discard(reader)
            for task in (reader, *answers):
                _drop(task)
            self._edge.release(held)

    def close(self) -> None:
        """End every stream, once it has answered the calls that it has taken in."""
        for reader in self._readers:
            reader.cancel()

    async def _batch_item(self, batch: CallInfo, request: pb.ApplyRequest, pace: Pace) -> bytes:
        await pace.step()
        return await self._item(batch, request, 0, pace)

    async def _stream_item(self, stream: CallInfo, data: bytes, pace: Pace | None) -> bytes:
        try:
            request = parse(pb.ApplyStreamRequest, data).request
            self._edge.admit()
        except Refusal as refusal:
            return self._shed(stream, refusal)
        try:
            if pace is not None and not request.HasField("include"):
                pace = None
            return await self._item(stream, request, len(data), pace)
        finally:
            self._edge.calls -= 1

    def _shed(self, stream: CallInfo, refusal: Refusal) -> bytes:
        return self._refuse(CallInfo(stream.method, stream.scope, stream.trace_id), refusal)

    async def _item(
        self, parent: CallInfo, request: pb.ApplyRequest, size: int, pace: Pace | None
    ) -> bytes:
        """An encoded `ApplyResult`, which for an accepted call is the same as its `ApplyResponse`."""
        call = CallInfo(parent.method, parent.scope, parent.trace_id)
        call.size = size
        try:
            result = await self._service.apply(request, call, pace)
        except Exception as error:
            return self._refuse(call, error)
        except asyncio.CancelledError:
            self._edge.finish(call, "CANCELLED")
            raise
        self._edge.finish(call, "OK")
        return result

    def _refuse(self, call: CallInfo, error: Exception) -> bytes:
        return refused_result(self._edge.fail(call, error))


def _drop(task: asyncio.Task[None]) -> None:
    """A write to a caller that has gone fails, and asyncio would print what nobody has looked at."""
    if not task.cancel() and not task.cancelled():
        task.exception()
