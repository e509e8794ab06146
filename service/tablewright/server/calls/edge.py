"""What is done once for every call, on either port: the API key, admission, parsing and the log line."""

import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from math import inf
from time import perf_counter
from typing import Any, Final, TypeAlias

from tablewright.games.refusal import Reason, Refusal
from tablewright.log.errors import LogError, LogUnreadable
from tablewright.referee.reasons import ServiceReason, overloaded
from tablewright.server.calls.guests import GUESTS_METHODS, Guests
from tablewright.server.calls.limits import MAX_BYTES_IN_FLIGHT, is_long
from tablewright.server.calls.methods import CallInfo, Replies, Streamed, Unary, parse
from tablewright.server.observability.faults import trace_of
from tablewright.server.observability.telemetry import Telemetry

Read: TypeAlias = Callable[[], Awaitable[object]]
"""Gives the next encoded request, or anything but bytes if there is none."""
Source: TypeAlias = bytes | Read | None
"""An encoded request, or what reads it once its call is admitted. None if the caller sent none."""

# As W3C Trace Context has it: only a later version may go on past the flags.
_TRACEPARENT: Final = re.compile(
    """(?: (?P<first_version>00) | (?!00|ff)[0-9a-f]{2} )
    - (?!0{32}) (?P<trace_id>[0-9a-f]{32})
    - (?!0{16}) [0-9a-f]{16}
    - [0-9a-f]{2}
    (?(first_version)|(?:-.*)?)""",
    re.VERBOSE,
)
_SHEDDING_SECONDS: Final = 0.5


class Edge:
    """A transport calls `identify`, then `answer` or `stream`, and last `finish` or `fail`."""

    def __init__(
        self,
        telemetry: Telemetry,
        guests: Guests,
        api_keys: Mapping[str, str],
        max_calls: int,
        max_streams: int,
    ) -> None:
        self._telemetry = telemetry
        self.guests = guests
        # Hashes are compared, so the time taken tells nothing about a key.
        self._owners = {sha256(key.encode()).digest(): name for key, name in api_keys.items()}
        self._max_calls = max_calls
        self._max_streams = max_streams
        self.calls = 0
        self._bytes = 0
        self._streams = 0
        self._last_shed = -inf
        telemetry.calls.set_function(lambda: self.calls)
        telemetry.streams.set_function(lambda: self._streams)

    def identify(self, call: CallInfo, headers: Iterable[Any], *, takes_guests: bool) -> None:
        """`headers` are pairs of a lower-case name and a value."""
        for name, value in headers:
            if name == "authorization" and self._owners:
                scheme, _, key = str(value).partition(" ")
                if scheme.lower() == "bearer":
                    call.scope = sha256(key.strip().encode(errors="replace")).digest()
            elif name == "traceparent" and (match := _TRACEPARENT.fullmatch(str(value).strip())):
                call.trace_id = match["trace_id"]
        if not self._owners or call.scope in self._owners:
            call.owner = self._owners.get(call.scope, "")
        elif takes_guests and not call.scope and call.method in GUESTS_METHODS:
            call.is_guest = True
        else:
            raise Refusal(
                ServiceReason.BAD_API_KEY,
                "Send a valid API key in the header `authorization: Bearer KEY`.",
            )

    async def answer(self, method: Unary, call: CallInfo, source: Source) -> bytes:
        self.admit()
        try:
            data = await source() if callable(source) else source
            call.size = self.hold(data)
            request = parse(method.request_type, data)
            if call.is_guest:
                await self.guests.admit(request, call)
            return await method.handle(request, call)
        finally:
            self.calls -= 1
            self.release(call.size)

    async def stream(
        self, method: Streamed, call: CallInfo, source: Source, replies: Replies
    ) -> None:
        with self.open_stream():
            data = await source() if callable(source) else source
            request = parse(method.request_type, data)
            del data  # A watch may last for hours.
            if call.is_guest:
                await self.guests.admit(request, call)
            await method.handle(request, call, replies)

    @contextmanager
    def open_stream(self) -> Iterator[None]:
        if self._streams >= self._max_streams:
            raise overloaded("Too many streams are open.")
        self._streams += 1
        try:
            yield
        finally:
            self._streams -= 1

    def admit(self) -> None:
        """Count a call in. Its caller counts it out of `calls`."""
        if self.calls >= self._max_calls:
            raise self._shed()
        self.calls += 1

    def hold(self, data: object) -> int:
        """Count a request's bytes in, and return how many to release."""
        size = len(data) if isinstance(data, bytes) else 0
        if self._bytes + size > MAX_BYTES_IN_FLIGHT:
            raise self._shed()
        self._bytes += size
        return size

    @contextmanager
    def holding_reply(self, call: CallInfo, reply: bytes) -> Iterator[None]:
        """It is too late to shed this call, so later ones are shed in its place."""
        self._count_unread(call, len(reply))
        try:
            yield
        finally:
            self._count_unread(call, -len(reply))

    def counted(self, call: CallInfo, reply: bytes, sending: Awaitable[None]) -> Awaitable[None]:
        """A long reply stays counted until it is sent, since a caller may not read it."""
        return self._counted(call, reply, sending) if is_long(reply) else sending

    async def _counted(self, call: CallInfo, reply: bytes, sending: Awaitable[None]) -> None:
        with self.holding_reply(call, reply):
            await sending

    def _count_unread(self, call: CallInfo, size: int) -> None:
        call.unread_bytes += size
        if call.is_guest:
            self.guests.unread_bytes += size
        else:
            self._bytes += size

    def release(self, size: int) -> None:
        self._bytes -= size

    def is_shedding(self) -> bool:
        """Whether a move that came now might be turned away for want of room."""
        return perf_counter() < self._last_shed + _SHEDDING_SECONDS

    def finish(self, call: CallInfo, reason: str) -> None:
        if call.plugin_fault is not None:
            self._log_fault(call.plugin_fault)
            reason = call.plugin_fault.code
        seconds = perf_counter() - call.started
        self._telemetry.call_ended(call.method, reason, seconds, call.game_id, call.trace_id)

    def fail(self, call: CallInfo, error: Exception) -> Refusal:
        """Finish a call, and give what its caller is told."""
        refusal = self.refusal_for(error)
        self.finish(call, call.logged_as or refusal.code)
        return refusal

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

    def report_ledger_fault(self, error: Exception) -> None:
        if isinstance(error, LogError):
            self._telemetry.log.error("ledger stuck", cause=str(error))
        else:
            self._log_fault(error)

    def _shed(self) -> Refusal:
        self._last_shed = perf_counter()
        return overloaded("The server is overloaded.")

    def _log_fault(self, error: BaseException) -> None:
        trace = trace_of(error)
        self._telemetry.log.error("fault", exception=trace.kind, at=trace.places)
