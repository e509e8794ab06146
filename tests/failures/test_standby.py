"""While a synchronous standby is down, nobody is told of a move that only the primary has."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from tablewright.log.errors import LogUnavailable
from tablewright.log.location import open_log
from tablewright.log.postgres.pool import MAX_CONNECTIONS
from tablewright.v1 import referee_pb2 as pb
from tests.failures.bots import is_serving, wait_until
from tests.log.chains import add_game, after, game_id, link
from tests.operation.club import Club, Table
from tests.postgres import Postgres

WAITING = "pg_stat_activity WHERE wait_event = 'SyncRep'"


def name_standby(primary, name):
    primary.execute(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
    primary.execute("SELECT pg_reload_conf()")
    wait_until(lambda: primary.execute("SHOW synchronous_standby_names") == [(name,)], "it is set")


def status_of(call):
    with pytest.raises(grpc.RpcError) as refusal:
        call()
    return refusal.value.code()


def test_a_move_that_a_restart_has_made_visible_is_told_only_once_the_standby_has_it(tmp_path):
    with Postgres() as primary, Postgres(standby_of=primary) as standby:
        club = Club(tmp_path, primary.url().replace("@", f"@127.0.0.1:{standby.port},"))
        name_standby(primary, "*")
        with club.serve() as server, ThreadPoolExecutor(8) as threads:
            table = Table(server)
            standby.stop()
            create = pb.CreateGameRequest(ruleset="pepper", request_id="a request id of its own")
            writes = [lambda: table.move(server), lambda: server.stub.CreateGame(create)]
            first_tries = threads.map(status_of, writes)
            written = """SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE wait_event = 'SyncRep' AND mode = 'RowExclusiveLock'
                AND relation = 'tablewright.entries'::regclass"""
            wait_until(lambda: primary.execute(written) == [(2,)], "both wait for the standby")
            primary.restart()
            assert set(first_tries) == {grpc.StatusCode.UNAVAILABLE}
            assert primary.execute("SELECT count(*) FROM tablewright.entries") == [(3,)]

            # A server that has just started knows nothing of the failed writes.
            with club.serve() as fresh:
                calls = [
                    lambda: table.move(fresh),
                    lambda: fresh.stub.CreateGame(create),
                    lambda: table.latest(fresh),
                    lambda: next(table.watch(fresh)),
                ]
                assert set(threads.map(status_of, calls)) == {grpc.StatusCode.UNAVAILABLE}
                wait_until(lambda: not is_serving(fresh), "it reports the outage")

            standby.start()
            wait_until(lambda: is_serving(server), "the standby is back")
            table.move(server)
            primary.stop(crash=True)
            standby.execute("SELECT pg_promote()")
            wait_until(lambda: answers(table, server), "the standby has taken over")
            assert table.latest(server).receipt == table.update.receipt


def answers(table, server):
    try:
        table.latest(server)
    except grpc.RpcError:
        return False
    return True


@pytest.fixture(scope="module")
def primary():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def store(primary):
    """It holds a game, and its standby is lost."""
    with open_log(primary.new_database(), writable=True) as store:
        add_game(store, 1)
        name_standby(primary, "lost")
        yield store
        name_standby(primary, "")
        wait_until(
            lambda: primary.execute(f"SELECT count(*) FROM {WAITING}") == [(0,)], "all is in"
        )


@pytest.mark.parametrize("ending", ["pg_cancel_backend", "pg_terminate_backend"])
def test_a_commit_whose_wait_is_cut_short_is_not_reported_as_made(primary, store, ending):
    calls = [
        lambda: store.append([after(link(1, 0))]),
        lambda: store.append([after(link(1, 0))]),
        lambda: store.append([after(link(1, 0), b"a rival")]),
        lambda: add_game(store, 1),
        lambda: store.read(game_id(1), 1),
        lambda: store.last(game_id(1)),
        lambda: store.catalogue.rows_of(game_id(1)),
        lambda: store.heartbeat.beat(0, 2000, 0),
        store.check,
    ]
    with ThreadPoolExecutor(1) as thread:
        for call in calls:
            result = thread.submit(call)
            while not result.done():
                primary.execute(f"SELECT {ending}(pid) FROM {WAITING}")
            assert isinstance(result.exception(), LogUnavailable)


def test_writes_that_time_out_leave_no_backends_behind(primary, store):
    def write(number):
        with pytest.raises(LogUnavailable):
            add_game(store, number)

    with ThreadPoolExecutor(MAX_CONNECTIONS) as threads:
        for start in (10, 20):
            list(threads.map(write, range(start, start + MAX_CONNECTIONS)))
    wait_until(
        lambda: primary.execute(f"SELECT count(*) FROM {WAITING}") == [(0,)], "they are gone"
    )
