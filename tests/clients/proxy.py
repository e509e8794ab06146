"""A gRPC proxy on loopback that notes each attempt, and fails those that it is told to."""

import threading
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import islice
from operator import getitem

import grpc
from google.protobuf.json_format import MessageToDict, ParseDict
from google.rpc import error_details_pb2, status_pb2

from tablewright.v1 import referee_pb2 as pb
from tests.clients.relay import Relay


@dataclass(frozen=True)
class Fault:
    how: str | int
    """`cut` the connection, `hang` until the caller gives up, or end with this gRPC status."""
    after: str | int = 0
    """The replies to pass on first. With `forwarding`, the server answers and none is passed on."""
    reason: str = ""
    domain: str = "tablewright"
    message: str = "The proxy failed."

    def details(self):
        if not self.reason:
            return []
        return [
            error_details_pb2.RequestInfo(request_id="a proxy's own"),
            error_details_pb2.ErrorInfo(reason=self.reason, domain=self.domain),
        ]


@dataclass(frozen=True)
class Forgery:
    """Fields to change in one call, each as in `{"update.roster.places.1.cutHash": "AQ=="}`.

    A value may be a function of the true one.
    """

    request: dict = field(default_factory=dict)
    replies: dict = field(default_factory=dict)

    def of_request(self, method, content):
        return _changed(getattr(pb, f"{method}Request"), content, self.request)

    def of_reply(self, method, content):
        return _changed(getattr(pb, f"{method}Response"), content, self.replies)


def _changed(kind, content, changes):
    if not changes:
        return content
    document = changed(MessageToDict(kind.FromString(content)), changes)
    return ParseDict(document, kind()).SerializeToString()


def changed(document, changes):
    for path, value in changes.items():
        *outer, last = [int(key) if key.isdigit() else key for key in path.split(".")]
        parent = reduce(getitem, outer, document)
        parent[last] = value(parent[last]) if callable(value) else value
    return document


def without_receipt(method, request):
    """So that the server is one which does not check it."""
    message = getattr(pb, f"{method}Request").FromString(request)
    if "receipt" in message.DESCRIPTOR.fields_by_name:
        message.ClearField("receipt")
    return message.SerializeToString()


class Proxy(grpc.GenericRpcHandler):
    def __init__(self, channel):
        self.faults = defaultdict(deque)
        self.forgeries = defaultdict(deque)
        self.requests = defaultdict(list)
        self.calls_under_way = set()
        self.drops_receipts = False
        self._channel = channel
        self._threads = ThreadPoolExecutor(16)
        self._server = grpc.server(self._threads, [self], options=[("grpc.so_reuseport", 0)])
        self.relay = Relay(self._server.add_insecure_port("127.0.0.1:0"))
        self.address = f"127.0.0.1:{self.relay.port}"
        self._server.start()

    def service(self, details):
        # On the wire, a unary reply is a stream of one.
        return grpc.unary_stream_rpc_method_handler(
            lambda request, context: self._serve(details.method, request, context)
        )

    def forward_to(self, server):
        self._channel = server.channel

    def close(self):
        self.relay.close()
        self._server.stop(None).wait()
        self._threads.shutdown()

    def _serve(self, path, request, context):
        method = path.rpartition("/")[2]
        self.requests[method].append(request)
        request = without_receipt(method, request) if self.drops_receipts else request
        fault = self.faults[method].popleft() if self.faults[method] else None
        ended = threading.Event()
        self.calls_under_way.add(ended)
        try:
            if not context.add_callback(ended.set):
                return
            forgery = self.forgeries[method].popleft() if self.forgeries[method] else Forgery()
            replies = self._forward(path, forgery.of_request(method, request), context)
            replies = map(partial(forgery.of_reply, method), replies)
            if fault is None:
                yield from replies
                return
            if fault.after == "forwarding":
                next(replies)
            else:
                yield from islice(replies, fault.after)
            self._fail(fault, context, ended)
        finally:
            self.calls_under_way.remove(ended)

    def _forward(self, path, request, context):
        call = self._channel.unary_stream(path)(request)
        if not context.add_callback(call.cancel):
            call.cancel()
        try:
            yield from call
        except grpc.RpcError:
            context.set_trailing_metadata(call.trailing_metadata())
            context.abort(call.code(), call.details())

    def _fail(self, fault, context, ended):
        if fault.how == "cut":
            self.relay.cut()
        if fault.how in ("cut", "hang"):
            ended.wait()
        elif fault.how != "OK":
            code = grpc.StatusCode[fault.how]
            if fault.reason:
                status = status_pb2.Status(code=code.value[0], message=fault.message)
                for detail in fault.details():
                    status.details.add().Pack(detail)
                context.set_trailing_metadata(
                    [("grpc-status-details-bin", status.SerializeToString())]
                )
            context.abort(code, fault.message)
