"""One method, served by the Connect protocol."""

import asyncio
from collections.abc import Awaitable
from typing import Any, Final

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.reasons import ServiceReason
from tablewright.server.calls import limits
from tablewright.server.calls.edge import Edge
from tablewright.server.calls.methods import CallInfo, Streamed, Unary
from tablewright.server.calls.offloading import Offloader
from tablewright.server.http.bodies import Bodies
from tablewright.server.http.exchange import CallerGone, Exchange
from tablewright.server.http.origins import Origins
from tablewright.server.http.streams import Stream

_UNARY_KINDS: Final = (b"application/json", b"application/proto")
_STREAM_KINDS: Final = (b"application/connect+json", b"application/connect+proto")
_TIMEOUT: Final = b"connect-timeout-ms"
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
        call = CallInfo(self._name)
        try:
            await self._serve(exchange, call)
        finally:
            self._edge.guests.release(call)

    async def _serve(self, exchange: Exchange, call: CallInfo) -> None:
        edge, headers = self._edge, exchange.headers
        kind = headers.get(b"content-type", b"")
        if kind not in self._kinds:
            kind = kind.partition(b";")[0].strip().lower()
        is_json, stream = kind == self._kinds[0], None
        sending: Awaitable[None]
        try:
            self._origins.check(exchange)
            if kind not in self._kinds:
                await self._refuse_kind(exchange, call)
                return
            if self._kinds is _STREAM_KINDS:
                stream = Stream(exchange, call, kind, self._bodies, edge)
            edge.identify(call, exchange.named_headers(), takes_guests=True)
            deadline = _deadline(headers[_TIMEOUT]) if _TIMEOUT in headers else None
            data = await self._bodies.read(
                exchange, call, is_json=is_json, is_stream=stream is not None
            )
            # Calls that came together are read together, worked on together, and only then sent.
            # Each stage then stays in the processor's cache, and all go quicker. A large request
            # does not wait, since its bytes are counted only once it is admitted.
            if len(data) <= limits.LARGE_REQUEST_BYTES:
                await asyncio.sleep(0)
            answer = self._answer(call, data, is_json, stream)
            del data
            reply = await (answer if deadline is None else _by(deadline, answer))
            await asyncio.sleep(0)
        except (CallerGone, asyncio.CancelledError):
            # Only the stop cancels a call, and uvicorn would print that as a fault.
            edge.finish(call, "CANCELLED")
            return
        except Exception as error:
            # Its traceback would hold the request for as long as the caller is slow to read.
            refusal = edge.fail(call, error).with_traceback(None)
            sending = exchange.refuse(refusal) if stream is None else stream.end(refusal)
        else:
            edge.finish(call, "OK")
            if stream is None:
                sending = edge.counted(call, reply, exchange.respond(200, kind, reply))
            else:
                sending = stream.end(None)
        await sending

    def _answer(
        self, call: CallInfo, data: bytes, is_json: bool, stream: Stream | None
    ) -> Awaitable[Any]:
        method = self._json_method if is_json else self._method
        if isinstance(method, Unary):
            return self._edge.answer(method, call, data)
        assert stream is not None
        return stream.while_connected(self._edge.stream(method, call, data, stream))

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
        return await bodies.as_json(call, await method.handle(request, call))

    return Unary(method.request_type, handle)


def _deadline(milliseconds: bytes) -> float:
    if not (milliseconds.isdigit() and len(milliseconds) <= _TIMEOUT_DIGITS):
        raise Refusal(Reason.MALFORMED_REQUEST, "`Connect-Timeout-Ms` is up to ten digits.")
    return asyncio.get_running_loop().time() + int(milliseconds) / 1000


async def _by(deadline: float, work: Awaitable[Any]) -> Any:
    try:
        async with asyncio.timeout_at(deadline):
            return await work
    except TimeoutError:
        raise Refusal(
            ServiceReason.DEADLINE_PASSED,
            "The call's time has run out, so the outcome is unknown. Repeat the identical call.",
        ) from None
