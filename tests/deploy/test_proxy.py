"""Two replicas behind the real proxy, with the shipped configuration."""

import json
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from tablewright.v1.referee_pb2 import ListRulesetsRequest
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tablewright_client import Client
from tests.certificates import make_certificates
from tests.deploy.stack import REPLICAS, Stack
from tests.deploy.tables import options_for, play_game
from tests.deploy.watched_game import WATCHERS, WatchedGame
from tests.failures.bots import Bots
from tests.postgres import new_log


def reasons(replica, method):
    lines = [json.loads(line) for line in replica.stderr().splitlines() if line.startswith("{")]
    return [line["reason"] for line in lines if line.get("method") == method]


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_rolling_restart_loses_no_action_and_no_watcher(store, tmp_path):
    log, ended_watches = new_log(store, tmp_path), []
    with (
        ThreadPoolExecutor(WATCHERS) as threads,
        Stack(tmp_path, log) as stack,
        Client(stack.address, api_key=stack.api_key) as client,
        Bots([stack.address], tables=2, api_key=stack.api_key) as bots,
    ):
        watched = WatchedGame(client, threads)
        for name in REPLICAS:
            bots.wait_for_moves(10)
            watched.move()
            stopping = stack.replicas[name]
            assert stopping.stop() == 0
            assert "OK" in reasons(stopping, "Apply")
            ended_watches += reasons(stopping, "WatchGame")
            bots.wait_for_moves(10)
            watched.move()
            stack.start_replica(name)
        watched.finish()

    assert ended_watches.count("SHUTTING_DOWN") >= WATCHERS
    bots.acknowledged[watched.id] = watched.acknowledged
    bots.check_log(log)


def test_with_the_tls_file_the_proxy_takes_only_tls(tmp_path):
    certificates = make_certificates(tmp_path / "certificates")
    with Stack(tmp_path, str(tmp_path / "log.sqlite"), certificates) as stack:
        with stack.channel() as channel:
            play_game(channel, stack.api_key, "pepper")
        with grpc.insecure_channel(stack.address) as channel, pytest.raises(grpc.RpcError) as error:
            RefereeServiceStub(channel).ListRulesets(
                ListRulesetsRequest(), **options_for(stack.api_key)
            )
    assert error.value.code() is grpc.StatusCode.UNIMPLEMENTED
