"""The proxy of `proxy.py` in front of the HTTP port: it speaks the Connect protocol, in binary."""

import json
import socket
import threading
from base64 import b64encode
from collections import defaultdict, deque
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

from tests.clients.proxy import Forgery, without_receipt
from tests.clients.relay import Relay
from tests.http_port.connect import envelope

_STREAM = "application/connect+proto"
_END_OF_STREAM = 2
_OWN_HEADERS = {"connection", "content-length", "host", "transfer-encoding"}
_HTTP_STATUSES = {
    "CANCELLED": 499,
    "DEADLINE_EXCEEDED": 504,
    "FAILED_PRECONDITION": 400,
    "INTERNAL": 500,
    "INVALID_ARGUMENT": 400,
    "PERMISSION_DENIED": 403,
    "RESOURCE_EXHAUSTED": 429,
    "UNAVAILABLE": 503,
    "UNIMPLEMENTED": 501,
    "UNKNOWN": 500,
}


class HttpProxy:
    """It has two more faults: a number is a bare HTTP status, and `truncate` ends the body early."""

    def __init__(self, to_url):
        self.faults = defaultdict(deque)
        self.forgeries = defaultdict(deque)
        self.requests = defaultdict(list)
        self.calls_under_way = set()
        self.drops_receipts = False
        self.to_address = to_url.removeprefix("http://")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Call)
        self._server.proxy = self
        self.relay = Relay(self._server.server_port)
        self.address = f"127.0.0.1:{self.relay.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def forward_to(self, server):
        self.to_address = server.url.removeprefix("http://")

    def close(self):
        self.relay.close()
        self._server.shutdown()
        self._server.server_close()


class _Call(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_OPTIONS(self):
        with closing(HTTPConnection(self.server.proxy.to_address)) as upstream:
            reply = self._ask(upstream, None)
            self._start(reply.status, reply.getheaders(), has_body=False)

    def do_POST(self):
        proxy, method = self.server.proxy, self.path.rpartition("/")[2]
        request = self.rfile.read(int(self.headers["content-length"]))
        self._is_stream, self._has_started = self.headers["content-type"] == _STREAM, False
        message = request[5:] if self._is_stream else request
        proxy.requests[method].append(message)
        forgeries = proxy.forgeries[method]
        self._method, self._forgery = method, forgeries.popleft() if forgeries else Forgery()
        message = without_receipt(method, message) if proxy.drops_receipts else message
        message = self._forgery.of_request(method, message)
        request = envelope(message) if self._is_stream else message
        self.headers.replace_header("content-length", str(len(request)))
        fault = proxy.faults[method].popleft() if proxy.faults[method] else None
        proxy.calls_under_way.add(self)
        try:
            with closing(HTTPConnection(proxy.to_address)) as upstream:
                upstream.connect()
                left = threading.Thread(target=self._see_off, args=[upstream.sock], daemon=True)
                left.start()
                self._serve(upstream, request, fault)
            if fault and fault.how == "cut":
                proxy.relay.cut()
            if fault and fault.how in ("cut", "hang"):
                left.join()
            else:
                self._write(b"")
        finally:
            proxy.calls_under_way.remove(self)

    def handle(self):
        with suppress(OSError, HTTPException):  # One end or the other has gone.
            super().handle()

    def log_message(self, *_):
        pass

    def _serve(self, upstream, request, fault):
        if fault is None or fault.after:
            reply = self._ask(upstream, request)
            parts = _envelopes(reply) if self._is_stream else iter([reply.read()])
            parts = map(self._forged, parts) if reply.status == 200 else parts
            if fault and fault.after == "forwarding":
                next(parts)
            else:
                self._start(reply.status, reply.getheaders())
                if fault:
                    parts = islice((p for p in parts if p[0] != _END_OF_STREAM), fault.after)
                for part in filter(None, parts):
                    self._write(part)
        if fault and fault.how not in ("cut", "hang", "truncate"):
            self._refuse(fault)

    def _forged(self, part):
        if not self._is_stream:
            return self._forgery.of_reply(self._method, part)
        return part if part[0] else envelope(self._forgery.of_reply(self._method, part[5:]))

    def _see_off(self, upstream):
        """When the caller leaves, so does the proxy."""
        with suppress(OSError):
            self.connection.recv(1)
        with suppress(OSError):
            upstream.shutdown(socket.SHUT_RDWR)

    def _ask(self, upstream, body):
        upstream.request(self.command, self.path, body, dict(_passed_on(self.headers.items())))
        return upstream.getresponse()

    def _refuse(self, fault):
        if isinstance(fault.how, int):
            status, kind, body = fault.how, "text/html", b"<h1>The proxy failed.</h1>"
        elif self._is_stream:
            end = json.dumps({} if fault.how == "OK" else {"error": _error(fault)}).encode()
            status, kind, body = 200, _STREAM, bytes([_END_OF_STREAM]) + len(end).to_bytes(4) + end
        else:
            status, kind = _HTTP_STATUSES[fault.how], "application/json"
            body = json.dumps(_error(fault)).encode()
        if not self._has_started:
            self._start(status, [("content-type", kind), ("access-control-allow-origin", "*")])
        self._write(body)

    def _start(self, status, headers, has_body=True):
        self._has_started = True
        self.send_response_only(status)
        for name, value in _passed_on(headers):
            self.send_header(name, value)
        # Chromium itself repeats a request that fails on a reused connection, which would hide
        # whether the client does.
        self.send_header("connection", "close")
        self.send_header(*("transfer-encoding", "chunked") if has_body else ("content-length", "0"))
        self.end_headers()

    def _write(self, chunk):
        """An empty chunk ends the body."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))


def _passed_on(headers):
    return [(name, value) for name, value in headers if name.lower() not in _OWN_HEADERS]


def _envelopes(reply):
    while head := reply.read(5):
        yield head + reply.read(int.from_bytes(head[1:]))


def _error(fault):
    details = [
        {"type": each.DESCRIPTOR.full_name, "value": b64encode(each.SerializeToString()).decode()}
        for each in fault.details()
    ]
    code = "canceled" if fault.how == "CANCELLED" else fault.how.lower()
    return {"code": code, "message": fault.message, "details": details}
