"""What no command may replace."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tablewright.protected_files import check_replaceable
from tablewright.referee.keys.keyring import Keyring, Status, format_keys, new_key, parse_keys

KEYS = format_keys(Keyring([new_key(Status.ACTIVE)]))


def cause(path, *inputs):
    with pytest.raises(OSError, match=r"never replaced|cannot be checked") as raised:
        check_replaceable(path, inputs)
    assert raised.value.filename == str(path)
    return raised.value.strerror


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32-le"])
def test_secret_keys_are_known_in_any_form_that_a_server_reads(tmp_path, encoding):
    reordered = json.dumps(dict(reversed(json.loads(KEYS).items())))
    (tmp_path / "link").symlink_to(path := tmp_path / "file")
    for text in [KEYS, reordered, " " * 100_000 + KEYS, KEYS.replace("t-keys", r"t\u002dkeys")]:
        path.write_text(text, encoding)
        parse_keys(path.read_bytes(), "file")
        assert "secret key file" in cause(tmp_path / "link")


def test_damaged_secret_keys_are_kept_too(tmp_path):
    (tmp_path / "file").write_text(KEYS[:-9])
    assert "secret key file" in cause(tmp_path / "file")


@pytest.mark.parametrize("mode", ["wal", "delete"])
def test_a_live_database_and_its_side_files_are_refused(tmp_path, mode):
    path = tmp_path / "log"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE t (a)")
        connection.executescript("BEGIN IMMEDIATE; INSERT INTO t VALUES (1)")
        for suffix in ["", "-wal", "-shm", "-journal"]:
            (link := tmp_path / f"link{len(suffix)}{suffix[1:2]}").symlink_to(f"{path}{suffix}")
            assert "a database" in cause(link)
    assert "a database" in cause(path)


def test_a_file_that_cannot_be_read_may_be_anything(tmp_path, monkeypatch):
    def denied(*_):
        raise PermissionError(13, "Permission denied")

    (tmp_path / "file").touch()
    monkeypatch.setattr(Path, "open", denied)  # A mode would not stop root.
    assert "Permission denied" in cause(tmp_path / "file")


def test_an_input_is_known_by_any_name(tmp_path):
    (tmp_path / "token").write_text("secret")
    (tmp_path / "other").hardlink_to(tmp_path / "token")
    assert "this command reads" in cause(tmp_path / "other", "missing", tmp_path / "token")


def test_other_files_pipes_and_devices_may_be_written(tmp_path):
    files = {
        "keys.json": '{"format": "tablewright-public-keys"}',
        "moves.jsonl": '{"labels": {"format": "tablewright-keys"}}\n{}',
        "club": "game pepper",
        "club-journal": "game ginny-o",
        "x" * 255: "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    os.mkfifo(tmp_path / "pipe")
    for name in [*files, "pipe", "pipe-wal", "new", "api-key", "/dev/zero"]:
        check_replaceable(tmp_path / name)
