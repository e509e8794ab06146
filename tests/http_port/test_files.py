"""The web table's files, and nothing else on the disk."""

import pytest

from tests.http_port.connect import Caller
from tests.programs import ROOT

FOLDER = ROOT / "clients/web/tablewright_web"
TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


def test_each_file_is_served_whole_with_its_type_and_the_policy(server):
    files = {
        f"/{file.relative_to(FOLDER)}": file for file in FOLDER.rglob("*") if file.suffix in TYPES
    }
    files |= {"/": FOLDER / "index.html", "/?from=a-chat": FOLDER / "index.html"}
    for path, file in files.items():
        reply = Caller(server).send("GET", path)
        assert (reply.status, reply.body) == (200, file.read_bytes())
        assert reply.headers.get_content_type() == TYPES[file.suffix]
        assert reply.headers["content-security-policy"] == POLICY
        assert reply.headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("path", ["/", "/health", "/missing.js"])
def test_head_gives_the_headers_of_get_and_no_body(server, path):
    caller = Caller(server)
    got = caller.send("GET", path)
    asked = f"HEAD {path} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n"
    with caller.begin(asked.encode()) as wire, wire.makefile("rb") as answer:
        head, _, body = answer.read().decode().partition("\r\n\r\n")
    assert head.startswith(f"HTTP/1.1 {got.status} ")
    assert f"content-length: {len(got.body)}" in head.split("\r\n")
    assert body == ""


@pytest.mark.parametrize(
    "path",
    [
        "/__init__.py",
        "/../tablewright_web/index.html",
        "/../../../docs/images/ratios.svg",
        "/%2e%2e/%2e%2e/%2e%2e/docs/images/ratios.svg",
        "/..%2f..%2f..%2fdocs%2fimages%2fratios.svg",
        "/..\\..\\..\\docs\\images\\ratios.svg",
        f"/{ROOT}/docs/images/ratios.svg",
        "/index.html%00.js",
        "/%ff",
        "/<script>",
    ],
)
def test_no_other_path_gives_a_file(server, path):
    reply = Caller(server).send("GET", path)
    assert reply.status == 404
    assert reply.headers.get_content_type() != "text/html"
