"""What is done to a SQLite log's files while it is served."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import grpc
import pytest

from tablewright.log.errors import LogUnavailable
from tablewright.log.location import open_log
from tablewright.log.sqlite import file as sqlite_file
from tablewright.log.sqlite.writer import CHECKPOINT_BYTES
from tests.failures.bots import is_serving, wait_until
from tests.log.chains import add_game, after, game_id, link
from tests.operation.club import Club, Table
from tests.programs import ROOT

UNAVAILABLE = grpc.StatusCode.UNAVAILABLE

# Each is a command, since closing a file of the log in this process would drop its locks.
ACCIDENTS = {
    "removed": "rm log.sqlite",
    "wal removed": "rm log.sqlite-wal",
    "shm removed": "rm log.sqlite-shm",
    "folder renamed": "mv ../live ../gone",
    "replaced": "mv ../other.sqlite log.sqlite",
    "wal replaced": "mv ../earlier-wal log.sqlite-wal",
    "overwritten": "cp ../other.sqlite log.sqlite",
    "emptied": ": > log.sqlite",
    "wal overwritten": "cp ../earlier-wal log.sqlite-wal",
    "wal emptied": ": > log.sqlite-wal",
}


@pytest.fixture
def path(tmp_path):
    open_log(str(tmp_path / "other.sqlite"), writable=True).close()
    (tmp_path / "live").mkdir()
    return tmp_path / "live/log.sqlite"


def shell(command, path):
    subprocess.run(command, shell=True, cwd=path.parent, check=True)


@pytest.mark.parametrize("accident", ACCIDENTS.values(), ids=ACCIDENTS)
def test_after_an_accident_no_process_acknowledges_a_write_or_tells_what_it_reads(path, accident):
    with open_log(str(path), writable=True) as one, open_log(str(path), writable=True) as other:
        add_game(one, 1)
        shell("cp log.sqlite-wal ../earlier-wal", path)
        assert one.append([after(link(1, 0))]) == [True]
        other.check()
        shell(accident, path)
        for store in (one, other, one):
            for call in [
                lambda store: store.append([after(link(1, 1))]),
                lambda store: add_game(store, 2),
                lambda store: store.last(game_id(1)),
                lambda store: store.check(),
            ]:
                with pytest.raises(LogUnavailable, match="in use"):
                    call(store)


@pytest.mark.parametrize("accident", ["removed", "wal removed", "overwritten", "wal emptied"])
def test_a_server_acknowledges_no_move_after_an_accident_and_says_that_it_is_down(path, accident):
    with Club(path.parent, path).serve() as server:
        table = Table(server)
        table.move(server, 2)
        shell(ACCIDENTS[accident], path)
        assert [table.refusal(server) for _ in range(3)] == [UNAVAILABLE] * 3
        wait_until(lambda: not is_serving(server), "it reports the outage")
        assert "in use" in server.stderr()


def test_a_server_saves_what_its_removed_journal_held_though_it_is_then_killed(path):
    club = Club(path.parent, path)
    with club.serve() as server:
        table = Table(server)
        table.move(server, 2)
        shell(ACCIDENTS["wal removed"], path)
        wait_until(lambda: not is_serving(server), "it reports the outage")
        server.kill()
    with club.serve() as server:
        assert table.latest(server).receipt == table.update.receipt


def test_an_overwritten_journal_is_not_folded_into_the_log(path):
    with open_log(str(path), writable=True) as store:
        add_game(store, 1, entries=200)
    before = path.read_bytes()[4096:]  # The first page says which journal is in use.
    with open_log(str(path), writable=True) as store:
        assert store.append([after(link(1, 199))]) == [True]
        shell(ACCIDENTS["wal emptied"], path)
        with pytest.raises(LogUnavailable):
            add_game(store, 2)
    assert path.read_bytes()[4096:] == before


@pytest.mark.parametrize(
    "harmless",
    ["touch log.sqlite log.sqlite-wal", "chmod 400 log.sqlite", "mv log.sqlite x; mv x log.sqlite"],
)
def test_what_loses_nothing_stops_nothing(path, harmless):
    with open_log(str(path), writable=True) as store:
        add_game(store, 1)
        shell(harmless, path)
        assert store.append([after(link(1, 0))]) == [True]


def test_a_file_that_is_put_back_is_served_again(path):
    with open_log(str(path), writable=True) as store:
        shell("mv log.sqlite aside", path)
        with pytest.raises(LogUnavailable):
            add_game(store, 1)
        shell("mv aside log.sqlite", path)
        assert add_game(store, 2)


def test_a_locked_log_refuses_writes_together_serves_reads_and_is_reported(path):
    with Club(path.parent, path).serve() as server, ThreadPoolExecutor(12) as threads:
        table = Table(server)

        def create(_):
            with pytest.raises(grpc.RpcError) as refusal:
                server.stub.CreateGame(table.request, timeout=20)  # One wait is 2 s, and twelve 24.
            return refusal.value.code()

        with closing(sqlite3.connect(path, timeout=60)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            assert list(threads.map(create, range(12))) == [UNAVAILABLE] * 12
            assert table.latest(server).position == 0
            wait_until(lambda: not is_serving(server), "it reports the outage")
        wait_until(lambda: is_serving(server), "it is well again")
        table.move(server)


def test_a_locked_log_is_reported_though_nobody_writes(path):
    with open_log(str(path), writable=True) as store, closing(sqlite3.connect(path)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        with pytest.raises(LogUnavailable, match="locked"):
            store.check()


def test_the_main_file_is_written_only_while_no_other_connection_can_commit(path, monkeypatch):
    """That rules out SQLite's WAL-reset bug, whose race is too narrow to provoke."""
    connect, locked, sizes = sqlite_file.connect_durably, [], set()

    def try_to_commit(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(path, timeout=0)) as rival:
                try:
                    rival.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    locked.append(True)
                else:
                    locked.append(False)

    def traced(path):
        connection = connect(path)
        connection.set_trace_callback(try_to_commit)
        return connection

    monkeypatch.setattr(sqlite_file, "connect_durably", traced)
    with open_log(str(path), writable=True) as store:
        add_game(store, 1)
        last = link(1, 0)
        for _ in range(40):
            append = after(last, bytes(CHECKPOINT_BYTES // 10))
            assert store.append([append]) == [True]
            assert Path(f"{path}-wal").stat().st_size < 1.2 * CHECKPOINT_BYTES
            last = append.link
            sizes.add(path.stat().st_size)
        assert locked == [True] * (len(sizes) - 1)
        assert len(locked) >= 3


WRITER = """import sys
from tablewright.log.sqlite import writer as sqlite_writer
from tablewright.log.location import open_log
from tests.log.chains import add_game, after, link

sqlite_writer.CHECKPOINT_BYTES, sqlite_writer.LOCK_SECONDS = 2**15, 60
number, writes = map(int, sys.argv[2:])
with open_log(sys.argv[1], writable=True) as store:
    add_game(store, number)
    for position in range(writes):
        assert store.append([after(link(number, position))]) == [True]
        store.check()
"""


def test_processes_that_write_and_checkpoint_all_the_time_lose_nothing_and_raise_no_alarm(path):
    writes = int(os.environ.get("TABLEWRIGHT_TEST_WRITES", "500"))
    processes = [
        subprocess.Popen([sys.executable, "-c", WRITER, path, str(number), str(writes)], cwd=ROOT)
        for number in range(3)
    ]
    assert [process.wait() for process in processes] == [0, 0, 0]
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM entries").fetchall() == [(3 * (writes + 1),)]
