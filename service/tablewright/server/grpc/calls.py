"""The gRPC adapter.

Every method is given to gRPC as one that takes a stream of requests, which is the same on the wire.
Otherwise gRPC would wait for a request, and hold it, before its key and the limits are checked.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack
from typing import Any, TypeAlias, TypeVar

import grpc

from tablewright.games.refusal import Refusal
from tablewright.server.calls.bulk_calls import BulkCalls
from tablewright.server.calls.edge import Edge
from tablewright.server.calls.limits import is_long
from tablewright.server.calls.methods import CallInfo, Streamed, Unary
from tablewright.server.calls.statuses import sentence_of, status_of, trailers_of
from tablewright.server.grpc.arrivals import Arrivals

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
Handler: TypeAlias = "grpc.RpcMethodHandler[bytes, bytes]"
Reply = TypeVar("Reply")


def grpc_handlers(
    edge: Edge,
    methods: Mapping[str, Unary | Streamed],
    bulk_calls: BulkCalls,
    *,
    takes_guests: bool,
) -> dict[str, Handler]:
    guests = _GuestCalls(edge)

    def unary(name: str, method: Unary) -> Handler:
        def answer(call: CallInfo, context: Context) -> Awaitable[bytes]:
            if call.is_guest:
                return guests.answer(method, call, context)
            return edge.answer(method, call, context.read)

        async def serve(_: Any, context: Context) -> bytes:
            reply = await _run(edge, CallInfo(name), context, answer, takes_guests)
            # Calls that came together are worked on together, and only then sent: both go quicker.
            await asyncio.sleep(0)
            return reply

        return grpc.stream_unary_rpc_method_handler(serve)

    def streamed(name: str, method: Streamed) -> Handler:
        def answer(call: CallInfo, context: Context) -> Awaitable[None]:
            if call.is_guest:
                return guests.stream(method, call, context)
            return edge.stream(method, call, context.read, _Replies(context))

        return stream(name, answer)

    async def apply_stream(call: CallInfo, context: Context) -> None:
        with edge.open_stream():
            await bulk_calls.apply_stream(call, context.read, _Replies(context))

    def stream(name: str, answer: Callable[[CallInfo, Context], Awaitable[None]]) -> Handler:
        async def serve(_: Any, context: Context) -> None:
            await _run(edge, CallInfo(name), context, answer, takes_guests)

        return grpc.stream_stream_rpc_method_handler(serve)

    return {"ApplyStream": stream("ApplyStream", apply_stream)} | {
        name: unary(name, method) if isinstance(method, Unary) else streamed(name, method)
        for name, method in methods.items()
    }


class _GuestCalls:
    """A guest's call takes a place only once its request is whole, and keeps it until all is sent."""

    def __init__(self, edge: Edge) -> None:
        self._edge = edge
        self._arrivals = Arrivals(edge.guests.max_request_bytes)

    async def answer(self, method: Unary, call: CallInfo, context: Context) -> bytes:
        held = self._held_to_the_end(call)
        reply = await self._edge.answer(method, call, await self._arrivals.whole(context.read))
        if is_long(reply):
            held.enter_context(self._edge.holding_reply(call, reply))
        return reply

    async def stream(self, method: Streamed, call: CallInfo, context: Context) -> None:
        self._held_to_the_end(call)
        replies = _CountedReplies(context, self._edge, call)
        await self._edge.stream(method, call, await self._arrivals.whole(context.read), replies)

    def _held_to_the_end(self, call: CallInfo) -> ExitStack:
        """After a handler has returned, its task goes on until gRPC has sent the reply and status.

        The context's own `add_done_callback` waits for the same, but keeps each call in a cycle.
        """
        held, task = ExitStack(), asyncio.current_task()
        assert task is not None
        held.callback(self._edge.guests.release, call)
        task.add_done_callback(lambda _: held.close())
        return held


class _Replies:
    __slots__ = ("_context",)

    def __init__(self, context: Context) -> None:
        self._context = context

    async def accept(self) -> None:
        await self._context.send_initial_metadata(())

    def write(self, reply: bytes) -> Awaitable[None]:
        return self._context.write(reply)


class _CountedReplies(_Replies):
    __slots__ = ("_call", "_edge")

    def __init__(self, context: Context, edge: Edge, call: CallInfo) -> None:
        super().__init__(context)
        self._edge = edge
        self._call = call

    def write(self, reply: bytes) -> Awaitable[None]:
        return self._edge.counted(self._call, reply, super().write(reply))


async def _run(
    edge: Edge,
    call: CallInfo,
    context: Context,
    answer: Callable[[CallInfo, Context], Awaitable[Reply]],
    takes_guests: bool,
) -> Reply:
    try:
        edge.identify(call, context.invocation_metadata() or (), takes_guests=takes_guests)
        reply = await answer(call, context)
    except (asyncio.CancelledError, grpc.aio.BaseError):
        # gRPC raises errors of its own from a write to a caller that has gone.
        edge.finish(call, "CANCELLED")
        raise asyncio.CancelledError from None
    except Exception as error:
        status = _status(edge.fail(call, error))
    else:
        edge.finish(call, "OK")
        return reply
    # gRPC keeps the abort's exception in a cycle, so nothing that it leads to may hold the request.
    return await context.abort(*status)


def _status(refusal: Refusal) -> tuple[grpc.StatusCode, str, tuple[tuple[str, bytes]]]:
    return status_of(refusal.reason), sentence_of(refusal), trailers_of(refusal)
