"""How a worker runs gRPC: the settings that make the call itself cheap, whatever it carries."""

import asyncio
import gc
import os
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Final, TypeVar, cast

import grpc

from tablewright.server.calls.limits import GRPC_HANDSHAKE_SECONDS, MAX_MESSAGE_BYTES

Result = TypeVar("Result")

GRPC_OPTIONS: Final = [
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.enable_channelz", 0),
    # Pings find the watchers that have vanished, and callers may ping to find a server that has.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    # It takes no key to open a connection, so one that never speaks does not keep its place.
    ("grpc.server_handshake_timeout_ms", GRPC_HANDSHAKE_SECONDS * 1000),
]

_YOUNG_OBJECTS: Final = 10_000
"""At Python's default of 700, the collector goes through the calls in flight again and again."""


def run_server_loop(main: Coroutine[Any, Any, Result]) -> Result:
    """Call this before any other use of gRPC, since its threads inherit the scheduling policy."""
    _stop_threads_from_preempting_each_other()
    gc.freeze()  # The collector need not go through the modules and the rules' tables again.
    gc.set_threshold(_YOUNG_OBJECTS)
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


def _stop_threads_from_preempting_each_other() -> None:
    """A call passes between three threads several times. This halves the context switches.

    The share of the processor stays the same, and a policy that the operator has chosen is kept.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def add_service(
    server: grpc.aio.Server, name: str, methods: dict[str, "grpc.RpcMethodHandler[Any, Any]"]
) -> None:
    """For every call, grpc.aio goes through all registered methods. Generic ones cost one look-up."""
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(name, methods)])


def generic_only(server: grpc.aio.Server) -> grpc.aio.Server:
    """For generated code, which adds each method of its service in both ways."""
    return cast(grpc.aio.Server, _GenericOnly(server))


class _GenericOnly:
    def __init__(self, server: grpc.aio.Server) -> None:
        self.add_generic_rpc_handlers = server.add_generic_rpc_handlers

    def add_registered_method_handlers(self, *_: object) -> None:
        pass
