"""The shipped proxy with many watches, a frozen replica, and a log that is down."""

import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from tablewright.server.grpc.options import GRPC_OPTIONS
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tablewright_client import Client, Unavailable
from tests.clients.relay import Relay
from tests.deploy.stack import COMPOSE, REPLICAS, Stack
from tests.deploy.tables import options_for
from tests.deploy.watched_game import WATCHERS, WatchedGame
from tests.failures.bots import wait_until
from tests.postgres import Postgres, shared_postgres


def test_a_connection_with_a_thousand_watches_still_takes_a_move(tmp_path):
    with Stack(tmp_path, str(tmp_path / "log.sqlite")) as stack, stack.channel() as channel:
        stub, options = RefereeServiceStub(channel), options_for(stack.api_key)
        game = stub.CreateGame(pb.CreateGameRequest(ruleset="pepper"), **options)
        watch = pb.WatchGameRequest(game_id=game.game_id, token=game.tokens.spectator)
        watches = []
        # On a busy machine, the proxy's health check would time out behind a thousand at once.
        while len(watches) < 1000:
            watches += [stub.WatchGame(watch, **options) for _ in range(50)]
            assert {next(each).update.position for each in watches[-50:]} == {0}

        token = game.tokens.seats[game.update.turn]
        move = pb.ApplyRequest(state=game.update.state, token=token, action=Action(text="pass"))
        assert stub.Apply(move, **options).update.position == 1
        assert {next(each).update.position for each in watches} == {1}


def test_the_watches_of_a_frozen_replica_resume_on_the_other(tmp_path):
    with (
        ThreadPoolExecutor(WATCHERS) as threads,
        Stack(tmp_path, str(tmp_path / "log.sqlite")) as stack,
        Client(stack.address, api_key=stack.api_key, timeout=3, retry_for=120) as client,
    ):
        frozen, other = REPLICAS
        stack.replicas[other].kill()
        watched = WatchedGame(client, threads)
        watched.move()
        stack.start_replica(other)

        stack.replicas[frozen].process.send_signal(signal.SIGSTOP)
        watched.move()
        watched.finish()


def test_the_proxy_pings_half_as_often_as_a_replica_allows_or_less():
    [seconds] = re.findall(r"readIdleTimeout: (\d+)s", (COMPOSE / "proxy/routes.yaml").read_text())
    policy = dict(GRPC_OPTIONS)
    assert int(seconds) * 1000 >= 2 * policy["grpc.http2.min_ping_interval_without_data_ms"]
    assert policy["grpc.keepalive_permit_without_calls"]


def wait_until_none_fails(stack, play):
    """The proxy takes its replicas in turn, so ten games with no retry reach all that it uses."""

    def none_fails():
        with (
            suppress(Unavailable),
            Client(stack.address, api_key=stack.api_key, retry_for=0) as client,
        ):
            return all(play(client, "pepper").apply("pass") for _ in range(10))
        return False

    wait_until(none_fails, "no call fails")


def wait_until_its_log_is_down(replica):
    wait_until(lambda: "log down" in replica.stderr(), "the replica finds its log down")


def test_a_replica_that_alone_has_lost_the_log_gets_no_calls(tmp_path):
    postgres, name = shared_postgres(), REPLICAS[0]
    log = postgres.new_database()
    with Stack(tmp_path, log) as stack:
        with closing(Relay(postgres.port)) as relay:
            url_file = tmp_path / "log-url"
            url_file.write_text(log.replace(f":{postgres.port}/", f":{relay.port}/"))
            stack.replicas[name].kill()
            stack.start_replica(name, TABLEWRIGHT_LOG_URL_FILE=url_file)
        wait_until_its_log_is_down(stack.replicas[name])
        wait_until_none_fails(stack, Client.create_game)


def test_while_postgres_is_stopped_open_games_are_served_by_the_replicas_that_answer(tmp_path):
    with Postgres() as postgres, Stack(tmp_path, postgres.new_database(), http=True) as stack:
        postgres.stop()
        for replica in stack.replicas.values():
            wait_until_its_log_is_down(replica)
        time.sleep(3)  # Until the proxy's checks have noticed, there is nothing to test.
        wait_until_none_fails(stack, Client.create_open_game)
        with (
            Client(stack.address, api_key=stack.api_key, retry_for=0) as client,
            pytest.raises(Unavailable) as refusal,
        ):
            client.create_game("pepper")
        assert refusal.value.reason == "LOG_UNAVAILABLE"
        caller = stack.caller(key=stack.api_key)
        open_game = b'{"ruleset": "pepper", "open": {}}'
        wait_until(lambda: caller.post("CreateGame", open_game).status == 200, "HTTP is served too")

        stack.replicas[REPLICAS[0]].kill()
        wait_until_none_fails(stack, Client.create_open_game)
        postgres.start()
        wait_until_none_fails(stack, Client.create_game)
