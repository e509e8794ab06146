"""The files of the web table. They are read once, so no request's path reaches the disk."""

from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final, NamedTuple

from tablewright.server.http.exchange import Exchange, Header

_KINDS: Final = {
    "html": b"text/html; charset=utf-8",
    "js": b"text/javascript; charset=utf-8",
    "css": b"text/css; charset=utf-8",
    "svg": b"image/svg+xml",
}
_HEADERS: Final[tuple[Header, ...]] = (
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        b"require-trusted-types-for 'script'",
    ),
    (b"x-content-type-options", b"nosniff"),
    # With `no-referrer`, a browser may send the page's own calls with `Origin: null`.
    (b"referrer-policy", b"same-origin"),
    # A browser asks each time, so that it never mixes the files of two releases.
    (b"cache-control", b"no-cache"),
)


class PageFile(NamedTuple):
    kind: bytes
    content: bytes
    tag: bytes

    async def send(self, exchange: Exchange) -> None:
        headers = (*_HEADERS, (b"etag", self.tag))
        if self.tag in exchange.headers.get(b"if-none-match", b""):
            await exchange.start(304, headers)
            await exchange.write(b"", is_last=True)
        else:
            await exchange.respond(200, self.kind, self.content, *headers)


def page_files() -> dict[str, PageFile]:
    """By path."""
    found = dict(_files_in(files("tablewright_web"), "/"))
    return {path.removesuffix("index.html"): file for path, file in found.items()} | found


def _files_in(folder: Traversable, path: str) -> Iterator[tuple[str, PageFile]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _files_in(entry, f"{path}{entry.name}/")
        elif kind := _KINDS.get(entry.name.rpartition(".")[2]):
            content = entry.read_bytes()
            tag = f'"{sha256(content).hexdigest()[:32]}"'.encode()
            yield path + entry.name, PageFile(kind, content, tag)
