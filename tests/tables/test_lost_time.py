"""Real servers that cannot take a game's moves neither time its players out nor let their clocks run.

Each fault lasts longer than the clock that it is tried on, or than the time that a player may lose to it.
"""

import queue
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import ENDING_TIMED_OUT
from tests.log.editing import opened
from tests.operation.club import Club
from tests.plugins.installing import install, python_path
from tests.postgres import Postgres, shared_postgres
from tests.programs import require
from tests.server.calls import Table, eventually, log_lines, refusal
from tests.server.processes import frozen, needs_proc, workers_of
from tests.servers import Server

NO_GRACE = ["--timeout-grace", 0]
BANK = {"bank_ms": 600_000}
FAULT_SECONDS = 4


def forfeit_after(move_ms):
    return {"move_ms": move_ms, "on_timeout": "ON_TIMEOUT_FORFEIT"}


class Stopwatch:
    """The time for which a table's first player has had a working server."""

    def __init__(self, server, ruleset="pepper"):
        self._started = time.monotonic()
        self.table = Table(server, ruleset, clock=BANK)

    def wait_out_the_fault(self):
        time.sleep(FAULT_SECONDS)

    def assert_not_charged(self, server):
        """A busy machine may add to the charge, but only as much as it adds to the whole time."""
        table, seat = self.table, self.table.update.turn
        table.stub = server.stub
        charged_ms = BANK["bank_ms"] - table.do().clocks[seat].bank_ms
        assert charged_ms < (time.monotonic() - self._started - FAULT_SECONDS + 1.5) * 1000


@pytest.fixture
def club(tmp_path, log):
    return Club(tmp_path, log)


@pytest.fixture
def on_postgres(tmp_path):
    return Club(tmp_path, shared_postgres().new_database())


@needs_proc
@pytest.mark.parametrize("worker", [0, 1])
def test_while_one_worker_is_stopped(tmp_path, worker):
    with Server(tmp_path, "--workers", 2, "--timeout-grace", 3) as server:
        list(Table(server, clock=forfeit_after(10)).watch())  # The grace at the start is over.
        stopwatch, short = Stopwatch(server), Table(server, clock=forfeit_after(3000))
        with frozen(workers_of(server)[worker]):
            stopwatch.wait_out_the_fault()
        assert not short.do().HasField("outcome")
        stopwatch.assert_not_charged(server)
        assert list(short.watch())[-1].update.outcome.ending == ENDING_TIMED_OUT


def test_while_a_plug_in_fails_to_load(club, tmp_path):
    def serve(target):
        env = {"PYTHONPATH": python_path(install(tmp_path / "games", {"pebbles": target}))}
        return Server(
            tmp_path, "--log", club.log, "--keys-file", club.keys_file, *NO_GRACE, env=env
        )

    with serve("tests.compatibility.pebbles:Pebbles") as server:
        stopwatch = Stopwatch(server, "pebbles")
    with serve("no_such_module:Pebbles") as server:
        other = Table(server, clock=forfeit_after(1000))
        stopwatch.wait_out_the_fault()
        assert list(other.watch())[-1].update.outcome.ending == ENDING_TIMED_OUT
    with serve("tests.compatibility.pebbles:Pebbles") as server:
        stopwatch.table.stub = server.stub
        eventually(lambda: stopwatch.table.latest().table_action.HasField("outage"))
        stopwatch.assert_not_charged(server)
        seat = stopwatch.table.update.turn
        time.sleep(0.5)
        assert stopwatch.table.do().clocks[seat].bank_ms <= BANK["bank_ms"] - 500


def test_while_a_game_has_no_room_for_an_entry(club):
    with club.serve("--max-entries", 2, *NO_GRACE) as server:
        stopwatch, short = Stopwatch(server), Table(server, clock=forfeit_after(1000))
        assert short.refusal() == "RESOURCE_EXHAUSTED LIMIT_EXCEEDED"
        stopwatch.wait_out_the_fault()
        assert short.latest().position == 0
    with club.serve() as server:
        stopwatch.assert_not_charged(server)


def test_while_calls_are_shed(tmp_path):
    with Server(tmp_path, "--max-calls", 1) as server:
        stopwatch, outbox = Stopwatch(server), queue.SimpleQueue()
        silent = server.channel.stream_unary("/tablewright.v1.RefereeService/Apply")
        calls = [silent.future(iter(outbox.get, None)) for _ in range(2)]
        eventually(lambda: any(call.done() for call in calls))
        end = time.monotonic() + FAULT_SECONDS
        while time.monotonic() < end:
            assert stopwatch.table.refusal("pass") == "RESOURCE_EXHAUSTED OVERLOADED"
            time.sleep(0.05)
        for _ in calls:
            outbox.put(None)
        eventually(lambda: all(call.done() for call in calls))
        stopwatch.assert_not_charged(server)


@pytest.mark.parametrize("table", ["due", "snapshots"])
def test_while_a_table_that_moves_need_is_locked(on_postgres, table):
    with on_postgres.serve() as server:
        stopwatch = Stopwatch(server)
        with opened(on_postgres.log) as database:
            database.execute(f"BEGIN; LOCK {table} IN EXCLUSIVE MODE")
            stopwatch.wait_out_the_fault()
        eventually(server.is_serving)
        stopwatch.assert_not_charged(server)


def test_while_a_move_waits_for_a_locked_row(on_postgres):
    with on_postgres.serve() as server:
        stopwatch, blocked = Stopwatch(server), Table(server, clock=BANK)
        with opened(on_postgres.log) as database:
            database.execute("BEGIN; TABLE due FOR UPDATE")
            waiting = server.stub.Apply.future(blocked.request())
            stopwatch.wait_out_the_fault()
        waiting.exception()
        stopwatch.assert_not_charged(server)


def test_once_another_log_has_been_moved_into_a_replicas_database(on_postgres, tmp_path):
    old = Club(tmp_path, tmp_path / "old.sqlite", on_postgres.keys_file)
    with old.serve() as server:
        table = Table(server, clock=forfeit_after(2500))
        move = table.request()
    with on_postgres.serve(*NO_GRACE) as replica:
        old.run("move-log", "--to", on_postgres.log)
        assert refusal(replica.stub.Apply, move) == "UNAVAILABLE LOG_UNAVAILABLE"
        join = pb.GetGameRequest(game_id=table.id, token=table.mover)
        assert refusal(replica.stub.GetGame, join) == "UNAVAILABLE LOG_UNAVAILABLE"
        time.sleep(FAULT_SECONDS)
        assert len(on_postgres.entries(table.id)) == 1
        with on_postgres.serve() as restarted:
            assert not restarted.stub.Apply(move).update.HasField("outcome")


@pytest.fixture
def stepping(tmp_path):
    """A club whose database's clock is off by what `set_clock` was last given, in seconds."""
    require("faketime")
    [library] = Path("/usr/lib").glob("**/faketime/libfaketime.so.1")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)

        def set_clock(seconds):
            (folder / "next").write_text(f"{seconds:+}")
            (folder / "next").chmod(0o644)
            (folder / "next").replace(folder / "offset")

        set_clock(0)
        env = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(folder / "offset")}
        env |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
        postgres = stack.enter_context(Postgres(env=env, fsync="off"))
        yield Club(tmp_path, postgres.new_database()), set_clock
        postgres.stop()  # Only then does libfaketime remove its shared memory.


def steps_of(server):
    lines = [line for line in log_lines(server) if line["event"] == "clock stepped"]
    return [round(line["ahead_ms"] / 1000) for line in lines]


def test_a_clock_that_is_an_hour_fast_for_a_moment_moves_no_deadline_and_no_bot(stepping):
    club, set_clock = stepping
    with club.serve(*NO_GRACE) as server:
        set_clock(3600)
        eventually(lambda: steps_of(server) == [3600])
        table = Table(server, clock=forfeit_after(2000))
        bots = Table(server, player_count=2, bots=[{"seat": 0}, {"seat": 1}])
        set_clock(0)
        last = list(table.watch())[-1].update
        assert last.outcome.ending == ENDING_TIMED_OUT
        assert abs(last.time_ms / 1000 - time.time()) < 60
        assert list(bots.watch())[-1].update.HasField("outcome")
        assert steps_of(server) == [3600, 0]
    club.run("audit")


def test_an_outage_after_the_clock_has_been_put_back_is_not_charged(stepping):
    club, set_clock = stepping
    with club.serve() as server:
        stopwatch = Stopwatch(server)
        set_clock(-55)
        eventually(lambda: steps_of(server) == [-55])
        with opened(club.log) as database:
            database.execute("BEGIN; LOCK entries IN EXCLUSIVE MODE")
            stopwatch.wait_out_the_fault()
        eventually(lambda: stopwatch.table.latest().table_action.outage.time_ms > 3000)
        eventually(server.is_serving)
        stopwatch.assert_not_charged(server)
        short = Table(server, clock=forfeit_after(3000))
    with club.serve(*NO_GRACE) as server:
        started, short.stub = time.monotonic(), server.stub
        assert list(short.watch())[-1].update.outcome.ending == ENDING_TIMED_OUT
        assert time.monotonic() - started < 40, "it has waited for the store's clock to catch up"
    club.run("audit")
