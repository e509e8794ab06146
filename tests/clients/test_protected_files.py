"""No save of any client replaces a server's secrets or its log."""

import json
import os
import sqlite3
from contextlib import closing

import pytest

from tablewright.referee.keys.keyring import Keyring, Status, format_keys, new_key, parse_keys
from tests.clients.drivers import DRIVERS, Driver, driver_command
from tests.programs import require

SAVES = [
    {"do": "save_public_keys"},
    {"do": "save", "game": "refereed", "kind": "record"},
    {"do": "save", "game": "refereed", "kind": "receipt"},
    {"do": "save", "game": "open", "kind": "sheet"},
]
KEYS = format_keys(Keyring([new_key(Status.ACTIVE)]))
LAYOUTS = [
    KEYS,
    "\r\n\t " + KEYS.replace(": ", "\r\n:\t"),
    json.dumps({"note": "∀ 北", "limit": float("inf"), **json.loads(KEYS)}, ensure_ascii=False),
    json.dumps({"note": "x" * 100_000, **json.loads(KEYS)}),
    KEYS.replace("format", r"f\u006Frmat").replace("-keys", r"\u002dkeys"),
]
ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.fixture(scope="module", params=DRIVERS)
def client(request, server):
    command = driver_command(request.param)
    if os.geteuid() == 0:  # Root could otherwise read any file.
        command = [require("setpriv"), "--bounding-set=-dac_override,-dac_read_search", *command]
    with Driver(command) as driver:
        driver.ask("connect", address=server.address)
        driver.ask("create", game="open", request={"ruleset": "pepper", "open": {}})
        driver.ask("create", game="refereed", request={"ruleset": "pepper"})
        driver.ask("apply", game="refereed", action={"abort": {}})
        yield driver


def files_in(folder):
    return {path: (path.is_symlink(), path.read_bytes()) for path in folder.iterdir()}


def assert_refused(client, path, why):
    before = files_in(path.parent)
    for save in SAVES:
        client.send(save | {"path": str(path)})
        message = client.answer()["error"]["message"]
        assert why in message
        assert path.name in message
    assert files_in(path.parent) == before


def link_to(path):
    link = path.with_name(f"link to {path.name}.json")
    link.symlink_to(path.name)
    return link


def test_secret_keys_are_kept_in_every_form_that_the_server_reads(client, tmp_path):
    path = tmp_path / "keys.json"
    link = link_to(path)
    for layout in LAYOUTS:
        for encoding in ENCODINGS:
            for mark in ("", "\N{BYTE ORDER MARK}"):
                path.write_bytes((mark + layout).encode(encoding))
                parse_keys(path.read_bytes(), path.name)
                assert_refused(client, path, "it is a server's secret key file")
    assert_refused(client, link, "it is a server's secret key file")


def test_damaged_secret_keys_and_the_api_key_are_kept(client, tmp_path):
    (tmp_path / "keys.json").write_text(KEYS[:-9])
    (tmp_path / "api-key").write_text("a secret\n")
    assert_refused(client, tmp_path / "keys.json", "it is a server's secret key file")
    assert_refused(client, tmp_path / "api-key", "it is a server's API key")


def test_a_database_and_its_side_files_are_kept(client, tmp_path):
    log, stray = tmp_path / "log", tmp_path / "stray"
    with closing(sqlite3.connect(log)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE entries (entry)")
        for path in (log, tmp_path / "log-wal", tmp_path / "log-shm"):
            assert_refused(client, path, "a database")
            link = link_to(path)
            assert_refused(client, link, "a database")
            link.unlink()
        stray.write_bytes((tmp_path / "log-wal").read_bytes())
    for name in ("log", "log-wal", "log-shm", "log-journal", "stray"):
        assert_refused(client, tmp_path / name, "a database")


def test_a_file_that_cannot_be_read_is_kept(client, tmp_path):
    path = tmp_path / "unreadable"
    path.write_text("unknown")
    path.chmod(0o200)
    for save in SAVES:
        client.send(save | {"path": str(path)})
        assert "it cannot be checked" in client.answer()["error"]["message"]
    path.chmod(0o600)
    assert files_in(tmp_path) == {path: (False, b"unknown")}


@pytest.mark.parametrize("name", ["keys.json", "club-journal"])
def test_any_other_file_is_replaced_whatever_its_name(client, tmp_path, name):
    path = tmp_path / name
    (tmp_path / "club").write_text("Not a database.")
    for older in ("{", 'Keys have "format": "tablewright-keys".', '{"note": "tablewright-keys"}'):
        path.write_text(older)
        for save in SAVES:
            client.ask(**save, path=str(path))
        assert "game pepper" in path.read_text()
