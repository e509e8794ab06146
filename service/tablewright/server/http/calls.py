"""One method, served by the Connect protocol."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Final

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.reasons import ServiceReason
from tablewright.server import limits
from tablewright.server.edge import Edge
from tablewright.server.http.bodies import Bodies
from tablewright.server.http.exchange import CallerGone, Exchange
from tablewright.server.http.origins import Origins
from tablewright.server.http.streams import Stream
from tablewright.server.methods import CallInfo, Streamed, Unary
from tablewright.server.offloading import Offloader

_UNARY_KINDS: Final = (b"application/json", b"application/proto")
_STREAM_KINDS: Final = (b"application/connect+json", b"application/connect+proto")
_TIMEOUT_DIGITS: Final = 10


class HttpCall:
    def __init__(
        self,
        name: str,
        method: Unary | Streamed,
        edge: Edge,
        origins: Origins,
        offloader: Offloader,
    ) -> None:
        self._name = name
        self._method = method
        self._edge = edge
        self._origins = origins
        self._bodies = Bodies(name, edge, offloader)
        self._json_method = _in_json(method, self._bodies) if isinstance(method, Unary) else method
        self._kinds = _UNARY_KINDS if isinstance(method, Unary) else _STREAM_KINDS

    async def serve(self, exchange: Exchange) -> None:
        edge, call = self._edge, CallInfo(self._name)
        kind = exchange.headers.get(b"content-type", b"").partition(b";")[0].strip().lower()
        stream = None
        try:
            self._origins.check(exchange)
            if kind not in self._kinds:
                await self._refuse_kind(exchange, call)
                return
            if isinstance(self._method, Streamed):
                stream = Stream(exchange, kind, self._bodies)
            answering = partial(self._answer, exchange, call, kind.endswith(b"json"), stream)
            time_allowed = exchange.headers.get(b"connect-timeout-ms")
            reply = await (
                answering() if time_allowed is None else _within(time_allowed, answering)
            )
        except asyncio.CancelledError:
            edge.finish(call, "CANCELLED")
            raise
        except CallerGone:
            edge.finish(call, "CANCELLED")
            return
        except Exception as error:
            # Its traceback would hold the request for as long as the caller is slow to read.
            refusal = edge.fail(call, error).with_traceback(None)
            sending = exchange.refuse(refusal) if stream is None else stream.end(refusal)
        else:
            edge.finish(call, "OK")
            sending = self._send(exchange, kind, reply) if stream is None else stream.end(None)
        await sending

    async def _answer(
        self, exchange: Exchange, call: CallInfo, is_json: bool, stream: Stream | None
    ) -> bytes:
        edge, method = self._edge, self._json_method if is_json else self._method
        edge.identify(call, _named_headers(exchange), takes_guests=True)
        data = await self._bodies.read(
            exchange, call, is_json=is_json, is_stream=stream is not None
        )
        read = partial(_given, data)
        if isinstance(method, Unary):
            return await edge.answer(method, call, read)
        assert stream is not None
        await stream.while_connected(edge.stream(method, call, read, stream))
        return b""

    async def _send(self, exchange: Exchange, kind: bytes, reply: bytes) -> None:
        # A long reply stays counted until it is sent, since a caller may not read it.
        held = self._edge.hold_anyway(reply) if len(reply) > limits.MAX_SEALED_UPDATE_BYTES else 0
        try:
            await exchange.respond(200, kind, reply)
        finally:
            self._edge.release(held)

    async def _refuse_kind(self, exchange: Exchange, call: CallInfo) -> None:
        kinds = b", ".join(self._kinds)
        refusal = Refusal(
            ServiceReason.UNSUPPORTED_CALL,
            f"The `content-type` of {self._name} is one of: {kinds.decode()}.",
        )
        await exchange.refuse(self._edge.fail(call, refusal), 415, (b"accept-post", kinds))


def _in_json(method: Unary, bodies: Bodies) -> Unary:
    """Writing the JSON is a part of the call, so that the limits and the drain count it."""

    async def handle(request: Any, call: CallInfo) -> bytes:
        return await bodies.as_json(await method.handle(request, call))

    return Unary(method.request_type, handle)


async def _given(data: bytes) -> bytes:
    return data


def _named_headers(exchange: Exchange) -> list[tuple[str, str]]:
    return [
        (name.decode(), value.decode(errors="replace"))
        for name in (b"authorization", b"traceparent")
        if (value := exchange.headers.get(name)) is not None
    ]


async def _within(milliseconds: bytes, work: Callable[[], Awaitable[bytes]]) -> bytes:
    if not (milliseconds.isdigit() and len(milliseconds) <= _TIMEOUT_DIGITS):
        raise Refusal(Reason.MALFORMED_REQUEST, "`Connect-Timeout-Ms` is up to ten digits.")
    try:
        async with asyncio.timeout(int(milliseconds) / 1000):
            return await work()
    except TimeoutError:
        raise Refusal(
            ServiceReason.DEADLINE_PASSED,
            "The call's time has run out, so the outcome is unknown. Repeat the identical call.",
        ) from None
