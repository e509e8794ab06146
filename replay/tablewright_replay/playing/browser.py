"""Opening a link that holds secrets in the user's browser.

Every user of the machine can read a browser's arguments for as long as it runs. So the browser is given
another address, which redirects to the link once. A file would do too, but a browser in a sandbox
cannot read ours.
"""

import os
import secrets
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


@contextmanager
def opened_in_browser(link: str) -> Iterator[None]:
    """The browser has until the block ends to follow it. Having no browser is no error."""
    if not _has_screen():
        yield
        return
    with _Redirector(link) as redirector:
        threading.Thread(target=redirector.serve_forever, daemon=True).start()
        # Some browsers' commands return only when the window closes.
        threading.Thread(target=_open, args=[redirector.url], daemon=True).start()
        try:
            yield
        finally:
            redirector.shutdown()


def _has_screen() -> bool:
    """Without one, Python would give the terminal to a text browser, which cannot run the page."""
    is_named = any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"]))
    return is_named or sys.platform in ("darwin", "win32")


def _open(url: str) -> None:
    """Only the first choice. If Ctrl-C ended that, `webbrowser.open` would start the next."""
    with suppress(webbrowser.Error, ValueError):  # The second is for a stray quote in BROWSER.
        webbrowser.get().open(url)


class _Redirector(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, link: str) -> None:
        super().__init__(("127.0.0.1", 0), _Redirect)
        path = f"/{secrets.token_hex(16)}"
        self.unused = {path: link}
        self.url = f"http://127.0.0.1:{self.server_address[1]}{path}"

    def handle_error(self, *_: object) -> None:
        """A browser that hangs up is not worth a traceback."""


class _Redirect(BaseHTTPRequestHandler):
    server: _Redirector

    def do_GET(self) -> None:
        link = self.server.unused.pop(self.path, None)
        if link is None:
            self.send_error(HTTPStatus.GONE, "Use the link that `tablewright play` printed")
            return
        self.send_response(HTTPStatus.SEE_OTHER)
        self.send_header("Location", link)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        """The terminal is the player's."""
