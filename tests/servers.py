"""Real servers on loopback, for tests."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tablewright.v1.referee_pb2_grpc import RefereeServiceStub

TABLEWRIGHT = [sys.executable, "-m", "tablewright"]
WITH_KNOWN_SEEDS = [sys.executable, "-P", Path(__file__).with_name("seeds.py")]


def clean_environment(**variables):
    """The environment without the developer's own settings."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("TABLEWRIGHT_") or name == "TABLEWRIGHT_PURE"
    }
    return kept | {name: str(value) for name, value in variables.items()}


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


def run_command(*arguments, env=None, **options):
    """Run `tablewright` in a process of its own."""
    return subprocess.run(
        [*TABLEWRIGHT, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        env=clean_environment(**env or {}),
        **options,
    )


def metrics(port):
    """The value of each series, by its name and labels as they are written."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    lines = opener.open(f"http://127.0.0.1:{port}/metrics", timeout=30).read().decode().splitlines()
    samples = [line.rsplit(" ", 1) for line in lines if not line.startswith("#")]
    return {series: float(value) for series, value in samples}


class Server:
    """`tablewright serve --data DATA *arguments`, listening once this returns."""

    def __init__(self, data, *arguments, port=0, env=None, command=WITH_KNOWN_SEEDS, **options):
        self.data = Path(data)
        self.log = self.data / "log.sqlite"
        self._stderr = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*map(str, [*command, "serve", "--data", data, "--port", port, *arguments])],
            stdout=subprocess.PIPE,
            text=True,
            env=clean_environment(**env or {}),
            **{"stderr": self._stderr} | options,
        )
        listening = re.search(r"listening on (\S+:(\d+))", self.process.stdout.readline())
        if listening is None:
            self.process.wait()
            raise RuntimeError(f"The server did not start: {self.stderr()}")
        self.address, self.port = listening[1], int(listening[2])
        self.url = None
        """With `--http-port`, such as "http://127.0.0.1:8080"."""
        if "--http-port" in arguments or "TABLEWRIGHT_HTTP_PORT" in (env or {}):
            self.url = re.search(r"(https?://\S+)/", self.process.stdout.readline())[1]
        self.channel = grpc.insecure_channel(self.address, [("grpc.use_local_subchannel_pool", 1)])
        self.stub = RefereeServiceStub(self.channel)

    def stderr(self):
        """Its JSON lines so far. The last 50 ms of them may still be on their way."""
        return Path(self._stderr.name).read_text()

    def is_serving(self, service=""):
        reply = HealthStub(self.channel).Check(HealthCheckRequest(service=service), timeout=30)
        return reply.status == HealthCheckResponse.SERVING

    def stop(self, how=signal.SIGTERM):
        """Return the exit code."""
        self.channel.close()
        self.process.send_signal(how)
        try:
            return self.process.wait(timeout=60)
        finally:
            self.process.kill()

    def kill(self):
        self.stop(signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.process.stdout.close()
