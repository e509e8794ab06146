"""The HTTP port: uvicorn's connections on the worker's own event loop, from the start to the drain."""

import asyncio
import socket
import ssl
from collections.abc import Awaitable, Callable
from email.utils import formatdate
from typing import Final

from uvicorn import Config

from tablewright.server.calls import limits
from tablewright.server.http.connections import Connections
from tablewright.server.http.exchange import Receive, Scope, Send
from tablewright.server.http.origins import Origins
from tablewright.server.settings import Tls

_TICK_SECONDS: Final = 0.5
_POLL_SECONDS: Final = 0.05
_BACKLOG: Final = 2048
# As gRPC's pings do, these find a watcher that has vanished within 80 seconds.
_KEEPALIVE: Final = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 2}


class HttpListener:
    """It starts and stops as a gRPC server does."""

    def __init__(
        self,
        app: Callable[[Scope, Receive, Send], Awaitable[None]],
        origins: Origins,
        bound: socket.socket,
        tls: Tls | None,
        most_connections: int,
    ) -> None:
        config = Config(
            app,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=limits.HTTP_IDLE_SECONDS,
        )
        config.load()
        self._connections = Connections(config, origins, most_connections)
        self._socket = bound
        self._tls = None if tls is None else _context(tls)

    async def start(self) -> None:
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEPALIVE.items():
            if hasattr(socket, name):
                self._socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        self._tick()
        self._server = await asyncio.get_running_loop().create_server(
            self._connections.new,
            sock=self._socket,
            backlog=_BACKLOG,
            ssl=self._tls,
            ssl_handshake_timeout=None if self._tls is None else limits.PATIENCE_SECONDS,
        )

    async def stop(self, grace: float | None) -> None:
        """Take no new calls, and wait so many seconds for those under way. With None, cut them off."""
        connections, loop = self._connections, asyncio.get_running_loop()
        self._server.close()
        deadline = loop.time() + (grace or 0)
        for connection in connections.each():
            connection.shutdown()
        while (connections.connections or connections.tasks) and loop.time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        for connection in connections.each():
            connection.drop()
        for task in connections.tasks:
            task.cancel()
        await asyncio.gather(*connections.tasks, return_exceptions=True)
        self._next_tick.cancel()

    def _tick(self) -> None:
        self._next_tick = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)
        self._connections.default_headers = [(b"date", formatdate(usegmt=True).encode())]
        self._connections.drop_overdue()


def _context(tls: Tls) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tls.certificate_file, tls.private_key_file)
    context.set_alpn_protocols(["http/1.1"])
    if tls.client_ca is not None:
        context.load_verify_locations(cadata=tls.client_ca.decode("ascii", errors="ignore"))
        context.verify_mode = ssl.CERT_REQUIRED
    return context
