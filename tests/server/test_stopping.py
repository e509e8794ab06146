"""Stopping on time whatever is stuck, and an exit code that says how it went."""

import os
import queue
import signal
import sqlite3
from contextlib import closing

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tablewright.v1 import referee_pb2 as pb
from tests.postgres import Postgres
from tests.server.calls import Table, eventually, log_lines, refusal
from tests.server.processes import descendants, frozen, is_running, needs_proc, workers_of
from tests.servers import Server, free_ports, metrics, run_command

pytestmark = needs_proc

PATIENCE = 30
"""Far more than the margin, for a loaded machine. What is stuck here would stay so for ever."""


def start_process_pool(server):
    Table(server, open={}, include=pb.Include(legal_actions=True))


def stop_all(server, how=signal.SIGTERM):
    """Return the exit code, once no process of the server is left."""
    family = descendants(server.process.pid)
    server.process.send_signal(how)
    code = server.process.wait(timeout=PATIENCE)
    eventually(lambda: not any(map(is_running, family)), PATIENCE)
    return code


def events(server):
    return [line["event"] for line in log_lines(server)]


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_ends_open_and_cancelled_streams_without_waiting_out_the_grace(tmp_path, workers):
    with Server(tmp_path, "--grace", 3000, "--workers", workers) as server:
        table, outbox = Table(server), queue.SimpleQueue()
        watch, cancelled = table.watch(from_position=1), table.watch()
        health = HealthStub(server.channel).Watch(HealthCheckRequest())
        stream = server.stub.ApplyStream(iter(outbox.get, None))
        outbox.put(pb.ApplyStreamRequest(request=table.request("pass")))
        assert next(stream).result.update.position == next(watch).update.position == 1
        assert next(health).status == HealthCheckResponse.SERVING
        cancelled.cancel()
        server.process.terminate()
        assert refusal(lambda: watch) == refusal(lambda: stream) == "UNAVAILABLE SHUTTING_DOWN"
        assert next(health).status == HealthCheckResponse.NOT_SERVING
        assert server.process.wait(timeout=60) == 0
        outbox.put(None)
    assert all(line.startswith("{") for line in server.stderr().splitlines())


def test_ctrl_c_reaches_every_process_and_is_a_clean_stop(tmp_path):
    with Server(tmp_path, "--workers", 2, start_new_session=True) as server:
        start_process_pool(server)
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(timeout=PATIENCE) == 0


def test_no_worker_outlives_a_killed_parent_even_if_it_is_frozen(tmp_path):
    with Server(tmp_path, "--workers", 2) as server:
        start_process_pool(server)
        assert len(descendants(server.process.pid)) >= 4
        with frozen(workers_of(server)[0]):
            stop_all(server, signal.SIGKILL)


def test_frozen_children_of_the_only_worker_end_with_it(tmp_path):
    with Server(tmp_path, "--grace", 3000) as server:
        start_process_pool(server)
        with frozen(*descendants(server.process.pid)):
            assert stop_all(server) == 0


def test_frozen_workers_and_their_frozen_children_are_killed(tmp_path):
    with Server(tmp_path, "--grace", 0, "--workers", 2) as server:
        start_process_pool(server)
        with frozen(*descendants(server.process.pid)):
            assert stop_all(server) == 1
    assert "did not stop in time" in server.stderr()


def test_sigterm_to_one_worker_stops_the_server_with_a_failure(tmp_path):
    with Server(tmp_path, "--workers", 2) as server:
        os.kill(workers_of(server)[0], signal.SIGTERM)
        assert server.process.wait(timeout=PATIENCE) == 1
    assert "A worker process died" in server.stderr()


def test_a_call_that_outlasts_the_grace_is_cut_off_and_the_exit_code_says_so(tmp_path):
    [port], outbox = free_ports(1), queue.SimpleQueue()
    with Server(tmp_path, "--grace", 1, "--metrics-port", port) as server:
        send = server.channel.stream_unary("/tablewright.v1.RefereeService/Apply")
        call = send.future(iter(outbox.get, None))
        eventually(lambda: metrics(port)["tablewright_calls_in_flight"])
        assert stop_all(server) == 1
        assert call.exception()
        outbox.put(None)
    assert "calls cut off" in events(server)


def test_a_thread_that_never_ends_does_not_hold_up_the_exit(tmp_path):
    with Server(tmp_path, "--grace", 0) as server:
        # The server reads its key file every second, and a named pipe keeps it waiting for more.
        os.mkfifo(tmp_path / "pipe")
        (tmp_path / "pipe").replace(tmp_path / "keys.json")
        with (tmp_path / "keys.json").open("wb"):
            assert stop_all(server) == 1
    assert "stop timed out" in events(server)


def test_writes_to_a_locked_sqlite_file_do_not_hold_up_the_exit(tmp_path):
    with Server(tmp_path, "--grace", 0) as server, closing(sqlite3.connect(server.log)) as other:
        other.execute("BEGIN IMMEDIATE")
        create = pb.CreateGameRequest(ruleset="pepper")
        calls = [server.stub.CreateGame.future(create) for _ in range(12)]
        server.stub.ListRulesets(pb.ListRulesetsRequest())
        stop_all(server)
        assert all(call.exception() for call in calls)


def test_a_silent_postgres_fails_health_and_does_not_hold_up_the_exit(tmp_path):
    keys = tmp_path / "keys.json"
    run_command("keys", "init", "--keys-file", keys, check=True)
    with Postgres() as postgres:
        log = postgres.new_database()
        with (
            Server(tmp_path, "--grace", 0, "--log", log, "--keys-file", keys) as server,
            frozen(postgres.pid, *descendants(postgres.pid)),
        ):
            eventually(lambda: not server.is_serving())
            assert server.is_serving("liveness")
            call = server.stub.CreateGame.future(pb.CreateGameRequest(ruleset="pepper"))
            stop_all(server)
            assert call.exception()
