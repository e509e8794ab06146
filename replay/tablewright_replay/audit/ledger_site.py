"""A ledger that a server publishes over HTTP. Nothing that it sends is believed here.

An API key is sent only once the server has asked for one, and only over TLS or to this machine. No
redirect is followed, and no proxy is used.
"""

import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from pathlib import Path
from typing import Final
from urllib.parse import urlsplit

import click

from tablewright.facade.audit import Head, read_head, tiles
from tablewright.facade.commands import FILE, SecretFileError, read_first_api_key
from tablewright_replay.errors import BadInput

MAX_REPLY_BYTES: Final = 2**20
"""Sixteen times the longest bundle."""
REPLY_SECONDS: Final = 30.0
PAUSES_WHILE_BUSY: Final = (0.2, 1.0, 3.0)

_FOLDER: Final = "/ledger"
_BUSY: Final = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


@dataclass(frozen=True)
class Credentials:
    """A file is looked for only when it is needed: its variable may be set for another command."""

    api_key: str | None = field(repr=False)
    api_key_file: str | None
    tls_ca: str | None
    tls_client_cert: str | None
    tls_client_key: str | None

    def key(self) -> str | None:
        if self.api_key and self.api_key_file:
            raise BadInput("Give --api-key or --api-key-file, not both.")
        try:
            key = (
                read_first_api_key(_file(self.api_key_file)) if self.api_key_file else self.api_key
            )
        except SecretFileError as error:
            raise BadInput(str(error)) from None
        if key and not (key.isascii() and key.isprintable()):
            raise BadInput("An API key is one line of printable ASCII.")
        return key

    def tls(self) -> ssl.SSLContext:
        if self.tls_client_key and not self.tls_client_cert:
            raise BadInput("--tls-client-key needs --tls-client-cert.")
        names = self.tls_ca, self.tls_client_cert, self.tls_client_key
        authority, certificate, key = (_file(name) if name else None for name in names)
        try:
            context = ssl.create_default_context(cafile=authority)
            if certificate is not None:
                context.load_cert_chain(certificate, key, password="")
        except OSError as error:
            raise BadInput(f"Cannot use the files of the --tls options: {_cause(error)}.") from None
        return context


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


class LedgerSite:
    def __init__(self, url: str, credentials: Credentials) -> None:
        """`url` is the server's, its ledger's or its checkpoint's."""
        try:
            parts = urlsplit(url)
            host, port = parts.hostname, parts.port
            has_more = parts.query or parts.fragment or "@" in parts.netloc
            if not host or has_more or not (url.isascii() and url.isprintable()) or " " in url:
                raise ValueError
        except ValueError:  # It is not quoted, since it may hold a password.
            raise BadInput(
                "--ledger takes a URL such as https://cards.example.org, with no user or query."
            ) from None
        base = parts.path.rstrip("/").removesuffix(f"/{tiles.CHECKPOINT}").removesuffix(_FOLDER)
        self._folder = base + _FOLDER
        self.name = f"{parts.scheme}://{parts.netloc}{self._folder}"
        self._credentials = credentials
        self._headers: dict[str, str] = {}
        self._is_private = parts.scheme == "https" or _is_loopback(host)
        self._connection = (
            HTTPSConnection(host, port or 443, timeout=REPLY_SECONDS, context=credentials.tls())
            if parts.scheme == "https"
            else HTTPConnection(host, port or 80, timeout=REPLY_SECONDS)
        )

    def close(self) -> None:
        self._connection.close()

    def head(self) -> Head:
        head = read_head(self._get(tiles.CHECKPOINT).decode(errors="replace"))
        if head is None:
            raise BadInput(
                f"{self.name}/{tiles.CHECKPOINT} is not the head of a Tablewright ledger."
            )
        return head

    def leaves(self, size: int) -> Iterator[bytes]:
        for start in range(0, size, tiles.WIDTH):
            tile = tiles.Tile(None, start // tiles.WIDTH, min(size - start, tiles.WIDTH))
            bundle = tiles.read_bundle(self._get(tile.path()))
            if bundle is None or len(bundle) != tile.width:
                raise BadInput(f"{self.name}/{tile.path()} is not a whole bundle of leaves.")
            yield from bundle

    def _get(self, path: str) -> bytes:
        status, body = self._exchange(path)
        if status == HTTPStatus.UNAUTHORIZED and not self._headers and self._take_key():
            status, body = self._exchange(path)
        for pause in PAUSES_WHILE_BUSY:
            if status in _BUSY:
                time.sleep(pause)
                status, body = self._exchange(path)
        if status == HTTPStatus.UNAUTHORIZED:
            raise BadInput(f"{self.name} needs a valid API key: give --api-key-file or --api-key.")
        if status // 100 == 3:
            raise BadInput(f"{self.name}/{path} is a redirect. Give the ledger's own URL.")
        if status != HTTPStatus.OK:
            raise BadInput(f"Cannot read {self.name}/{path}: the HTTP status is {status}.")
        return body

    def _take_key(self) -> bool:
        if not (key := self._credentials.key()):
            return False
        if not self._is_private:
            raise BadInput(
                f"{self.name} needs an API key, which is never sent in clear. Use https."
            )
        self._headers = {"Authorization": f"Bearer {key}"}
        return True

    def _exchange(self, path: str) -> tuple[int, bytes]:
        """A server may close a connection that it has kept open, so one failure on that is forgiven."""
        was_open = self._connection.sock is not None
        try:
            status, body = self._timed_exchange(path)
        except (OSError, HTTPException, UnicodeError) as error:
            self._connection.close()
            if was_open and not isinstance(error, TimeoutError):
                return self._exchange(path)
            raise BadInput(f"Cannot read {self.name}/{path}: {_cause(error)}.") from None
        if len(body) > MAX_REPLY_BYTES:
            raise BadInput(f"{self.name}/{path} is larger than any part of a ledger.")
        return status, body

    def _timed_exchange(self, path: str) -> tuple[int, bytes]:
        """A socket's own time limit is for each read, and a reply may come a byte at a time."""
        self._connection.request("GET", f"{self._folder}/{path}", headers=self._headers)
        open_socket, is_late = self._connection.sock, threading.Event()

        def cut() -> None:
            is_late.set()
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(REPLY_SECONDS, cut)
        timer.start()
        try:
            with self._connection.getresponse() as reply:
                return reply.status, reply.read(MAX_REPLY_BYTES + 1)
        finally:
            timer.cancel()
            if is_late.is_set():
                raise TimeoutError(f"no whole reply came within {REPLY_SECONDS:g} seconds")


def _file(name: str) -> Path:
    try:
        return Path(FILE.convert(name, None, None))
    except click.BadParameter as error:
        raise BadInput(error.message) from None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _cause(error: Exception) -> str:
    if isinstance(error, HTTPException):
        return "the reply is not HTTP/1.1. Give the server's --http-port"
    return str(getattr(error, "strerror", None) or error).rstrip(".")
