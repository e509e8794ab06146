"""What is done once for every call: the API key, admission, parsing, the log line and the status."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping
from hashlib import sha256
from time import perf_counter
from typing import Any, Final, TypeAlias, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message

from tablewright.games.refusal import Reason, Refusal
from tablewright.log.store import LogError, LogUnreadable
from tablewright.referee.reasons import ServiceReason
from tablewright.server.faults import trace_of
from tablewright.server.limits import MAX_BYTES_IN_FLIGHT
from tablewright.server.statuses import sentence_of, status_of, trailers_of
from tablewright.server.telemetry import Telemetry

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
Request = TypeVar("Request", bound=Message)
Reply = TypeVar("Reply")

# As W3C Trace Context has it: only a later version may go on past the flags.
_TRACEPARENT: Final = re.compile(
    """(?: (?P<first_version>00) | (?!00|ff)[0-9a-f]{2} )
    - (?!0{32}) (?P<trace_id>[0-9a-f]{32})
    - (?!0{16}) [0-9a-f]{16}
    - [0-9a-f]{2}
    (?(first_version)|(?:-.*)?)""",
    re.VERBOSE,
)


class CallInfo:
    """What is known about one call, for its handler and its log line."""

    __slots__ = (
        "game_id",
        "logged_as",
        "method",
        "owner",
        "plugin_fault",
        "scope",
        "size",
        "started",
        "trace_id",
    )

    def __init__(self, method: str, scope: bytes = b"", trace_id: str | None = None) -> None:
        self.method = method
        self.scope = scope
        """The hash of the caller's API key. Empty on a server without API keys."""
        self.owner = ""
        """The name of the caller's API key, if it has one."""
        self.trace_id = trace_id
        self.game_id: str | None = None
        self.size = 0
        """The length of its request."""
        self.logged_as: str | None = None
        """What the operator is told of a refusal, if not its reason."""
        self.plugin_fault: Refusal | None = None
        """Why a part of its reply is left out. The operator is told of this in place of "OK"."""
        self.started = perf_counter()


def parse(request_type: type[Request], data: object) -> Request:
    """Left to gRPC, a request that does not parse would be reported as INTERNAL."""
    try:
        if isinstance(data, bytes):
            return request_type.FromString(data)
    except DecodeError:
        pass
    raise Refusal(
        Reason.MALFORMED_REQUEST,
        f"The request is no {request_type.__name__}: it is garbled or cut off.",
    )


def _overloaded() -> Refusal:
    return Refusal(ServiceReason.OVERLOADED, "The server is overloaded. Try again shortly.")


class Edge:
    """Every method is given to gRPC as one that takes a stream of requests, which is the same on the wire.

    Otherwise gRPC would wait for a request, and hold it, before its key and the limits are checked.
    """

    def __init__(
        self, telemetry: Telemetry, api_keys: Mapping[str, str], max_calls: int, max_streams: int
    ) -> None:
        self._telemetry = telemetry
        # Hashes are compared, so the time taken tells nothing about a key.
        self._owners = {sha256(key.encode()).digest(): name for key, name in api_keys.items()}
        self._max_calls = max_calls
        self._max_streams = max_streams
        self.calls = 0
        self._bytes = 0
        self._streams = 0
        telemetry.calls.set_function(lambda: self.calls)
        telemetry.streams.set_function(lambda: self._streams)

    def unary(
        self,
        method: str,
        request_type: type[Request],
        handle: Callable[[Request, CallInfo], Awaitable[bytes]],
    ) -> "grpc.RpcMethodHandler[bytes, bytes]":
        async def answer(call: CallInfo, context: Context) -> bytes:
            self._read_headers(call, context)
            self.admit()
            try:
                data = await context.read()
                call.size = self.hold(data)
                return await handle(parse(request_type, data), call)
            finally:
                self.calls -= 1
                self.release(call.size)

        async def serve(_: Any, context: Context) -> bytes:
            reply = await self._run(CallInfo(method), context, answer)
            # Calls that came together are worked on together, and only then sent: both go quicker.
            await asyncio.sleep(0)
            return reply

        return grpc.stream_unary_rpc_method_handler(serve)

    def stream(
        self, method: str, handle: Callable[[CallInfo, Context], Awaitable[None]]
    ) -> "grpc.RpcMethodHandler[bytes, bytes]":
        """`handle` reads its requests from the context, and writes its replies to it."""

        async def answer(call: CallInfo, context: Context) -> None:
            self._read_headers(call, context)
            if self._streams >= self._max_streams:
                raise Refusal(
                    ServiceReason.OVERLOADED, "Too many streams are open. Try again shortly."
                )
            self._streams += 1
            try:
                await handle(call, context)
            finally:
                self._streams -= 1

        async def serve(_: Any, context: Context) -> None:
            await self._run(CallInfo(method), context, answer)

        return grpc.stream_stream_rpc_method_handler(serve)

    def admit(self) -> None:
        """Count a call in. Its caller counts it out of `calls`."""
        if self.calls >= self._max_calls:
            raise _overloaded()
        self.calls += 1

    def hold(self, data: object) -> int:
        """Count a request's bytes in, and return how many to release."""
        size = len(data) if isinstance(data, bytes) else 0
        if self._bytes + size > MAX_BYTES_IN_FLIGHT:
            raise _overloaded()
        self._bytes += size
        return size

    def release(self, size: int) -> None:
        self._bytes -= size

    def finish(self, call: CallInfo, reason: str) -> None:
        if call.plugin_fault is not None:
            self._log_fault(call.plugin_fault)
            reason = call.plugin_fault.code
        seconds = perf_counter() - call.started
        self._telemetry.call_ended(call.method, reason, seconds, call.game_id, call.trace_id)

    def refusal_for(self, error: BaseException) -> Refusal:
        if isinstance(error, Refusal):
            if error.reason is Reason.PLUGIN_FAULT:
                self._log_fault(error)
            return error
        if isinstance(error, LogError):
            self._telemetry.log.error("log failed", cause=str(error))
            if isinstance(error, LogUnreadable):
                return Refusal(
                    ServiceReason.LOG_LOST_ENTRIES, "The log is damaged. Tell the operator."
                )
            return Refusal(
                ServiceReason.LOG_UNAVAILABLE,
                "The log is down, so the outcome is unknown. Repeat the identical call.",
            )
        self._log_fault(error)
        return Refusal(ServiceReason.INTERNAL_ERROR, "The server has a fault. Please report it.")

    def report_stuck(self, game_id: str | None, error: Exception) -> None:
        """For a bot's move or a time-out that has failed, of which no caller hears."""
        self._telemetry.game_stuck(game_id, self.refusal_for(error).code)

    def _log_fault(self, error: BaseException) -> None:
        trace = trace_of(error)
        self._telemetry.log.error("fault", exception=trace.kind, at=trace.places)

    def _read_headers(self, call: CallInfo, context: Context) -> None:
        for name, value in context.invocation_metadata() or ():
            if name == "authorization" and self._owners:
                scheme, _, key = str(value).partition(" ")
                if scheme.lower() == "bearer":
                    call.scope = sha256(key.strip().encode(errors="replace")).digest()
            elif name == "traceparent" and (match := _TRACEPARENT.fullmatch(str(value).strip())):
                call.trace_id = match["trace_id"]
        if self._owners and call.scope not in self._owners:
            raise Refusal(
                ServiceReason.BAD_API_KEY,
                "Send a valid API key in the header `authorization: Bearer KEY`.",
            )
        call.owner = self._owners.get(call.scope, "")

    async def _run(
        self,
        call: CallInfo,
        context: Context,
        answer: Callable[[CallInfo, Context], Awaitable[Reply]],
    ) -> Reply:
        try:
            reply = await answer(call, context)
        except (asyncio.CancelledError, grpc.aio.BaseError):
            # gRPC raises errors of its own from a write to a caller that has gone.
            self.finish(call, "CANCELLED")
            raise asyncio.CancelledError from None
        except Exception as error:
            status = self._finish_refused(call, self.refusal_for(error))
        else:
            self.finish(call, "OK")
            return reply
        # gRPC keeps the abort's exception in a cycle, so nothing that it leads to may hold the request.
        return await context.abort(*status)

    def _finish_refused(
        self, call: CallInfo, refusal: Refusal
    ) -> tuple[grpc.StatusCode, str, tuple[tuple[str, bytes]]]:
        self.finish(call, call.logged_as or refusal.code)
        return status_of(refusal.reason), sentence_of(refusal), trailers_of(refusal)
