"""From earlier schemas to the latest, on both stores."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock

import psycopg
import pytest

from tablewright.log.errors import LogError, LogUnavailable, LogUnreadable
from tablewright.log.ledger import LeafRow
from tablewright.log.location import is_postgres, open_log
from tablewright.log.postgres import schema as postgres_schema
from tablewright.log.sqlite.moving import Destination, MovingSqliteStore
from tablewright.log.values import StoredGame
from tablewright.match.duties import Due, Duty
from tests.compatibility.make import SETS, stored_log
from tests.failures.bots import wait_until
from tests.log import schema_1
from tests.log.chains import SEED, after, contents, game_id, link
from tests.log.editing import edit, opened
from tests.postgres import PASSWORD, new_log, shared_postgres
from tests.replay.command_line import run

GAME = StoredGame(game_id(1), 0, SEED, "")


def released(log):
    """It has one running game, of two entries."""
    with opened(log) as database:
        schema_1.make_tables(database)
        schema_1.create(database, 1)
        schema_1.append(database, 1, 1)
    return log


def version_of(log):
    query = "SELECT schema_version FROM identity" if is_postgres(log) else "PRAGMA user_version"
    return edit(log, query)[0][0]


def test_a_reader_takes_schema_1_as_it_is(log):
    with open_log(released(log), writable=False) as store:
        store.check()
        assert (store.keeps_derived, store.identity) == (False, schema_1.IDENTITY)
        assert (store.game(game_id(1)), list(store.catalogue.games()), store.catalogue.count()) == (
            GAME,
            [GAME],
            1,
        )
        assert store.catalogue.newest(None, None, (1, ""), 5) == [GAME]
        assert store.catalogue.newest("ann", None, (1, ""), 5) == []
        rows = store.catalogue.rows_of(game_id(1))
        assert contents(rows.links) == contents([link(1, 0), link(1, 1)])
        assert (rows.seed, rows.owner, rows.due, rows.snapshots) == (SEED, "", [], [])
        assert (store.snapshots.latest(game_id(1), 99), store.catalogue.strays()) == (
            None,
            ([], 0, ()),
        )
        assert (store.schedule.soonest(), store.schedule.timed_games("")) == ({}, [])
        assert (store.keeps_ledger, store.ledger.head(), store.ledger.queued(9)) == (
            False,
            None,
            [],
        )
    assert version_of(log) == 1


def test_writers_that_start_together_migrate_a_log_whose_games_then_go_on(log):
    one_at_a_time = Lock()  # Of the same bytes in a race, PostgreSQL tells the loser False.

    def start(_):
        with open_log(log, writable=True) as store, one_at_a_time:
            move = after(link(1, 1))._replace(due=Due(Duty.BOT, 5))
            return (
                store.identity,
                store.game(game_id(1)),
                store.append([move]),
                store.schedule.soonest(),
            )

    released(log)
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(start, range(3)))
    assert results == [(schema_1.IDENTITY, GAME, [True], {Duty.BOT: 5})] * 3
    assert version_of(log) == 4


def test_a_released_server_that_is_still_running_can_write_no_more(log):
    with opened(released(log)) as old:
        if not old.is_postgres:
            old.execute("PRAGMA journal_mode = WAL")
        for number in range(2, 10):  # Often enough for the statements to be prepared.
            schema_1.create(old, number)
            schema_1.append(old, 1, number)
        with open_log(log, writable=True) as store:
            with pytest.raises((sqlite3.Error, psycopg.Error), match="column"):
                schema_1.create(old, 10)
            with pytest.raises((sqlite3.Error, psycopg.Error), match="column"):
                schema_1.append(old, 1, 10)
            assert (store.catalogue.count(), store.last(game_id(1)).position) == (9, 9)


@pytest.mark.parametrize("schema", [2, 3])
def test_a_later_server_that_is_still_running_can_write_no_more(log, tmp_path, schema):
    files = shutil.copytree(SETS / f"v{schema}", tmp_path / "set")
    stored = stored_log(files, "postgres" if is_postgres(log) else "sqlite")
    with opened(stored) as old:
        old.insert("entries", (game_id(1), 0, b"", b"", b"", schema))
        open_log(str(stored), writable=True).close()
        with pytest.raises((sqlite3.Error, psycopg.Error), match="a later release has upgraded"):
            old.insert("entries", (game_id(1), 1, b"", b"", b"", schema))
    assert bool(edit(stored, "SELECT 1 FROM snapshots")) == (schema == 3)


def test_a_migration_that_fails_halfway_leaves_schema_1_and_can_be_repeated(log):
    edit(released(log), "CREATE TABLE downtimes (in_the_way integer)")
    with pytest.raises(LogError, match="downtimes"):
        open_log(log, writable=True)
    with opened(log) as old:
        schema_1.create(old, 2)
        schema_1.append(old, 1, 2)
        old.execute("DROP TABLE downtimes")
    assert version_of(log) == 1
    with open_log(log, writable=True) as store:
        assert store.append([after(link(1, 2))]) == [True]


@pytest.mark.parametrize("mark", ["is_backup = 1", "moved_to = 'elsewhere'"])
def test_a_backup_or_a_moved_log_is_not_migrated(tmp_path, mark):
    log = released(new_log("sqlite", tmp_path))
    edit(log, f"UPDATE identity SET {mark}")
    before = Path(log).read_bytes()
    with pytest.raises(LogUnreadable, match="can only be read"):
        open_log(log, writable=True)
    assert Path(log).read_bytes() == before


def test_the_source_of_a_move_is_marked_but_not_migrated(tmp_path):
    log = released(new_log("sqlite", tmp_path))
    with MovingSqliteStore(Path(log)) as source:
        assert (source.keeps_derived, source.catalogue.rows_of(game_id(1)).seed) == (False, SEED)
        source.mark_as_moved(Destination("elsewhere", b"id"))
    assert (version_of(log), edit(log, "SELECT moved_to FROM identity")) == (1, [("elsewhere",)])


def test_a_log_that_is_given_as_a_target_by_mistake_is_refused_and_not_migrated(log, tmp_path):
    source = released(str(tmp_path / "source.sqlite"))
    assert run("keys", "init", "--data", tmp_path).exit_code == 0
    commands = [("restore", source, "--log", released(log), "--data", tmp_path)]
    commands += [("move-log", "--log", source, "--to", log)] * is_postgres(log)
    for command in commands:
        assert "already holds games" in run(*command).stderr
    assert (version_of(source), version_of(log)) == (1, 1)


def test_a_target_of_schema_2_that_holds_games_is_not_migrated_either(log, tmp_path):
    files = shutil.copytree(SETS / "v2", tmp_path / "set")
    target = str(stored_log(files, "postgres" if is_postgres(log) else "sqlite"))
    source = released(str(tmp_path / "source.sqlite"))
    commands = [("restore", source, "--log", target, "--data", files)]
    commands += [("move-log", "--log", source, "--to", target)] * is_postgres(log)
    for command in commands:
        assert "already holds games" in run(*command).stderr
        assert version_of(target) == 2


def test_a_postgres_migration_gives_way_to_a_write_that_is_under_way(tmp_path):
    log = released(new_log("postgres", tmp_path))
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'games'::regclass"
    with ThreadPoolExecutor(1) as thread, opened(log) as old:
        old.execute("BEGIN; LOCK games IN ROW EXCLUSIVE MODE")
        opening = thread.submit(open_log, log, writable=True)
        wait_until(lambda: edit(log, waiting), "the migration waits")
        schema_1.create(old, 2)
        old.execute("COMMIT")
    with opening.result() as store:
        assert store.catalogue.count() == 2


def test_a_postgres_log_that_stays_in_use_is_not_migrated(tmp_path, monkeypatch):
    log = released(new_log("postgres", tmp_path))
    monkeypatch.setattr(postgres_schema, "_LOCK_SECONDS", 0.1)
    with opened(log) as dump:
        dump.execute("BEGIN; LOCK entries IN ACCESS SHARE MODE")
        with pytest.raises(LogUnavailable, match="in use, so its schema cannot be upgraded"):
            open_log(log, writable=True)
    assert version_of(log) == 1


def test_a_postgres_role_that_could_read_the_log_still_can(tmp_path):
    log, postgres = released(new_log("postgres", tmp_path)), shared_postgres()
    postgres.execute(f"""CREATE ROLE "Old-reader" LOGIN PASSWORD '{PASSWORD}'""")
    edit(log, 'GRANT USAGE ON SCHEMA tablewright TO "Old-reader"')
    edit(log, 'GRANT SELECT ON ALL TABLES IN SCHEMA tablewright TO "Old-reader"')
    open_log(log, writable=True).close()
    with open_log(postgres.url(log.rpartition("/")[2], "Old-reader"), writable=False) as store:
        assert (store.keeps_derived, store.catalogue.rows_of(game_id(1)).seed) == (True, SEED)


def test_a_postgres_role_that_could_serve_still_can_and_all_tables_stay_published(tmp_path):
    log, postgres = released(new_log("postgres", tmp_path)), shared_postgres()
    database = log.rpartition("/")[2]
    postgres.execute("CREATE PUBLICATION everything FOR ALL TABLES", postgres.url(database))
    postgres.execute(f"CREATE ROLE old_server LOGIN PASSWORD '{PASSWORD}'")
    edit(log, "GRANT USAGE ON SCHEMA tablewright TO old_server")
    edit(
        log,
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA tablewright TO old_server",
    )
    open_log(log, writable=True).close()
    with open_log(postgres.url(database, "old_server"), writable=True) as store:
        assert store.append([after(link(1, 1), ends_game=True)]) == [True]
        queued = store.ledger.queued(9)
        assert [each.kind for each in queued] == ["start", "end"]
        row = LeafRow(0, game_id(1), "", b"leaf", b"hashes", None)
        assert store.ledger.extend([row], queued, [game_id(1)])
        assert (store.ledger.rows(0), store.ledger.queued(9)) == ([row], [])
