"""Bots play on while things break. TABLEWRIGHT_TEST_KILLS=100 makes the long run."""

import os
import random
import time
from contextlib import ExitStack

import grpc
import pytest

from tests.failures import disks
from tests.failures.bots import Bots, is_serving
from tests.operation.club import Club, Table
from tests.postgres import PASSWORD, Postgres, give_to_postgres

KILLS = int(os.environ.get("TABLEWRIGHT_TEST_KILLS", "8"))


@pytest.mark.timeout(600 + 20 * KILLS)
def test_no_acknowledged_action_is_lost_or_doubled_when_servers_are_killed(tmp_path, log):
    club, moments = Club(tmp_path, log), random.Random(5)
    with ExitStack() as running:
        servers = [running.enter_context(club.serve()) for _ in range(2)]
        with Bots([server.address for server in servers], tables=6) as bots:
            for kill in range(KILLS):
                # In each round of four, one replica dies beside the other, then the other, and then
                # both together, which leaves SQLite a journal to recover.
                if kill % 4 != 3:
                    bots.wait_for_moves(10)
                    time.sleep(moments.uniform(0, 0.2))
                servers[kill % 2].kill()
                for number in [[0], [1], [], [0, 1]][kill % 4]:
                    servers[number] = running.enter_context(
                        club.serve("--port", servers[number].port)
                    )
    assert bots.repeats["Apply"]
    bots.check_log(log)
    print(f"{KILLS} kills, {len(bots.acknowledged)} games, {bots.moves} moves, {bots.repeats}")


def test_play_goes_on_after_postgres_restarts_or_crashes(tmp_path):
    # With this default, a crash would lose the latest commits.
    with Postgres(synchronous_commit="off", wal_writer_delay="10s") as postgres:
        club = Club(tmp_path, postgres.url())
        with club.serve() as server, Bots([server.address]) as bots:
            table = Table(server)
            watch = table.watch(server)
            assert next(watch).position == 0
            bots.wait_for_moves(20)
            postgres.restart()
            bots.wait_for_moves(20)

            postgres.stop(crash=True)
            bots.wait_until(lambda: not is_serving(server), "the server reports the outage")
            assert table.refusal(server) == grpc.StatusCode.UNAVAILABLE
            postgres.start()
            bots.wait_until(lambda: is_serving(server), "the server is well again")
            table.finish(server)
            assert [update.position for update in watch] == list(
                range(1, table.update.position + 1)
            )
        assert PASSWORD not in server.stderr()
        assert all(line.startswith("{") for line in server.stderr().splitlines())
        bots.check_log(club.log, others=[table.game_id])


def play_through_lack_of_space(club, lack_of_space):
    with club.serve() as server, Bots([server.address]) as bots:
        bots.wait_for_moves(20)
        with lack_of_space(server):
            bots.wait_until(lambda: not is_serving(server), "the server reports the full disk")
        bots.wait_until(lambda: is_serving(server), "the server is well again")
        bots.wait_for_moves(20)
    assert bots.repeats
    bots.check_log(club.log)
    return server.stderr()


def test_play_goes_on_after_sqlite_runs_out_of_space(tmp_path):
    with disks.small_disk() as disk:
        club = Club(tmp_path, (disk or tmp_path) / "log.sqlite")
        if disk is None:
            print("No tmpfs may be mounted here, so RLIMIT_FSIZE stands in.")
            play_through_lack_of_space(club, lambda server: disks.files_limited(server, 2**16))
        else:
            assert "disk is full" in play_through_lack_of_space(club, lambda _: disks.filled(disk))


def test_play_goes_on_after_postgres_runs_out_of_space(tmp_path):
    with disks.small_disk() as disk, Postgres() as postgres:
        if disk is None:
            print("No tmpfs may be mounted here, so RLIMIT_FSIZE stands in.")
            club = Club(tmp_path, postgres.url())
            play_through_lack_of_space(club, lambda _: disks.postgres_files_limited(postgres))
        else:
            give_to_postgres(disk)
            postgres.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
            club = Club(tmp_path, postgres.new_database("TABLESPACE small"))
            assert "No space left" in play_through_lack_of_space(club, lambda _: disks.filled(disk))
