"""The empty HTTP call: a handler that reads the body, parses nothing, and gives a short fixed reply.

It runs on Tablewright's own listener and event loop, so only the handler differs.
"""

import asyncio
import sys

from tablewright.server.grpc.options import run_server_loop
from tablewright.server.http.listener import HttpListener
from tablewright.server.http.origins import Origins
from tablewright.server.ports import bind

_HEADERS = [(b"content-type", b"application/json"), (b"content-length", b"2")]


async def empty(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
    await send({"type": "http.response.body", "body": b"{}"})


async def serve():
    bound = bind("127.0.0.1", 0, "--http-port", is_shared=False)
    listener = HttpListener(
        empty, Origins([], is_unguarded=False), bound, None, most_connections=10_000
    )
    await listener.start()
    print(f"port {bound.getsockname()[1]}", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await listener.stop(None)


if __name__ == "__main__":
    run_server_loop(serve())
