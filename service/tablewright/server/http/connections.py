"""uvicorn's connection, with the limits that uvicorn leaves to a proxy.

By itself it waits for ever for a request's headers or body, or for a reader, and it holds headers of
any length and any number of pipelined requests.
"""

import asyncio
from http import HTTPStatus
from math import inf
from time import monotonic
from typing import Final

import httptools
import orjson
from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.reasons import overloaded
from tablewright.server.calls import limits
from tablewright.server.http.errors import error_of
from tablewright.server.http.exchange import CUT_OFF
from tablewright.server.http.origins import Origins

_LINGER_SECONDS: Final = 2
"""After a refusal, a caller that is still sending has this long to read it."""
_MOST_REFUSED: Final = 64
"""Past the limit on connections, only so many may linger."""


class Connections(ServerState):
    def __init__(self, config: Config, origins: Origins, most: int) -> None:
        super().__init__()
        self.config = config
        self.origins = origins
        self.most = most
        self.idle: dict[Connection, None] = {}
        """Those with no request being served, longest first."""
        self.unfinished: dict[Connection, None] = {}
        """Those that hold a part of a request, oldest first."""

    def new(self) -> "Connection":
        return Connection(self)

    def each(self) -> list["Connection"]:
        return [each for each in self.connections if isinstance(each, Connection)]

    def drop_overdue(self) -> None:
        now = monotonic()
        for connection in self.each():
            connection.check_time(now)


class Connection(HttpToolsProtocol):
    def __init__(self, connections: Connections) -> None:
        super().__init__(connections.config, connections, {})
        self._all = connections
        self._read_by = monotonic() + limits.PATIENCE_SECONDS
        self._written_by = inf
        self._is_mid_request = False
        self._head_room: int | None = limits.MAX_HTTP_HEAD_BYTES
        """None while a body is coming."""
        self._framing = 0
        """The bytes since the last piece of a body. A chunked one may hold headers of its own."""
        self._is_deaf = False
        """Whether it takes no more requests."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        excess, idle = len(self.connections) - self._all.most, self._all.idle
        if excess > 0 and idle:  # It takes no key to leave a connection idle.
            next(iter(idle)).drop()
        elif excess > _MOST_REFUSED:
            transport.abort()
        elif excess > 0:
            self._cut_off(429, overloaded("Too many connections are open."))
        if not self._is_deaf:
            idle[self] = None

    def connection_lost(self, exc: Exception | None) -> None:
        self._all.unfinished.pop(self, None)
        self._all.idle.pop(self, None)
        self._unset_keepalive_if_required()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._is_deaf:
            return
        self._unset_keepalive_if_required()
        if (room := self._head_room) is None:
            self._framing += len(data)
            self._parse(data)
            if self._framing > limits.MAX_HTTP_HEAD_BYTES:
                self._refuse_long_headers()
        elif len(data) < room:
            self._head_room = room - len(data)
            self._parse(data)
        else:
            self._head_room = 0
            self._parse(data[:room])
            if self._head_room == 0:
                self._refuse_long_headers()
            else:
                self.data_received(data[room:])
        if self._is_mid_request and not self._is_deaf:
            unfinished = self._all.unfinished
            unfinished[self] = None
            if len(unfinished) > limits.MAX_UNFINISHED_REQUESTS:
                next(iter(unfinished))._cut_off(429, limits.too_many_arriving())

    def check_time(self, now: float) -> None:
        if now > self._read_by and self._is_mid_request and not self._is_deaf:
            self._cut_off(408, limits.too_slow())
        elif now > self._read_by or now > self._written_by:
            self.drop()

    def drop(self) -> None:
        if self.cycle is not None:
            self.cycle.disconnected = True
        self._all.idle.pop(self, None)
        self.transport.abort()

    def on_message_begin(self) -> None:
        if self.cycle is not None and not self.cycle.response_complete:
            # A caller that pipelines sends the rest again, once this connection has closed.
            self.cycle.keep_alive, self._is_deaf = False, True
            raise ConnectionError("pipelined")
        super().on_message_begin()
        self._is_mid_request = True
        self._read_by = monotonic() + limits.PATIENCE_SECONDS

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head_room = None
            super().on_headers_complete()
            self.headers = []  # Trailers would join the headers, unseen by any proxy's checks.

    def on_body(self, body: bytes) -> None:
        self._framing = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self._head_room is not None:  # It asks for an upgrade, and is read again.
            return
        super().on_message_complete()
        self._is_mid_request, self._head_room, self._framing = False, limits.MAX_HTTP_HEAD_BYTES, 0
        self._all.unfinished.pop(self, None)
        is_answered = self.cycle.response_complete
        self._read_by = monotonic() + self.timeout_keep_alive if is_answered else inf
        if not is_answered:
            self._all.idle.pop(self, None)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self.transport.is_closing():
            self._all.idle[self] = None
        if not self._is_mid_request:
            self._read_by = monotonic() + self.timeout_keep_alive

    def pause_writing(self) -> None:
        super().pause_writing()
        self._written_by = monotonic() + limits.PATIENCE_SECONDS

    def resume_writing(self) -> None:
        super().resume_writing()
        self._written_by = inf

    def _parse(self, data: bytes) -> None:
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            self._decline_upgrade(data[upgrade.args[0] :])
        except httptools.HttpParserError:
            self._refuse_as_garbled()

    def _decline_upgrade(self, rest: bytes) -> None:
        """Java's client, for one, offers HTTP/2 in a header, and the parser then skips the body."""
        headers = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        if len(headers) == len(self.headers):
            self._refuse_as_garbled()
            return
        head = [b"%s %s HTTP/1.1" % (self.parser.get_method(), self.url), *headers, b"", rest]
        self.parser = httptools.HttpRequestParser(self)
        self._parse(b"\r\n".join(head))

    def _refuse_long_headers(self) -> None:
        most = f"A request's headers have at most {limits.MAX_HTTP_HEAD_BYTES} bytes."
        self._cut_off(431, Refusal(Reason.LIMIT_EXCEEDED, most))

    def _refuse_as_garbled(self) -> None:
        garbled = (
            "This port takes HTTP/1.1, and the request is not that. gRPC has a port of its own."
        )
        self._cut_off(400, Refusal(Reason.MALFORMED_REQUEST, garbled))

    def _cut_off(self, status: int, refusal: Refusal) -> None:
        """It is not closed at once: with data unread, that would discard the refusal."""
        if self._is_deaf:
            return
        self._is_deaf, self._read_by = True, monotonic() + _LINGER_SECONDS
        self._all.unfinished.pop(self, None)
        cycle, is_in_body = self.cycle, self._head_room is None
        is_serving = cycle is not None and not cycle.response_complete
        if is_serving:
            cycle.scope[CUT_OFF] = refusal  # type: ignore[typeddict-unknown-key]
            cycle.disconnected = True
            cycle.message_event.set()
        if not (cycle is not None and (is_serving or is_in_body) and cycle.response_started):
            headers = dict(self.scope["headers"]) if self._is_mid_request else {}
            reader = self._all.origins.reader_of_refusal(headers.get(b"origin"))
            self.transport.write(_response(status, refusal, reader))
        if self.transport.can_write_eof():
            self.transport.write_eof()
        self.flow.resume_reading()


def _response(status: int, refusal: Refusal, reader: bytes | None) -> bytes:
    body = orjson.dumps(error_of(refusal))
    head = f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\ncontent-type: application/json\r\n"
    if reader is not None:
        head += f"access-control-allow-origin: {reader.decode()}\r\nvary: origin\r\n"
    return f"{head}content-length: {len(body)}\r\nconnection: close\r\n\r\n".encode() + body
