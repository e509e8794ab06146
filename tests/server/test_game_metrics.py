"""The counters of games and the gauges of the whole log, on both stores."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import randbytes

import pytest
from prometheus_client import CollectorRegistry

from tablewright.checks.playback import read_entry
from tablewright.engine.game import RESIGN, new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.log.location import is_postgres, open_log
from tablewright.log.values import StoredGame
from tablewright.match.deeds import BY_SEAT, Deed
from tablewright.referee.keys.keyring import (
    Keyring,
    Status,
    format_keys,
    new_key,
    write_secret_file,
)
from tablewright.referee.running.referee import Referee
from tablewright.server.observability import log_gauges
from tablewright.server.observability.game_counters import GameCounters
from tablewright.v1.game_pb2 import Ending
from tablewright.v1.table_pb2 import Clock
from tests.deploy.tables import SHORT_GAMES
from tests.log.chains import add_game, after, game_id, link
from tests.log.editing import opened
from tests.postgres import log_in_each_store  # noqa: F401
from tests.server.calls import Table, eventually
from tests.servers import Server, free_ports, metrics

KEYS = Keyring([new_key(Status.ACTIVE)])
LAG = "tablewright_ledger_lag_seconds"
SIZE = "tablewright_log_size_bytes"
GIVEN_BACK = "tablewright_time_given_back_seconds_total"


@pytest.fixture
def store(log):
    with open_log(log, writable=True) as opened_store:
        yield opened_store


@pytest.fixture
def gauges(store, monkeypatch):
    monkeypatch.setattr(log_gauges, "PATIENCE_SECONDS", 60)
    with closing(log_gauges.LogGauges(store, lambda: 0)) as made:
        yield made


def serve(folder, log, port):
    keys = folder / "keys.json"
    write_secret_file(keys, format_keys(KEYS), replace=True)
    settings = ["--log", log, "--keys-file", keys, "--metrics-port", port, "--timeout-grace", 0]
    return Server(folder, *settings)


def counted(*ports):
    """The counters of games that are not 0, summed over these workers."""
    scrapes = [metrics(port) for port in ports]
    prefixes = (
        "tablewright_games_started_t",
        "tablewright_games_ended_t",
        "tablewright_time_outs_t",
    )
    sums = {
        name: sum(each[name] for each in scrapes)
        for name in scrapes[0]
        if name.startswith(prefixes)
    }
    return {name.removeprefix("tablewright_"): count for name, count in sums.items() if count}


def read(gauges):
    samples = [sample for gauge in gauges.collect() for sample in gauge.samples]
    return {" ".join([each.name, *each.labels.values()]): each.value for each in samples}


def test_what_two_replicas_race_for_or_repeat_is_counted_once(tmp_path, log):
    ports = free_ports(2)
    with (
        serve(tmp_path, log, ports[0]) as one,
        serve(tmp_path, log, ports[1]) as other,
        ThreadPoolExecutor(4) as threads,
    ):
        replicas = [one, other] * 2
        table, *_ = threads.map(lambda each: Table(each, request_id="r" * 32), replicas)
        resignation = table.request("resign")
        list(threads.map(lambda each: each.stub.Apply(resignation), replicas))
        Table(one, open={}).do("resign")
        # Each seat runs out of time twice, and from then on a bot holds it.
        rules, clock = SHORT_GAMES["ginny-o"], Clock(move_ms=10)
        idle = Table(one, "ginny-o", player_count=2, table_rules=rules, clock=clock)
        ending = Ending.Name(eventually(lambda: idle.latest().outcome.ending))
        assert counted(*ports) == {
            'games_started_total{ruleset="pepper"}': 1,
            'games_started_total{ruleset="ginny-o"}': 1,
            'games_ended_total{ending="RESIGNED",ruleset="pepper"}': 1,
            f'games_ended_total{{ending="{ending.removeprefix("ENDING_")}",ruleset="ginny-o"}}': 1,
            'time_outs_total{ruleset="ginny-o"}': 4,
        }


def test_an_end_that_two_calls_write_with_the_same_bytes_is_counted_once(store):
    registry, referee = CollectorRegistry(), Referee(store, KEYS, ticks_ms=lambda: 0)
    referee.on_logged = GameCounters(registry).count

    async def end_twice():
        game = new_game(find_ruleset("pepper"), 4, [], {})
        signed = await referee.create(game, setup_of(game, {}), None)
        for _ in range(2):
            assert await referee.attempt(signed, Deed(BY_SEAT, 0, RESIGN, ""), b"s" * 16)
        await referee.close()

    asyncio.run(end_twice())
    labels = {"ruleset": "pepper", "ending": "RESIGNED"}
    assert registry.get_sample_value("tablewright_games_ended_total", labels) == 1


def test_an_outage_is_counted_as_time_given_back_and_as_no_time_out(tmp_path, log):
    [port] = free_ports(1)
    with serve(tmp_path, log, port) as server:
        table = Table(server, clock=Clock(move_ms=600_000))
    with opened(log) as database:
        database.execute("UPDATE heartbeat SET time_ms = time_ms - 5000")
    with serve(tmp_path, log, port), open_log(log, writable=False) as store:

        def given_back():
            outages = [read_entry(each).action.table.outage for each in store.links(table.id)]
            return sum(outage.time_ms for outage in outages) / 1000

        eventually(lambda: 0 < metrics(port)[GIVEN_BACK] == pytest.approx(given_back()))
        assert counted(port) == {}


def test_the_gauges_show_a_stuck_ledger_and_a_damaged_game_that_is_overdue(tmp_path, log):
    [port] = free_ports(1)
    with serve(tmp_path, log, port) as server, opened(log) as database:
        table = Table(server, clock=Clock(move_ms=600_000))
        eventually(lambda: metrics(port)[LAG] == 0 and database.execute("SELECT 1 FROM leaves"))
        assert metrics(port)['tablewright_overdue_seconds{duty="TIME_OUT"}'] == 0

        database.execute("UPDATE leaves SET head = 'no head'")
        database.execute("UPDATE entries SET signature = ? WHERE game_id = ?", b"", table.id)
        database.execute("UPDATE due SET time_ms = time_ms - 700000")
        Table(server, "ginny-o")
        eventually(lambda: metrics(port)[LAG] > 0.6)
        series = metrics(port)
    assert 90 < series['tablewright_overdue_seconds{duty="TIME_OUT"}'] < 600
    assert series['tablewright_games_running{ruleset="pepper"}'] == 1
    assert series['tablewright_games_running{ruleset="ginny-o"}'] == 1


def test_a_running_games_first_entry_is_read_once(store, gauges, monkeypatch):
    monkeypatch.setattr("tablewright.log.sqlite.catalogue.IDS_AT_ONCE", 2)
    monkeypatch.setattr("tablewright.log.postgres.catalogue.IDS_AT_ONCE", 2)
    asked, ends = [], store.ends
    monkeypatch.setattr(store, "ends", lambda game_ids: asked.extend(game_ids) or ends(game_ids))
    for number in range(5):
        add_game(store, number)
    add_game(store, 5, seed=None)
    assert read(gauges)["tablewright_games_running other"] == 5

    store.append([after(link(number, 0), ends_game=True) for number in (0, 3)])
    add_game(store, 6)
    assert read(gauges)["tablewright_games_running other"] == 4
    assert sorted(asked) == [game_id(number) for number in (0, 1, 2, 3, 4, 6)]


def test_the_size_grows_with_the_entries_and_sqlites_falls_when_they_go(log, store, gauges):
    empty, entries = read(gauges)[SIZE], [link(1, n, randbytes(1000)) for n in range(1000)]
    store.create(StoredGame(game_id(1), 0, None), entries)
    assert 10**6 < read(gauges)[SIZE] - empty < 2 * 10**6
    with opened(log) as database:
        database.execute("DELETE FROM entries")
    assert is_postgres(log) or read(gauges)[SIZE] - empty < 10**4


def test_a_figure_that_the_log_does_not_give_is_left_out(log, store, gauges, monkeypatch):
    everything = set(read(gauges))
    with opened(log) as database:
        database.execute("ALTER TABLE leaf_queue RENAME TO lost")
        assert set(read(gauges)) == everything - {LAG}
        database.execute("ALTER TABLE lost RENAME TO leaf_queue")

    answers = threading.Event()
    with monkeypatch.context() as hanging:
        hanging.setattr(log_gauges, "PATIENCE_SECONDS", 0.05)
        hanging.setattr(store.ledger, "queued", lambda _: answers.wait(60) and [])
        assert [read(gauges), read(gauges)] == [{}, {}]
        answers.set()
    assert set(read(gauges)) == everything
