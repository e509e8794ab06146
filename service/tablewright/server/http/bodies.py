"""Between an HTTP body and an encoded message: its size, its envelope, its compression and its JSON."""

import struct
import zlib
from contextlib import suppress
from typing import Final

from google.protobuf import descriptor_pool

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.reasons import ServiceReason
from tablewright.server import SERVICE
from tablewright.server.calls import limits
from tablewright.server.calls.edge import Edge
from tablewright.server.calls.methods import CallInfo
from tablewright.server.calls.offloading import Offloader
from tablewright.server.http.exchange import Exchange
from tablewright.server.http.json_forms import MessageForm, form_of
from tablewright.server.http.json_reading import read_json
from tablewright.server.http.json_writing import write_json

_ENVELOPE: Final = struct.Struct(">BI")
"""A stream's message has its flags and its length before it."""
_COMPRESSED: Final = 1
END_OF_STREAM: Final = 2
_GZIP: Final = 16 + zlib.MAX_WBITS


class Bodies:
    """For one method."""

    def __init__(self, name: str, edge: Edge, offloader: Offloader) -> None:
        self._name = name
        self._request_form, self._reply_form = _forms(name)
        self._edge = edge
        self._elsewhere = offloader.large_requests

    async def read(
        self, exchange: Exchange, call: CallInfo, *, is_json: bool, is_stream: bool
    ) -> bytes:
        """The encoded request. Until it is whole it takes no call's place, so slow callers shed nobody."""
        most = self._edge.guests.max_request_bytes if call.is_guest else limits.MAX_MESSAGE_BYTES
        room = most + _ENVELOPE.size * is_stream
        headers = exchange.headers
        is_gzip = _is_gzip(headers.get(b"content-encoding"))
        may_hold_gzip = _is_gzip(headers.get(b"connect-content-encoding"))
        # The parser lets any number of leading zeros through, and `int` does not.
        if int(headers.get(b"content-length", b"").lstrip(b"0") or 0) > room:
            raise limits.too_long(most, is_guest=call.is_guest)
        body, is_more = await exchange.read()
        if is_more:
            body = await self._rest(exchange, call, body, room)
        if is_gzip and len(body) <= room:
            body = _unzipped(body, room)
        if is_stream and len(body) <= room:
            body, room = _opened(body, may_hold_gzip, most), most
        if len(body) > room:
            raise limits.too_long(most, is_guest=call.is_guest)
        if is_json and (call.is_guest or len(body) <= limits.LARGE_JSON_BYTES):
            return read_json(self._request_form, body)
        return await self._read_elsewhere(body) if is_json else body

    async def _rest(self, exchange: Exchange, call: CallInfo, piece: bytes, room: int) -> bytes:
        """The whole body, or enough of it to show that there is no room."""
        whole, held, is_more = bytearray(), 0, True
        try:
            while True:
                # Guests could otherwise use up the room of callers that have the key.
                held += 0 if call.is_guest else self._edge.hold(piece)
                whole += piece
                if not is_more or len(whole) > room:
                    return bytes(whole)
                piece, is_more = await exchange.read()
        finally:
            self._edge.release(held)

    async def _read_elsewhere(self, body: bytes) -> bytes:
        held = self._edge.hold(body)
        try:
            return await self._elsewhere.run(_read_request, self._name, body)
        finally:
            self._edge.release(held)

    async def as_json(self, call: CallInfo, reply: bytes) -> bytes:
        if not limits.is_long(reply):
            return write_json(self._reply_form, reply)
        # The call has been made, so it cannot be shed now.
        with self._edge.holding_reply(call, reply):
            return await self._elsewhere.run_admitted(_write_reply, self._name, reply)


def enveloped(message: bytes, flags: int = 0) -> bytes:
    return _ENVELOPE.pack(flags, len(message)) + message


def _opened(body: bytes, may_hold_gzip: bool, most: int) -> bytes:
    flags, length = _ENVELOPE.unpack_from(body) if len(body) >= _ENVELOPE.size else (0, -1)
    if flags == _COMPRESSED and not may_hold_gzip:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            "The envelope is compressed, so the request needs `Connect-Content-Encoding: gzip`.",
        )
    if flags > _COMPRESSED or length != len(body) - _ENVELOPE.size:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            "A stream's body is one envelope: a zero byte, the request's length in four bytes "
            "(highest first), and the request.",
        )
    message = body[_ENVELOPE.size :]
    return _unzipped(message, most) if flags else message


def _forms(name: str) -> tuple[MessageForm, MessageForm]:
    method = descriptor_pool.Default().FindMethodByName(f"{SERVICE}.{name}")
    return form_of(method.input_type), form_of(method.output_type)


def _read_request(name: str, body: bytes) -> bytes:
    return read_json(_forms(name)[0], body)


def _write_reply(name: str, reply: bytes) -> bytes:
    return write_json(_forms(name)[1], reply)


def _is_gzip(encoding: bytes | None) -> bool:
    if encoding is None:
        return False
    if encoding.lower() not in (b"gzip", b"identity"):
        raise Refusal(
            ServiceReason.UNSUPPORTED_CALL,
            "This server takes only the encodings `identity` and `gzip`.",
        )
    return encoding.lower() == b"gzip"


def _unzipped(data: bytes, most: int) -> bytes:
    """The whole, or enough of it to show that it is too long."""
    stream = zlib.decompressobj(wbits=_GZIP)
    with suppress(zlib.error):
        plain = stream.decompress(data, most + 1)
        if not data or len(plain) > most or (stream.eof and not stream.unused_data):
            return plain
    raise Refusal(
        Reason.MALFORMED_REQUEST,
        "The request is said to be gzip, but is not one whole gzip stream.",
    )
