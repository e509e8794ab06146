"""A log behind a real PgBouncer."""

import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.operation.club import Club, Table
from tests.postgres import PASSWORD, as_postgres, give_to_postgres, shared_postgres
from tests.programs import require
from tests.server.calls import eventually
from tests.servers import free_ports

CHANGED_SETTINGS = (
    "SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'"
)


@contextmanager
def pooled(log, mode, sessions):
    """The URL of the same log, through a pooler."""
    url, [port] = urlsplit(log), free_ports(1)
    through = log.replace(f":{url.port}/", f":{port}/")

    def is_up():
        with suppress(psycopg.OperationalError), psycopg.connect(through):
            return True

    with tempfile.TemporaryDirectory() as folder:
        give_to_postgres(folder)
        Path(folder, "users").write_text(f'"{url.username}" "{PASSWORD}"')
        Path(folder, "settings").write_text(
            f"[databases]\n* = host=127.0.0.1 port={url.port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = plain\nauth_file = users\npool_mode = {mode}\ndefault_pool_size = {sessions}\n"
        )
        command = as_postgres(require("pgbouncer"), "--quiet", "settings")
        with subprocess.Popen(command, cwd=folder) as pooler:
            try:
                eventually(is_up)
                yield through
            finally:
                pooler.terminate()


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path, shared_postgres().new_database())
    club.add_game()
    return club


@pytest.mark.parametrize(
    ("mode", "sessions"), [("transaction", 1), ("transaction", 9), ("statement", 9)]
)
def test_a_pooler_that_shares_sessions_is_refused_and_keeps_no_setting(club, mode, sessions):
    with pooled(club.log, mode, sessions) as url:
        behind = Club(club.folder, url, club.keys_file)
        assert "put the pooler in session mode" in behind.run("audit", exit_code=2)
        with pytest.raises(RuntimeError, match="put the pooler in session mode"):
            behind.serve()
        with psycopg.connect(url, autocommit=True) as next_client:
            changed = {name for (name,) in next_client.execute(CHANGED_SETTINGS)}
        assert changed <= {"client_encoding"}  # The pooler sets that afresh for each client.


def test_a_pooler_in_session_mode_serves_and_audits(club):
    with pooled(club.log, "session", 20) as url:
        behind = Club(club.folder, url, club.keys_file)
        with behind.serve() as server:
            table = Table(server)
            table.move(server)
            assert "2 sound" in behind.run("audit")
            table.finish(server)
