import select
import signal
import subprocess
import sys

import click
import pytest

from tablewright_client import Client, Unavailable
from tablewright_replay.remote.private_server import private_server

# The server inherits a copy of stdout, so that pipe ends only when the server has gone too.
PARENT = """
import functools, os, subprocess, sys, time
from pathlib import Path
from tablewright_replay.remote.private_server import private_server

witness = os.dup(1)
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[witness])
with private_server(Path(sys.argv[1])) as server:
    print(server.address, flush=True)
    time.sleep(300)
"""


def test_it_ignores_the_real_servers_settings_and_stops_with_its_block(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLEWRIGHT_API_KEY", "the real server's own key")
    monkeypatch.setenv("TABLEWRIGHT_LOG", "none")
    with private_server(tmp_path) as server, Client(server.address, retry_for=0) as client:
        assert server.address.startswith("127.0.0.1:")
        assert client.create_game("pepper").position == 0
    assert (tmp_path / "log.sqlite").exists()
    with Client(server.address, retry_for=0) as client, pytest.raises(Unavailable):
        client.rulesets()


def test_it_does_not_outlive_a_parent_that_is_killed(tmp_path):
    command = [sys.executable, "-c", PARENT, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        try:
            with Client(parent.stdout.readline().strip()) as client:
                assert client.rulesets()
        finally:
            parent.send_signal(signal.SIGKILL)
        assert select.select([parent.stdout], [], [], 60)[0]
        assert parent.stdout.read() == ""


def test_a_server_that_cannot_start_gives_its_cause(tmp_path):
    (tmp_path / "log.sqlite").write_text(
        "This is no database, though it is long enough for one. " * 9
    )
    with (
        pytest.raises(click.ClickException, match=r"did not start: .*log\.sqlite"),
        private_server(tmp_path),
    ):
        pass
