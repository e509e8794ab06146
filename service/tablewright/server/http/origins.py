"""Which pages may call the server from a browser."""

from collections.abc import Iterable
from typing import Final
from urllib.parse import urlsplit

from tablewright.games.refusal import Refusal, quote
from tablewright.referee.reasons import ServiceReason
from tablewright.server.http.exchange import Exchange, Header
from tablewright.server.ports import is_loopback

_DEFAULT_PORTS: Final = {"http": 80, "https": 443}


def preflight(exchange: Exchange) -> list[Header]:
    """A page that may call may send any header, such as those that its tracing library adds."""
    wanted = exchange.headers.get(b"access-control-request-headers", b"authorization, content-type")
    return [
        (b"access-control-allow-methods", b"POST"),
        (b"access-control-allow-headers", wanted),
        (b"access-control-max-age", b"7200"),
    ]


def origin_of(text: str) -> str | None:
    """An origin as a browser writes it, or None if this is not one.

    >>> origin_of("HTTPS://Cards.example:443/"), origin_of("https://cards.example/play")
    ('https://cards.example', None)
    """
    try:
        url = urlsplit(text.strip())
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        return None
    has_more = url.path not in ("", "/") or url.query or url.fragment or "@" in url.netloc
    if not (url.scheme and host) or has_more or "*" in host or " " in host:
        return None
    origin = f"{url.scheme}://[{host}]" if ":" in host else f"{url.scheme}://{host}"
    return origin if port in (None, _DEFAULT_PORTS.get(url.scheme)) else f"{origin}:{port}"


class Origins:
    def __init__(self, listed: Iterable[str], *, is_unguarded: bool) -> None:
        """An unguarded server is on loopback with no API key. A foreign name that leads to it would
        make a foreign page its own, so it checks `Host` as well.
        """
        self._listed = {origin.encode() for origin in listed}
        self._hosts = {origin.partition(b"://")[2] for origin in self._listed}
        self._is_unguarded = is_unguarded
        self._last_host: bytes | None = None

    def reader_of_refusal(self, origin: bytes | None) -> bytes | None:
        """Who may read why its connection was refused. That is no secret, if its origin is not yet known."""
        if origin is None:
            return b"*" if self._listed else None
        return origin if origin in self._listed else None

    def check(self, exchange: Exchange) -> None:
        """Refuse a foreign page, and let a listed one read the response."""
        self.check_host(exchange)
        origin = exchange.headers.get(b"origin")
        if origin is not None and origin not in self._listed and not _is_own(origin, exchange):
            raise _foreign(f"Pages of {_quoted(origin)} may not call this server.")

    def check_host(self, exchange: Exchange) -> None:
        """Enough for the page's files, which are no secret.

        A browser sends `Origin` for a module. If that were refused, no script could say why.
        """
        host = exchange.headers.get(b"host", b"").lower()
        if self._is_unguarded and host != self._last_host:
            if host not in self._hosts and not _names_loopback(host):
                raise _foreign(f"With no API key, this server does not answer to {_quoted(host)}.")
            self._last_host = host
        origin = exchange.headers.get(b"origin")
        if origin is not None and origin in self._listed:
            exchange.added_headers = (
                (b"access-control-allow-origin", origin),
                (b"access-control-expose-headers", b"date"),
                (b"vary", b"origin"),
            )


def _is_own(origin: bytes, exchange: Exchange) -> bool:
    """A proxy may change `Host`, but over HTTPS and on loopback the browser itself says so.

    No page can set that header. Without it the ports must match, since another port is another site's.
    """
    if exchange.headers.get(b"sec-fetch-site") == b"same-origin":
        return True
    host = exchange.headers.get(b"host", b"").lower()
    # Behind a proxy that ends TLS, the server's own page has `https`.
    return origin in (b"https://" + host, f"{exchange.scope['scheme']}://".encode() + host)


def _names_loopback(host: bytes) -> bool:
    try:
        name = urlsplit(f"//{host.decode()}").hostname or ""
        return name == "localhost" or is_loopback(name)
    except ValueError:
        return False


def _quoted(header: bytes) -> str:
    return quote(header.decode("latin-1"))


def _foreign(cause: str) -> Refusal:
    return Refusal(
        ServiceReason.FOREIGN_ORIGIN,
        f"{cause} Its operator can list an origin with --allow-origin.",
    )
