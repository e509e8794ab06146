"""The ASGI application: it leads each request to a call, a file, the ledger or the health check."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Final
from urllib.parse import quote as escaped

from tablewright.games.refusal import Refusal, quote
from tablewright.referee.reasons import ServiceReason
from tablewright.server import SERVICE
from tablewright.server.http.calls import HttpCall
from tablewright.server.http.exchange import Exchange, Receive, Scope, Send
from tablewright.server.http.ledger import PREFIX, LedgerFiles
from tablewright.server.http.origins import Origins, preflight
from tablewright.server.http.page import page_files

_READING: Final = ("GET", "HEAD")


class App:
    def __init__(
        self,
        calls: Mapping[str, HttpCall],
        ledger: LedgerFiles,
        origins: Origins,
        is_ready: Callable[[], bool],
    ) -> None:
        self._calls = {f"/{SERVICE}/{name}": call for name, call in calls.items()}
        self._ledger = ledger
        self._origins = origins
        self._is_ready = is_ready
        self._files = page_files()

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        exchange, path, verb = Exchange(scope, receive, send), scope["path"], scope["method"]
        if verb == "POST" and (call := self._calls.get(path)):
            return call.serve(exchange)
        if verb in _READING and path == "/health":
            status, word = (200, b"SERVING\n") if self._is_ready() else (503, b"NOT_SERVING\n")
            return exchange.respond(status, b"text/plain", word, (b"cache-control", b"no-store"))
        if verb in _READING and path.startswith(PREFIX):
            return self._ledger.serve(exchange, path)
        try:
            if verb in _READING and path in self._files:
                self._origins.check_host(exchange)
            else:
                self._origins.check(exchange)
        except Refusal as refusal:
            return exchange.refuse(refusal)
        return self._serve_other(exchange, path, verb)

    async def _serve_other(self, exchange: Exchange, path: str, verb: str) -> None:
        if verb in _READING and path in self._files:
            await self._files[path].send(exchange)
        elif verb in _READING and path.startswith("/#game="):
            # A mail or chat program has escaped the `#` of a link to a table.
            link = f"./#{escaped(path[2:], safe='=&')}".encode()
            await exchange.respond(303, b"text/plain", b"", (b"location", link))
        elif verb == "OPTIONS":
            await exchange.start(204, preflight(exchange))
            await exchange.write(b"", is_last=True)
        elif path in self._calls or path in self._files or path.startswith(PREFIX):
            allowed = "POST" if path in self._calls else ", ".join(_READING)
            refusal = _unsupported(f"This path takes {allowed}, not {verb}.")
            await exchange.refuse(refusal, 405, (b"allow", allowed.encode()))
        elif path == f"/{SERVICE}/ApplyStream":
            await exchange.refuse(_unsupported("ApplyStream needs gRPC. Use Apply or ApplyBatch."))
        else:
            hint = f"A call is a POST to /{SERVICE}/NAME."
            await exchange.refuse(_unsupported(f"Nothing is at {quote(path)}. {hint}"), 404)


def _unsupported(message: str) -> Refusal:
    return Refusal(ServiceReason.UNSUPPORTED_CALL, message)
