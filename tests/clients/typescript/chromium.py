"""Chromium on a site of its own. Run as a program, it is the conformance driver of a browser."""

import json
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

# Unlike localhost, a name on plain HTTP is no secure context, so the page lacks some of `crypto`.
SITE = "http://site.test"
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
def launched(chromium):
    """A browser that finds both sites, and loopback, and nothing else."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _EmptyPage) as site, sync_playwright() as playwright:
        threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        hosts = f"MAP *.test 127.0.0.1:{site.server_port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        options = [f"--host-resolver-rules={hosts}, EXCLUDE localhost", "--no-proxy-server"]
        try:
            yield playwright.chromium.launch(executable_path=chromium, args=options)
        finally:
            site.shutdown()


def load(page, url, bundle):
    """Returns a list, which gains each exception that the page leaves uncaught."""
    uncaught = []
    page.on("pageerror", lambda error: uncaught.append(error))
    page.goto(url)
    page.evaluate(Path(bundle).read_text(encoding="utf-8"))
    return uncaught


def _drive(chromium, bundle):
    with launched(chromium) as browser:
        page = browser.new_page()
        uncaught = load(page, SITE, bundle)
        for line in sys.stdin:
            answer = json.loads(page.evaluate("line => answer(line)", line))
            if "download" in answer:
                Path(json.loads(line)["path"]).write_bytes(answer.pop("download").encode())
            assert not uncaught, uncaught
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    _drive(*sys.argv[1:])
