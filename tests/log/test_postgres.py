"""What is particular to PostgreSQL."""

import re
import shutil
import subprocess
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from psycopg_pool import ConnectionPool

from tablewright.log.errors import LogError, LogUnavailable, LogUnreadable
from tablewright.log.location import is_postgres, open_log
from tablewright.log.postgres import schema as postgres_schema
from tablewright.log.values import PAGE, StoredGame, new_identity
from tablewright.match.duties import Due, Duty
from tests.certificates import make_certificates
from tests.failures.bots import wait_until
from tests.log.chains import SEED, add_game, after, game_id, link
from tests.postgres import PASSWORD, Postgres, give_to_postgres, shared_postgres
from tests.programs import ROOT, require


@pytest.fixture
def postgres():
    return shared_postgres()


@pytest.fixture
def url(postgres):
    return postgres.new_database()


def fault_of(store):
    try:
        store.check()
    except LogUnavailable as error:
        return str(error)
    return ""


def is_healthy(store):
    return not fault_of(store)


def disconnect(postgres, url):
    backends = f"pg_stat_activity WHERE datname = '{url.rpartition('/')[2]}'"
    assert postgres.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM {backends}")


def set_default(postgres, url, setting):
    postgres.execute(f"ALTER DATABASE {url.rpartition('/')[2]} SET {setting}")


@pytest.mark.parametrize(("default", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_every_commit_is_durable_and_a_stronger_setting_is_kept(postgres, url, default, used):
    set_default(postgres, url, f"synchronous_commit = {default}")
    open_log(url, writable=True).close()
    # A deferred trigger runs as the transaction commits.
    postgres.execute(
        """CREATE TABLE seen (name text, setting text);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO seen VALUES (TG_TABLE_NAME, current_setting('synchronous_commit')); RETURN NULL;
        END $$;"""
        + "".join(
            f"""CREATE CONSTRAINT TRIGGER note AFTER INSERT OR UPDATE ON tablewright.{table}
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note();"""
            for table in ("entries", "heartbeat", "public_keys", "identity")
        ),
        url,
    )
    with open_log(url, writable=True) as store:
        with store.maintenance.fill(new_identity()):
            pass
        add_game(store, 1)
        for position in range(12):  # Long enough for the statement to be prepared.
            store.append([after(link(1, position))._replace(due=Due(Duty.BOT, 0))])
            store.schedule.claim(Duty.BOT, 0, 0, 1, 1)  # Its lesser setting must not outlast it.
            store.heartbeat.beat(position, 2000, 0)
        store.add_public_key("k1", b"one")
    assert postgres.execute("SELECT *, count(*) FROM seen GROUP BY 1, 2 ORDER BY 1", url) == [
        ("entries", used, 13),
        ("heartbeat", used, 12),
        ("identity", used, 1),
        ("public_keys", used, 1),
    ]


def test_batches_that_overlap_in_opposite_orders_do_not_deadlock(postgres, url):
    set_default(postgres, url, "default_transaction_isolation = serializable")
    with open_log(url, writable=True) as one, open_log(url, writable=True) as other:
        for number in range(3):
            add_game(one, number)
        batches = [
            [after(link(number, 0), name, ends_game=True) for number in order]
            for name, order in [(b"one", [0, 1, 2]), (b"other", [2, 1, 0])]
        ]
        # Both batches are held up halfway, by a third writer that then gives way.
        with psycopg.connect(url) as third, ThreadPoolExecutor(2) as threads:
            third.execute(
                "INSERT INTO tablewright.entries VALUES (%s, 1, '', '', '', 2)", [game_id(1)]
            )
            results = [
                threads.submit(one.append, batches[0]),
                threads.submit(other.append, batches[1]),
            ]
            waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
            wait_until(lambda: postgres.execute(waiting) == [(2,)], "both wait")
            third.rollback()
    assert sorted(result.result() for result in results) == [[False] * 3, [True] * 3]


def test_a_batch_is_one_transaction(postgres, url):
    with open_log(url, writable=True) as store:
        for number in range(PAGE):
            add_game(store, number)
        store.append([after(link(number, 0), ends_game=True) for number in range(PAGE)])
    writers = """SELECT xmin::text FROM tablewright.entries WHERE position = 1
        UNION SELECT xmin::text FROM tablewright.games"""
    assert len(postgres.execute(writers, url)) == 1


def test_a_batch_sends_one_notification_of_the_entries_that_went_in(url):
    with open_log(url, writable=True) as store, psycopg.connect(url, autocommit=True) as listener:
        for number in range(3):
            add_game(store, number)
        listener.execute("LISTEN tablewright")
        store.append([after(link(2, 0)), after(link(1, 0, b"another history")), after(link(0, 0))])
        store.append([after(link(2, 0))])
        store.append([after(link(2, 1), ends_game=True)])
        payloads = [each.payload for each in listener.notifies(timeout=30, stop_after=2)]
    assert payloads == [f"{game_id(0)}:1 {game_id(2)}:1", f"{game_id(2)}:2"]


def test_replicas_that_start_together_migrate_once_and_keep_the_games(postgres, url, monkeypatch):
    with open_log(url, writable=True) as store:
        add_game(store, 1)
    later = "SELECT pg_sleep(0.2); ALTER TABLE tablewright.games ADD COLUMN later text"
    monkeypatch.setattr(postgres_schema, "_MIGRATIONS", [*postgres_schema._MIGRATIONS, later])
    version = postgres_schema.SCHEMA_VERSION + 1
    for module in ("postgres.database", "postgres.schema"):
        monkeypatch.setattr(f"tablewright.log.{module}.SCHEMA_VERSION", version)
    together = threading.Barrier(4)

    def start(_):
        together.wait()
        with open_log(url, writable=True) as replica:
            return replica.identity, replica.catalogue.count()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(start, range(4))) == [(store.identity, 1)] * 4
    assert postgres.execute("SELECT schema_version FROM tablewright.identity", url) == [(version,)]


def test_a_newer_schema_is_refused_even_by_a_replica_that_is_running(postgres, url):
    with open_log(url, writable=True) as running:
        postgres.execute("UPDATE tablewright.identity SET schema_version = 99", url)
        with pytest.raises(LogUnreadable, match=r"schema version 99.* Upgrade Tablewright"):
            running.check()
    for writable in (False, True):
        with pytest.raises(LogUnreadable, match=r"schema version 99.* Upgrade Tablewright"):
            open_log(url, writable=writable)


def test_another_programs_tables_are_left_alone(postgres, url):
    postgres.execute("CREATE TABLE games (name text)", url)
    open_log(url, writable=True).close()
    postgres.execute("DROP SCHEMA tablewright CASCADE; CREATE SCHEMA tablewright", url)
    postgres.execute("ALTER TABLE games SET SCHEMA tablewright", url)
    with pytest.raises(LogUnreadable, match="not a Tablewright log"):
        open_log(url, writable=True)


def test_a_role_needs_only_the_schema_to_write_and_only_select_to_read(postgres, url):
    database = url.rpartition("/")[2]
    admin = postgres.url(database)
    postgres.execute(
        f"""CREATE ROLE referee LOGIN PASSWORD '{PASSWORD}';
        CREATE ROLE auditor LOGIN PASSWORD '{PASSWORD}';
        CREATE SCHEMA tablewright AUTHORIZATION referee""",
        admin,
    )
    with open_log(postgres.url(database, "referee"), writable=True) as store:
        add_game(store, 1)
    with pytest.raises(LogUnavailable, match="permission denied"):
        open_log(postgres.url(database, "auditor"), writable=False)
    postgres.execute(
        """GRANT USAGE ON SCHEMA tablewright TO auditor;
        GRANT SELECT ON ALL TABLES IN SCHEMA tablewright TO auditor""",
        admin,
    )
    with open_log(postgres.url(database, "auditor"), writable=False) as store:
        store.check()
        assert (store.catalogue.count(), store.last(game_id(1)).position) == (1, 0)


def test_a_replica_stops_creating_games_once_another_log_fills_its_empty_one(url):
    with open_log(url, writable=True) as replica, open_log(url, writable=True) as restorer:
        with restorer.maintenance.fill(new_identity()):
            pass
        with pytest.raises(LogUnavailable, match="Another log has taken the place"):
            add_game(replica, 1)
        assert not is_healthy(replica)
        assert restorer.catalogue.count() == 0


def test_a_database_that_publishes_all_its_tables_takes_a_log(postgres, url):
    admin = postgres.url(url.rpartition("/")[2])
    postgres.execute("CREATE PUBLICATION everything FOR ALL TABLES", admin)
    open_log(url, writable=True).close()
    # As in a log that was made before the publication, by release 1.
    postgres.execute("ALTER TABLE tablewright.identity REPLICA IDENTITY DEFAULT", url)
    with open_log(url, writable=True) as store:
        with store.maintenance.fill(new_identity()):
            pass
        assert add_game(store, 1)
        assert store.append([after(link(1, 0), ends_game=True)]) == [True]
        fail_a_write(store)
        store.check()


def fail_a_write(store):
    with pytest.raises(LogUnavailable):
        store.add_public_key(None, b"")


def test_a_server_turns_healthy_again_while_pg_dump_holds_its_locks(postgres, url):
    with open_log(url, writable=True) as store:
        with store.maintenance.fill(new_identity()) as filling:  # More than a pipe holds.
            filling.add_game(StoredGame(game_id(1), 0, SEED), [link(1, 0, bytes(2**20))])
        pg_dump = Path(require("initdb")).resolve().with_name("pg_dump")
        with subprocess.Popen([pg_dump, url], stdout=subprocess.PIPE) as dump:
            held = "SELECT 1 FROM pg_locks WHERE relation = 'tablewright.probe'::regclass"
            wait_until(lambda: postgres.execute(held, url), "pg_dump has its locks")
            fail_a_write(store)
            store.check()
            assert (dump.poll(), postgres.execute(held, url)) == (None, [(1,)])
            dump.communicate()


def test_the_manuals_url_verifies_the_server(tmp_path):
    page = (ROOT / "docs/log.md").read_text(encoding="utf-8")
    [options] = re.findall(r"@HOST/tablewright(\?sslmode=verify-full\S*)'", page)
    ours, strangers = make_certificates(tmp_path / "ours"), make_certificates(tmp_path / "other")
    with Postgres() as postgres:
        for setting, file in [
            ("ssl_cert_file", ours.server_cert),
            ("ssl_key_file", ours.server_key),
        ]:
            copy = Path(shutil.copy(file, postgres.folder))
            copy.chmod(0o600)
            give_to_postgres(copy)
            postgres.execute(f"ALTER SYSTEM SET {setting} = '{copy}'")
        postgres.execute("ALTER SYSTEM SET ssl = on")
        postgres.restart()
        url = postgres.url() + options
        open_log(url.replace("/PATH/ca.pem", str(ours.ca)), writable=True).close()
        with pytest.raises(LogUnavailable, match="SSL error"):
            open_log(url.replace("/PATH/ca.pem", str(strangers.ca)), writable=True)


def test_a_standby_can_be_read_and_a_writer_finds_the_primary_after_a_failover():
    with (
        Postgres(synchronous_commit="remote_apply") as primary,
        Postgres(standby_of=primary, wal_receiver_status_interval=1) as standby,
    ):
        both = primary.url().replace("@", f"@127.0.0.1:{standby.port},")
        with open_log(both, writable=True) as store:
            primary.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
            primary.execute("SELECT pg_reload_conf()")
            state = "SELECT sync_state FROM pg_stat_replication"
            wait_until(lambda: primary.execute(state) == [("sync",)], "the standby is in step")
            assert add_game(store, 1)
            with open_log(standby.url(), writable=False) as reader:
                assert reader.catalogue.count() == 1
            with pytest.raises(LogUnavailable, match="read-only"):
                open_log(standby.url(), writable=True)
            # As through a proxy that has been pointed at the standby.
            with (
                open_log(standby.url() + "?target_session_attrs=any", writable=True) as misled,
                pytest.raises(LogUnavailable, match="read-only"),
            ):
                misled.check()

            primary.stop(crash=True)
            assert not is_healthy(store)
            standby.execute("SELECT pg_promote()")
            wait_until(lambda: is_healthy(store), "the standby has taken over")
            assert store.append([after(link(1, 0))]) == [True]


def test_in_an_outage_calls_are_refused_without_each_waiting_for_a_connection(
    postgres, url, monkeypatch
):
    database, waits, getconn = url.rpartition("/")[2], [], ConnectionPool.getconn
    with open_log(url, writable=True) as store:
        store.check()
        postgres.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS false")
        disconnect(postgres, url)
        wait_until(
            lambda: "not currently accepting connections" in fault_of(store), "the cause is told"
        )
        monkeypatch.setattr(
            ConnectionPool, "getconn", lambda pool, wait: waits.append(wait) or getconn(pool, wait)
        )
        assert not any(is_healthy(store) for _ in range(100))
        assert sum(waits) < 5
        postgres.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")
        wait_until(lambda: is_healthy(store), "the outage is over")


def test_connections_that_died_while_idle_cost_no_call(postgres, url):
    with open_log(url, writable=True) as store:
        add_game(store, 1)
        disconnect(postgres, url)
        assert store.append([after(link(1, 0))]) == [True]


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://postgres:hush-hush@{address}/postgres",
        "postgres://postgres:hush%40hush@{address}/postgres",
        "postgresql://{address}/postgres?user=postgres&password=hush",
        "postgresql://{address}/postgres?user=postgres&%70assword=hush&sslpassword=hush",
        "postgresql://{address}/postgres?user=postgres&password=hush&hush=hush",
        "postgresql://{address}?password=hush@hush",
        "postgresql://{address}/postgres?sslmode=disable;password=hush",
        "postgresql://{address}/postgres&password=hush",
        "postgresql://postgres:hush@hush@{address}/postgres",
        "postgresql://postgres:hush/hush@{address}/postgres",
        "postgresql://postgres:1234/hush@{address}/postgres",
        "postgresql://postgres:hush?hush#hush@{address}/postgres",
        "postgresql://postgres:hush%zz@{address}/postgres",
        "postgresql://postgres:hush%ff@{address}/postgres",
        "postgresql://postgres:hush hush@{address}/postgres",
        "postgresql://postgres:hush\udcff@{address}/postgres",
        "postgresql://postgres:hush@[::1/postgres",
        "postgresql://postgres:hush@{address}/postgres?connect_timeout=soon",
        "postgresql://postgres:hush",
        "postgresql:/postgres:hush@{address}/postgres",
        "postgresql+psycopg://postgres:hush@{address}/postgres",
        "POSTGRESQL://postgres:hush@{address}/postgres",
        " postgresql://postgres:hush@{address}/postgres",
        "jdbc:postgresql://{address}/postgres?password=hush",
        "host=127.0.0.1 password = hush",
    ],
)
def test_no_error_shows_the_password(postgres, form):
    url = form.format(address=f"127.0.0.1:{postgres.port}")
    assert is_postgres(url)
    with pytest.raises(LogError) as refusal:
        open_log(url, writable=True)
    assert "hush" not in "".join(traceback.format_exception(refusal.value))
    assert "\n" not in str(refusal.value)


def test_the_location_names_the_database_without_the_password(postgres, url):
    name = url.rpartition("/")[2]
    address = f"127.0.0.1:{postgres.port}"
    for form in [url, f"postgres://{address}/{name}?password={PASSWORD}&user={name}"]:
        with open_log(form, writable=True) as store:
            assert store.location == f"postgresql://{name}@{address}/{name}"
