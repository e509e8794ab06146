"""The page behind a proxy that drops the port from `Host`, as nginx's `$host` does."""

import re
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.servers import Server
from tests.web.tables import LAN_NAME, press, prompt


@contextmanager
def dropping_the_port(url):
    """Yields the port of a proxy for the server at `url`."""

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(re.sub(rb"(?i)(\r\nhost: [^:\r]+):\d+", rb"\1", data))
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    class Forward(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as server:
                threading.Thread(target=pump, args=[server, self.request], daemon=True).start()
                pump(self.request, server)

    with ThreadingTCPServer(("127.0.0.1", 0), Forward) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield proxy.server_address[1]
        finally:
            proxy.shutdown()


def test_it_works_where_the_browser_vouches_for_the_page(site, visit):
    with dropping_the_port(site.url) as port:
        page = visit(f"http://127.0.0.1:{port}/")
        press(page, "Start the table")
        press(page, "Go to the table")
        expect(prompt(page)).to_contain_text("Waiting for 3 players to sit down")


def test_over_plain_http_it_names_the_cause_and_the_cure(visit, tmp_path):
    with (
        Server(tmp_path, "--http-port", 0, "--api-key", "k" * 32) as server,
        dropping_the_port(server.url) as port,
    ):
        advice = visit(f"http://{LAN_NAME}:{port}/").locator("#dead-end-advice")
        expect(advice).to_contain_text("proxy")
        expect(advice).to_contain_text(f"--allow-origin http://{LAN_NAME}:{port}")
