"""A Connect client, written from the protocol's specification. It checks the form of every reply."""

import json
import socket
import struct
from base64 import b64decode
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from google.protobuf import json_format
from google.rpc.error_details_pb2 import ErrorInfo

from tablewright.v1 import referee_pb2 as pb

SERVICE = pb.DESCRIPTOR.services_by_name["RefereeService"]
CODECS = ["json", "proto"]
PATIENCE = 60
END_OF_STREAM = 2

STATUSES = {
    "invalid_argument": 400,
    "failed_precondition": 400,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "already_exists": 409,
    "aborted": 409,
    "resource_exhausted": 429,
    "internal": 500,
    "data_loss": 500,
    "unimplemented": 501,
    "unavailable": 503,
    "deadline_exceeded": 504,
}


def path_of(name):
    return f"/{SERVICE.full_name}/{name}"


def method_of(request):
    return SERVICE.methods_by_name[request.DESCRIPTOR.name.removesuffix("Request")]


def reply_type(method):
    return getattr(pb, method.output_type.name)


def content_type(method, codec):
    return f"application/connect+{codec}" if method.server_streaming else f"application/{codec}"


def encode(message, codec):
    if codec == "proto":
        return message.SerializeToString()
    return json_format.MessageToJson(message, indent=None).encode()


def decode(kind, data, codec):
    if codec == "proto":
        return kind.FromString(data)
    message = json_format.Parse(data, kind())
    assert json.loads(data) == json_format.MessageToDict(message), "it is not the canonical JSON"
    return message


def envelope(data, flags=0):
    return struct.pack(">BI", flags, len(data)) + data


def body_of(request, codec):
    data = encode(request, codec)
    return envelope(data) if method_of(request).server_streaming else data


class Refused(Exception):
    """Its text is "code REASON"."""

    def __init__(self, error):
        [detail] = error["details"]
        assert detail["type"] == "google.rpc.ErrorInfo"
        assert not detail["value"].endswith("="), "the specification asks for no padding"
        info = ErrorInfo.FromString(b64decode(detail["value"] + "=="))
        assert (info.reason, info.domain) == (error["reason"], "tablewright")
        assert detail["debug"] == json_format.MessageToDict(info)
        assert error["code"] in STATUSES
        assert error["message"].endswith(".")
        self.code, self.reason, self.message = error["code"], error["reason"], error["message"]
        super().__init__(f"{self.code} {self.reason}")


def refused(call, *arguments, **options):
    """The code and reason of a call that must be refused, as "code REASON"."""
    with pytest.raises(Refused) as caught:  # noqa: PT012
        reply = call(*arguments, **options)
        if isinstance(reply, Stream):
            list(reply)
    return str(caught.value)


def replies_in(read, kind, codec):
    """The messages of a stream, whose bytes `read` gives. A refusal at its end is raised."""
    while True:
        flags, length = struct.unpack(">BI", read(5))
        data = read(length)
        if flags == END_OF_STREAM:
            break
        assert flags == 0
        yield decode(kind, data, codec)
    assert read(1) == b""
    if "error" in (end := json.loads(data)):
        raise Refused(end["error"])


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @classmethod
    def of(cls, response):
        return cls(response.status, response.headers, response.read())

    def refusal(self):
        """A stream's refusal has the status 200, and is its only message."""
        if self.status == 200:
            assert self.headers["content-type"].startswith("application/connect+"), self.body
            assert self.body[:5] == struct.pack(">BI", END_OF_STREAM, len(self.body) - 5)
            return Refused(json.loads(self.body[5:])["error"])
        assert self.headers["content-type"] == "application/json", self.body
        return Refused(json.loads(self.body))

    def summary(self):
        """Such as "400 failed_precondition NOT_YOUR_TURN"."""
        return f"{self.status} {self.refusal()}"


class Stream:
    def __init__(self, connection, response, kind, codec):
        self._connection, self._response = connection, response
        self._replies = replies_in(response.read, kind, codec)

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._replies)

    def close(self):
        self._response.close()
        self._connection.close()


class Caller:
    """It has the methods of the gRPC stub, so `Table(Caller(server))` is a game over HTTP."""

    def __init__(self, server, codec="json", key=None, tls=None, headers=None):
        url = urlsplit(server.url)
        self.address, self.host = (url.hostname, url.port), url.netloc
        self.codec, self._tls, self.stub = codec, tls, self
        self._headers = ({"authorization": f"Bearer {key}"} if key else {}) | (headers or {})
        for method in SERVICE.methods:
            setattr(self, method.name, self.call)

    def connect(self):
        kind = partial(HTTPSConnection, context=self._tls) if self._tls else HTTPConnection
        return kind(*self.address, timeout=PATIENCE)

    def send(self, verb, path, body=None, headers=None):
        with closing(self.connect()) as connection:
            connection.request(verb, path, body, self._headers | (headers or {}))
            return Reply.of(connection.getresponse())

    def post(self, name, body, headers=None):
        """Send these bytes as they are."""
        kind = {"content-type": content_type(SERVICE.methods_by_name[name], self.codec)}
        return self.send("POST", path_of(name), body, kind | (headers or {}))

    def call(self, request, headers=None, timeout=None):
        """A stream is returned once its headers have come. `timeout` is the gRPC stub's, and unused."""
        method, connection = method_of(request), self.connect()
        kind = content_type(method, self.codec)
        headers = self._headers | {"content-type": kind} | (headers or {})
        connection.request("POST", path_of(method.name), body_of(request, self.codec), headers)
        response = connection.getresponse()
        if method.server_streaming and response.status == 200:
            assert response.headers["content-type"] == kind
            return Stream(connection, response, reply_type(method), self.codec)
        with closing(connection):
            reply = Reply.of(response)
        if reply.status != 200:
            refusal = reply.refusal()
            assert reply.status == STATUSES[refusal.code]
            raise refusal
        assert reply.headers["content-type"] == kind
        return decode(reply_type(method), reply.body, self.codec)

    def head(self, name, headers):
        """The bytes of a call before its body."""
        kind = content_type(SERVICE.methods_by_name[name], self.codec)
        headers = {"host": self.host, "content-type": kind} | self._headers | headers
        lines = [f"{name}: {value}" for name, value in headers.items()]
        return "\r\n".join([f"POST {path_of(name)} HTTP/1.1", *lines, "", ""]).encode()

    def written(self, request, headers=None):
        """The bytes of a whole call."""
        body = body_of(request, self.codec)
        length = {"content-length": len(body)}
        return self.head(method_of(request).name, length | (headers or {})) + body

    def begin(self, data, window=None):
        """A bare socket that has sent these bytes. A small `window` soon fills if it is not read."""
        wire = socket.socket()
        if window:
            wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
            # The server's own buffer is sized by this, and would take megabytes on loopback.
            wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1024)
        wire.settimeout(PATIENCE)
        wire.connect(self.address)
        wire.sendall(data)
        return wire


def reply_on(wire):
    """The reply that comes on a bare socket, which is then closed."""
    with wire, HTTPResponse(wire) as response:
        response.begin()
        return Reply.of(response)
