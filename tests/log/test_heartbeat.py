"""The heartbeat, and the downtimes that it shows, on both stores."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablewright.log.errors import LogUnavailable
from tablewright.log.heartbeat import DOWNTIMES_KEPT
from tablewright.log.location import open_log
from tablewright.log.values import new_identity
from tablewright.match.duties import Due, Duty
from tests.failures.bots import wait_until
from tests.log.chains import add_game, after, link
from tests.log.editing import edit, opened
from tests.postgres import new_log

GAP = 2000


def test_the_stores_clock_is_in_milliseconds_since_1970(store):
    before_ms, now_ms, after_ms = time.time() * 1000, store.heartbeat.now_ms(), time.time() * 1000
    assert before_ms - 2 <= now_ms <= after_ms + 2


def test_a_silence_longer_than_the_gap_is_a_downtime_that_every_replica_learns_of(log, store):
    assert store.heartbeat.beat(10_000, GAP, 0).downtimes == [(0, 10_000)]
    assert store.heartbeat.beat(12_000, GAP, 10_000).downtimes == []
    with open_log(log, writable=True) as other:
        assert other.heartbeat.beat(14_001, GAP, 0).downtimes == [(0, 10_000), (12_000, 14_001)]
    assert store.heartbeat.beat(14_002, GAP, 10_000).downtimes == [(12_000, 14_001)]


def test_a_beat_that_comes_late_does_not_put_the_heartbeat_back(store):
    store.heartbeat.beat(10_000, GAP, 0)
    assert store.heartbeat.beat(5000, GAP, 10_000).downtimes == []
    assert store.heartbeat.beat(11_000, GAP, 10_000).downtimes == []


def test_outages_are_still_seen_after_the_clock_has_been_put_back(store):
    store.heartbeat.beat(3_600_000, GAP, 0)
    assert store.heartbeat.beat(10_000, GAP, 0).downtimes == []
    assert store.heartbeat.beat(20_000, GAP, 0).downtimes == [(10_000, 20_000)]


def test_the_heartbeat_goes_back_only_once_no_game_is_due(log, store):
    add_game(store, 1)
    store.append([after(link(1, 0))._replace(due=Due(Duty.BOT, 3_600_000))])
    store.heartbeat.beat(3_600_000, GAP, 0)
    assert store.heartbeat.beat(10_000, GAP, 0).times_ms == {1: 3_600_000}
    edit(log, "DELETE FROM due")
    assert store.heartbeat.beat(10_000, GAP, 0).times_ms == {1: 10_000}
    assert edit(log, "SELECT count(*) FROM downtimes") == [(0,)]


def test_an_ability_keeps_the_time_of_the_last_server_that_had_it(store):
    store.heartbeat.beat(10_000, GAP, 0, [500, -7])
    assert store.heartbeat.beat(11_000, GAP, 0, [500]).times_ms == {
        1: 11_000,
        500: 11_000,
        -7: 10_000,
    }


def test_only_the_latest_downtimes_are_kept(log, store):
    old = [(10 * number, 10 * number + 5) for number in range(DOWNTIMES_KEPT)]
    edit(log, f"INSERT INTO downtimes VALUES {', '.join(map(str, old))}")
    edit(log, "INSERT INTO heartbeat VALUES (1, 50000)")
    assert store.heartbeat.beat(60_000, GAP, 0).downtimes == [*old[1:], (50_000, 60_000)]
    assert edit(log, "SELECT count(*) FROM downtimes") == [(DOWNTIMES_KEPT,)]


def test_a_filled_log_counts_its_first_downtime_from_0(store):
    store.heartbeat.beat(10_000, GAP, 0)
    with store.maintenance.fill(new_identity()):
        pass
    assert store.heartbeat.beat(10_001, GAP, 0).downtimes == [(0, 10_001)]


def test_after_a_failed_append_a_beat_fails_until_the_log_has_room_again(log, store):
    """Triggers stand in for a disk with room for a beat, but none for an entry or the probe."""
    add_game(store, 1)
    store.heartbeat.beat(10_000, GAP, 0)
    with opened(log) as database:
        for table in ("entries", "probe"):
            database.execute(
                f"ALTER TABLE {table} ADD CONSTRAINT full_{table} CHECK (false) NOT VALID"
                if database.is_postgres
                else f"""CREATE TRIGGER full_{table} BEFORE INSERT ON {table}
                BEGIN SELECT RAISE(ABORT, 'full'); END"""
            )
        with pytest.raises(LogUnavailable, match="full"):
            store.append([after(link(1, 0))])
        with pytest.raises(LogUnavailable, match="full"):
            store.heartbeat.beat(11_000, GAP, 0)
        postgres = database.is_postgres
        database.execute(
            "ALTER TABLE probe DROP CONSTRAINT full_probe"
            if postgres
            else "DROP TRIGGER full_probe"
        )
    assert store.heartbeat.beat(12_500, GAP, 10_000).downtimes == [(10_000, 12_500)]


def test_a_beat_fails_while_a_sqlite_log_is_not_at_its_path(tmp_path):
    path, elsewhere = tmp_path / "log.sqlite", tmp_path / "elsewhere"
    with open_log(str(path), writable=True) as store:
        path.rename(elsewhere)
        with pytest.raises(LogUnavailable, match="removed or replaced"):
            store.heartbeat.beat(10_000, GAP, 0)
        elsewhere.rename(path)


@pytest.mark.parametrize("lock", ["LOCK entries IN EXCLUSIVE MODE", "TABLE heartbeat FOR UPDATE"])
def test_postgres_beats_that_wait_together_record_one_downtime_and_all_see_it(tmp_path, lock):
    log = new_log("postgres", tmp_path)
    waiting = """SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock'"""
    with open_log(log, writable=True) as store, ThreadPoolExecutor(2) as threads:
        store.heartbeat.beat(10_000, GAP, 0)
        with opened(log) as database:
            database.execute(f"BEGIN; {lock}")
            beats = [
                threads.submit(store.heartbeat.beat, ms, GAP, 10_000) for ms in (20_000, 20_001)
            ]
            wait_until(lambda: edit(log, waiting) == [(2,)], "both wait")
        one, other = [beat.result().downtimes for beat in beats]
    assert one == other
    assert one in ([(10_000, 20_000)], [(10_000, 20_001)])
