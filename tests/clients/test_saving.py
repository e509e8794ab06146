"""A save of any client replaces only an empty file, or one of the kind that it saves."""

import json
import os
import sqlite3
from base64 import b64decode
from contextlib import closing

import pytest

from tablewright_client import PlayerKey
from tests.clients.building import ROOT
from tests.clients.drivers import DRIVERS, Driver, driver_command
from tests.programs import require

SAVES = {
    "public-keys": {"do": "save_public_keys"},
    "record": {"do": "save", "game": "refereed", "kind": "record"},
    "receipt": {"do": "save", "game": "refereed", "kind": "receipt"},
    "sheet": {"do": "save", "game": "open", "kind": "sheet"},
}
STORED = ROOT / "tests/compatibility/v1"
OLDER = {
    "public-keys": (STORED / "public-keys.json").read_bytes(),
    "record": (STORED / "ginny-o.record.jsonl").read_bytes(),
    "receipt": (STORED / "ginny-o.receipt.json").read_bytes(),
    "sheet": (STORED / "ginny-o.sheet.txt").read_bytes(),
}
PLAYER_KEY = {  # From docs/records.md.
    "format": "tablewright-player-key",
    "version": 1,
    "public_key": "gTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5Q=",
    "private_key": "AgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgI=",
}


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


def failure(client, kind, path):
    client.send(SAVES[kind] | {"path": str(path)})
    message = client.answer()["error"]["message"]
    assert path.name in message
    return message


def assert_kept(client, path, kinds=SAVES):
    before = files_in(path.parent)
    for kind in kinds:
        assert f"it is neither empty nor a {kind} file" in failure(client, kind, path)
    assert files_in(path.parent) == before


def test_an_empty_file_or_one_of_the_same_kind_is_replaced(client, tmp_path):
    for kind, save in SAVES.items():
        new, path = tmp_path / f"new {kind}", tmp_path / kind
        client.ask(**save, path=str(new))
        for older in (b"", OLDER[kind], OLDER[kind].replace(b"\n", b"\r\n"), new.read_bytes()):
            path.write_bytes(older)
            client.ask(**save, path=str(path))
            assert path.read_bytes() == new.read_bytes()


def test_a_saved_file_of_another_kind_is_kept(client, tmp_path):
    for kind, older in OLDER.items():
        (tmp_path / kind).write_bytes(older)
        assert_kept(client, tmp_path / kind, SAVES.keys() - {kind})


def test_secret_keys_and_any_other_file_are_kept_even_behind_a_link(client, tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    link.symlink_to(path.name)
    for content in (
        (STORED / "keys.json").read_bytes(),
        json.dumps(PLAYER_KEY).encode(),
        b"an API key\n",
        b"game night is on Friday\n",
        b'Receipts have {"format": "tablewright-receipt"}.',
        b"# With my notes\n" + OLDER["sheet"],
        b"\xff\xfe\0",
    ):
        path.write_bytes(content)
        assert_kept(client, path)
        assert_kept(client, link)


def test_a_database_in_use_and_its_side_files_are_kept(client, tmp_path):
    with closing(sqlite3.connect(tmp_path / "log")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE entries (entry)")
        for name in ("log", "log-wal", "log-shm"):
            assert_kept(client, tmp_path / name)


def test_a_file_that_cannot_be_read_is_kept(client, tmp_path):
    path = tmp_path / "unreadable"
    path.write_bytes(OLDER["receipt"])
    path.chmod(0o200)
    assert "denied" in failure(client, "receipt", path).lower()
    path.chmod(0o600)
    assert files_in(tmp_path) == {path: (False, OLDER["receipt"])}


def test_a_players_key_is_saved_for_its_owner_alone(client, tmp_path):
    path, link, empty = tmp_path / "key", tmp_path / "link", tmp_path / "empty"
    link.symlink_to(path.name)
    empty.touch(0o644)
    public_key = b64decode(client.ask("new_key", key="ann")["publicKey"])
    for each in (path, path, link, empty):
        client.ask("save_key", key="ann", path=str(each))
        assert each.stat().st_mode & 0o777 == 0o600
        assert PlayerKey.load(each).public_key == public_key
    assert set(tmp_path.iterdir()) == {path, link, empty}


def test_a_players_key_replaces_no_other_key_or_file(client, tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    link.symlink_to(path.name)
    client.ask("new_key", key="ann")
    for content in (json.dumps(PLAYER_KEY).encode(), OLDER["receipt"], b"\xff\xfe\0"):
        path.write_bytes(content)
        before = files_in(tmp_path)
        for each in (path, link):
            client.send({"do": "save_key", "key": "ann", "path": str(each)})
            assert each.name in client.answer()["error"]["message"]
        assert files_in(tmp_path) == before


def test_a_file_that_is_no_key_is_refused_with_the_cause_and_without_its_secret(client, tmp_path):
    path, secret = tmp_path / "key", PLAYER_KEY["private_key"]
    spoilt = [
        ("format", "tablewright-receipt"),
        ("version", 2),
        ("public_key", secret),
        ("private_key", secret.removesuffix("=")),
        ("private_key", secret.replace("I=", "J=")),  # The same bytes, to a lenient decoder.
        ("private_key", secret[4:]),
        ("private_key", None),
    ]
    texts = [(name, json.dumps(PLAYER_KEY | {name: value})) for name, value in spoilt]
    for cause, text in [*texts, ("JSON", json.dumps(PLAYER_KEY)[:-1]), ("JSON", secret)]:
        path.write_text(text)
        client.send({"do": "load_key", "key": "ann", "path": str(path)})
        message = client.answer()["error"]["message"]
        assert cause in message
        assert secret[:8] not in message
