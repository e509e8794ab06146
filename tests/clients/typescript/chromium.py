"""Chromium on a site of its own. Run as a program, it is the conformance driver of a browser."""

import json
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.browsers import chromium

SITE = "http://site.localhost"
# Unlike localhost, a name on plain HTTP is no secure context, so the page lacks some of `crypto`.
PLAIN_SITE = "http://site.test"
UNLISTED_SITE = "http://unlisted.test"


class _EmptyPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><title>A site</title>")

    def log_message(self, *_):
        pass


@contextmanager
def launched():
    """A browser that finds these sites."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _EmptyPage) as site:
        threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        try:
            port = site.server_port
            rules = [f"MAP {names} 127.0.0.1:{port}" for names in ("*.test", "site.localhost")]
            with chromium(*rules) as browser:
                yield browser
        finally:
            site.shutdown()


def load(page, url, bundle):
    """Returns a list, which gains each exception that the page leaves uncaught."""
    uncaught = []
    page.on("pageerror", lambda error: uncaught.append(error))
    page.goto(url)
    page.evaluate(Path(bundle).read_text(encoding="utf-8"))
    return uncaught


def _drive(bundle):
    with launched() as browser:
        page = browser.new_page()
        uncaught = load(page, SITE, bundle)
        for line in sys.stdin:
            command = json.loads(line)
            if command["do"] == "load_key" and Path(command["path"]).is_file():
                command["text"] = Path(command["path"]).read_bytes().decode()
            answer = json.loads(page.evaluate("line => answer(line)", json.dumps(command)))
            if "download" in answer:
                Path(command["path"]).write_bytes(answer.pop("download").encode())
            assert not uncaught, uncaught
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    _drive(*sys.argv[1:])
