"""One HTTP request and its response, over ASGI."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Final, TypeAlias

import orjson

from tablewright.games.refusal import Refusal
from tablewright.server.http.errors import error_of, http_status_of

Scope: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[dict[str, Any]]]
Send: TypeAlias = Callable[[dict[str, Any]], Awaitable[None]]
Header: TypeAlias = tuple[bytes, bytes]

CUT_OFF: Final = "tablewright.cut_off"
"""In a scope: the refusal with which its connection has been closed."""

_PIECE_BYTES: Final = 64 * 2**10


class CallerGone(Exception):
    pass


class Exchange:
    __slots__ = ("_receive", "_send", "added_headers", "headers", "scope")

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope = scope
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.added_headers: tuple[Header, ...] = ()
        """For whatever response is given."""
        self._receive = receive
        self._send = send

    def named_headers(self) -> list[tuple[str, str]]:
        """Those that the edge reads."""
        named = []
        for name in (b"authorization", b"traceparent"):
            if name in self.headers:
                named.append((name.decode(), self.headers[name].decode(errors="replace")))
        return named

    async def read(self) -> tuple[bytes, bool]:
        """The next piece of the body, and whether there is more. After the last it waits to fail."""
        message = await self._receive()
        if message["type"] != "http.request":
            raise self.scope.get(CUT_OFF) or CallerGone
        return message["body"], message["more_body"]

    def start(self, status: int, headers: Iterable[Header]) -> Awaitable[None]:
        all_headers = [*headers, *self.added_headers]
        return self._send({"type": "http.response.start", "status": status, "headers": all_headers})

    def write(self, body: bytes, *, is_last: bool) -> Awaitable[None]:
        if len(body) > _PIECE_BYTES:
            return self._write_in_pieces(body, is_last)
        return self._send({"type": "http.response.body", "body": body, "more_body": not is_last})

    async def _write_in_pieces(self, body: bytes, is_last: bool) -> None:
        """So this waits for a slow reader, and does not leave the body in a buffer."""
        for start in range(0, len(body), _PIECE_BYTES):
            await self.write(body[start : start + _PIECE_BYTES], is_last=False)
        await self.write(b"", is_last=is_last)

    async def respond(self, status: int, kind: bytes, body: bytes, *headers: Header) -> None:
        length = b"%d" % len(body)
        await self.start(status, [(b"content-type", kind), (b"content-length", length), *headers])
        await self.write(body, is_last=True)

    async def refuse(self, refusal: Refusal, status: int = 0, *headers: Header) -> None:
        """`status` is for what HTTP has a status of its own for, such as a wrong path."""
        status = status or http_status_of(refusal)
        if status == 401:
            headers += ((b"www-authenticate", b"Bearer"),)
        await self.respond(status, b"application/json", orjson.dumps(error_of(refusal)), *headers)
