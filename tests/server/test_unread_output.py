"""A server whose stderr and stdout are a pipe that nobody reads."""

import json
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import grpc
import pytest

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.server.calls import Table, eventually
from tests.server.processes import descendants, is_running, needs_proc, workers_of
from tests.servers import TABLEWRIGHT, Server, clean_environment, free_ports, metrics

DROPPED = "tablewright_stderr_lines_dropped_total"
LIST = pb.ListRulesetsRequest()
WITH_A_SMALL_BACKLOG = [
    sys.executable,
    "-c",
    "from tablewright import cli; from tablewright.server.observability import output;"
    "output.MAX_BACKLOG_BYTES = 50_000; cli.main()",
]
LINES_TO_OVERFLOW = 2000


@pytest.fixture
def pipe():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as reader, os.fdopen(writing, "wb", buffering=0) as writer:
        yield reader, writer


@pytest.fixture
def full_pipe(pipe):
    _, writer = pipe
    while select.select([], [writer], [], 0)[1]:
        writer.write(b"\n" * select.PIPE_BUF)
    return writer


def cause_lines(stub, count):
    """Each action of a stream gets a line, even an empty one."""
    requests = (pb.ApplyStreamRequest() for _ in range(count))
    assert sum(1 for _ in stub.ApplyStream(requests, timeout=120)) == count


def new_channel(address):
    return grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)])


def test_calls_go_on_and_every_line_is_either_written_or_counted(tmp_path, pipe):
    (reader, writer), [port] = pipe, free_ports(1)
    with Server(
        tmp_path, "--metrics-port", port, command=WITH_A_SMALL_BACKLOG, stderr=writer
    ) as server:
        cause_lines(server.stub, LINES_TO_OVERFLOW)
        eventually(lambda: any('"ApplyStream",reason="OK"' in name for name in metrics(port)))
        assert server.is_serving()
        assert os.get_blocking(writer.fileno())
        written = dropped = 0
        while written + dropped <= LINES_TO_OVERFLOW:  # The stream itself has a line too.
            line = json.loads(reader.readline())
            written += line["event"] == "call"
            dropped += line["count"] if line["event"] == "lines dropped" else 0
        assert 0 < dropped == metrics(port)[DROPPED] == LINES_TO_OVERFLOW + 1 - written
        server.stub.ListRulesets(LIST)
        assert json.loads(reader.readline())["method"] == "ListRulesets"


@pytest.mark.parametrize("is_blocking", [True, False])
def test_lines_of_two_workers_never_mix_in_a_pipe_that_was_full(tmp_path, pipe, is_blocking):
    reader, writer = pipe
    os.set_blocking(writer.fileno(), is_blocking)
    with Server(tmp_path, "--workers", 2, stderr=writer) as server:
        for _ in range(20):
            with new_channel(server.address) as channel:
                cause_lines(RefereeServiceStub(channel), 99)
        assert {json.loads(reader.readline())["event"] for _ in range(2000)} == {"call"}


def test_what_grpc_itself_prints_cannot_block_the_server(tmp_path, full_pipe):
    chatty = {"GRPC_VERBOSITY": "debug", "GRPC_TRACE": "api,http"}
    [port] = free_ports(1)
    # Nor can the announcement on stdout, which is why `Server` cannot be used.
    server = subprocess.Popen(
        [*TABLEWRIGHT, "serve", "--log", "none", "--port", str(port)],
        stdout=full_pipe,
        stderr=full_pipe,
        env=clean_environment(**chatty),
    )
    try:
        with new_channel(f"127.0.0.1:{port}") as channel:
            for _ in range(20):
                RefereeServiceStub(channel).ListRulesets(LIST, timeout=60, wait_for_ready=True)
        server.terminate()
        assert server.wait(timeout=30) == 0
    finally:
        server.kill()


def test_what_grpc_itself_prints_still_reaches_stderr(tmp_path):
    with Server(tmp_path, "--log", "none", env={"GRPC_TRACE": "api"}) as server:
        eventually(lambda: "grpc_server_start" in server.stderr())


def test_lines_for_a_closed_pipe_are_counted(tmp_path, pipe):
    (reader, writer), [port] = pipe, free_ports(1)
    reader.close()
    with Server(tmp_path, "--metrics-port", port, stderr=writer) as server:
        cause_lines(server.stub, 99)
        eventually(lambda: metrics(port)[DROPPED] == 100)
        assert server.stop() == 0


@needs_proc
def test_no_process_stays_behind_to_say_that_a_worker_died(tmp_path, full_pipe):
    with Server(tmp_path, "--workers", 2, stderr=full_pipe) as server:
        Table(server, open={}, include=pb.Include(legal_actions=True))
        family = descendants(server.process.pid)
        for worker in workers_of(server):
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
        assert server.process.wait(timeout=30) == 1
        eventually(lambda: not any(map(is_running, family)))


def test_a_line_too_long_for_one_write_is_cut_and_is_still_json():
    script = (
        "from tablewright.server.observability import telemetry;"
        "from tablewright.server.observability import output; output.capture_stderr();"
        "telemetry.Telemetry('info').log.error('fault', at=[f'deep.py:{n}' for n in range(1000)])"
    )
    line = subprocess.run([sys.executable, "-c", script], capture_output=True).stderr
    assert len(line) <= 4096
    assert json.loads(line)["at"][-1] == "deep.py:999"
