"""Health when the log or a worker neither answers nor fails."""

import asyncio
import threading
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tablewright.server.observability import health_monitor, stalls
from tablewright.server.observability.telemetry import Telemetry
from tests.server.calls import eventually, log_lines
from tests.server.processes import frozen, needs_proc, workers_of
from tests.servers import Server


@pytest.fixture
def hang(monkeypatch):
    """Threads wait on this. Health is in a hurry, so that they need not wait long."""
    monkeypatch.setattr(health_monitor, "_INTERVAL_SECONDS", 0.01)
    for module in (stalls, health_monitor):
        monkeypatch.setattr(module, "STALL_SECONDS", 0.2)
    return threading.Event()


def check_health_falls_and_recovers(check, hang, stuck_calls=0):
    async def becomes(monitor, status):
        async with asyncio.timeout(30):
            while (await monitor.health.Check(HealthCheckRequest(), None)).status != status:  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    async def scenario():
        monitor = health_monitor.HealthMonitor(Telemetry("error"))
        monitor.watch_log(SimpleNamespace(check=check))
        await monitor.start()
        for _ in range(stuck_calls):
            asyncio.get_running_loop().run_in_executor(None, hang.wait)
        try:
            await becomes(monitor, HealthCheckResponse.NOT_SERVING)
        finally:
            hang.set()
        await becomes(monitor, HealthCheckResponse.SERVING)
        await monitor.drain()
        monitor.close()

    asyncio.run(scenario())


def test_a_check_that_hangs_is_a_log_that_is_down(hang):
    check_health_falls_and_recovers(hang.wait, hang)


def test_a_check_with_a_bug_is_a_log_that_is_down(hang):
    check_health_falls_and_recovers(lambda: 1 / hang.is_set(), hang)


def test_threads_that_are_all_stuck_are_a_log_that_is_down(hang):
    check_health_falls_and_recovers(lambda: None, hang, stuck_calls=100)


def probe(server, service):
    """On a new connection, which may go to any worker. None if that one does not answer."""
    with grpc.insecure_channel(server.address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        call = HealthStub(channel).Check.future(HealthCheckRequest(service=service), timeout=0.5)
        return None if call.exception() else call.result().status


@needs_proc
def test_the_other_workers_report_one_that_is_frozen_until_it_runs_again(tmp_path):
    def all_report(status):
        for service in ("", "liveness"):
            eventually(lambda service=service: probe(server, service) == status, 60)

    with Server(tmp_path, "--log", "none", "--workers", 2) as server:
        with frozen(workers_of(server)[0]):
            all_report(HealthCheckResponse.NOT_SERVING)
        eventually(lambda: "workers running" in server.stderr())
        all_report(HealthCheckResponse.SERVING)
    assert any(line["event"] == "workers stalled" for line in log_lines(server))
