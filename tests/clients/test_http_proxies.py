"""The HTTP proxy that the environment names is for other machines: its loopback is not ours."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.clients.drivers import DRIVERS, Driver, driver_command
from tests.servers import run_command

LOOPBACK = ["127.0.0.1", "localhost", "LocalHost", "dns:///localhost"]


class RefusingProxy(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.server.asked_for.add(self.path)
        self.send_error(502)


@pytest.fixture
def proxy():
    with ThreadingHTTPServer(("127.0.0.1", 0), RefusingProxy) as running:
        running.asked_for = set()
        threading.Thread(target=running.serve_forever, args=(0.05,), daemon=True).start()
        yield running
        running.shutdown()


def variables_for(proxy):
    url = f"http://127.0.0.1:{proxy.server_port}"
    return {
        **dict.fromkeys(["grpc_proxy", "https_proxy", "HTTPS_PROXY", "http_proxy"], url),
        **dict.fromkeys(["no_grpc_proxy", "no_proxy", "NO_PROXY"], ""),
        "JAVA_TOOL_OPTIONS": f"-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort={proxy.server_port}",
    }


@pytest.mark.parametrize("language", DRIVERS)
def test_a_client_uses_the_proxy_for_other_machines_only(language, server, proxy):
    with Driver(driver_command(language), **variables_for(proxy)) as driver:

        def reaches(address):
            driver.ask("connect", address=address, retryForMs=0, timeoutMs=60_000)
            driver.send({"do": "rulesets"})
            return "rulesets" in driver.answer()

        assert [host for host in LOOPBACK if not reaches(f"{host}:{server.port}")] == []
        assert not reaches("localhost.invalid:50051")
    assert proxy.asked_for == {"localhost.invalid:50051"}


def test_the_health_command_uses_no_proxy(server, proxy):
    assert run_command("health", "--port", server.port, env=variables_for(proxy)).returncode == 0
    assert not proxy.asked_for
