"""What is particular to the SQLite file."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tablewright.log.errors import LogUnavailable, LogUnreadable
from tablewright.log.location import open_log
from tablewright.log.values import new_identity
from tests.log.chains import add_game, after, game_id, link
from tests.programs import ROOT


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "a log?#%41.sqlite"
    with open_log(str(path), writable=True) as store:
        add_game(store, 1, entries=500)
    return path


def files_beside(path):
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_a_log_at_rest_is_one_file_for_its_owner_alone(path):
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_side_files_of_a_log_in_use_are_as_private(path):
    with open_log(str(path), writable=True):
        assert [file.stat().st_mode & 0o777 for file in path.parent.iterdir()] == [0o600] * 3


@pytest.mark.parametrize("journal_mode", ["DELETE", "WAL"])
def test_reading_changes_and_creates_no_file(path, journal_mode):
    execute(path, f"PRAGMA journal_mode = {journal_mode}")
    before = files_beside(path)
    with open_log(str(path), writable=False) as store:
        assert len(list(store.links(game_id(1)))) == 500
        assert files_beside(path).keys() == before.keys()
    assert files_beside(path) == before


def test_a_reader_sees_what_a_killed_writer_left_in_its_journal(path):
    script = (
        "import os, sys; from tablewright.log.location import open_log; from tests.log.chains import *\n"
        "store = open_log(sys.argv[1], writable=True); add_game(store, 2); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, check=True)
    before = files_beside(path)
    with open_log(str(path), writable=False) as store:
        assert store.catalogue.count() == 2
    index = f"{path.name}-shm"  # It holds no data, and whoever comes first rebuilds it.
    assert files_beside(path) | {index: b""} == before | {index: b""}


@pytest.mark.parametrize("journal_mode", ["DELETE", "WAL"])
def test_a_reader_follows_a_writer_that_starts_after_it(path, journal_mode):
    execute(path, f"PRAGMA journal_mode = {journal_mode}")
    with (
        open_log(str(path), writable=False) as reader,
        open_log(str(path), writable=True) as writer,
    ):
        assert writer.append([after(link(1, 499))]) == [True]
        assert reader.last(game_id(1)).position == 500


def another_programs_database(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize("writable", [False, True])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("Dear diary"), "is not a Tablewright log"),
        (another_programs_database, "is a SQLite database, but not a Tablewright log"),
        (lambda path: path.write_bytes(path.read_bytes()[:50]), "is cut off"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "is cut off"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192]), "is cut off"),
        (
            lambda path: execute(path, "PRAGMA user_version = 99"),
            "version 99.* Upgrade Tablewright",
        ),
        (lambda path: execute(path, "DELETE FROM identity"), "has lost its identity"),
    ],
)
def test_a_file_that_is_no_usable_log_is_refused_and_kept(path, spoil, cause, writable):
    spoil(path)
    before = files_beside(path)
    with pytest.raises(LogUnreadable, match=cause):
        open_log(str(path), writable=writable)
    assert files_beside(path).keys() == before.keys()
    assert "identity" in cause or files_beside(path) == before


def test_an_empty_file_is_nothing_to_read_but_may_become_a_log(path):
    path.write_bytes(b"")
    with pytest.raises(LogUnreadable, match="is empty"):
        open_log(str(path), writable=False)
    path.chmod(0o644)
    with open_log(str(path), writable=True) as store:
        assert add_game(store, 1)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_garbled_page_is_reported_as_damage(path):
    data = path.read_bytes()
    path.write_bytes(data[:-4096] + random.Random(1).randbytes(4096))
    with (
        pytest.raises(LogUnreadable, match="damaged"),
        open_log(str(path), writable=False) as store,
    ):
        list(store.links(game_id(1)))


@pytest.mark.parametrize("writable", [False, True])
def test_a_folder_is_no_log(tmp_path, writable):
    with pytest.raises(LogUnavailable, match="Is a directory"):
        open_log(str(tmp_path), writable=writable)


def test_a_log_cannot_be_made_in_a_folder_that_is_missing(tmp_path):
    with pytest.raises(LogUnavailable, match="No such file or directory"):
        open_log(str(tmp_path / "missing/log.sqlite"), writable=True)


def test_an_empty_log_cannot_be_filled_while_another_has_it_open(tmp_path):
    log = str(tmp_path / "log.sqlite")
    with (
        open_log(log, writable=True),
        open_log(log, writable=True) as store,
        pytest.raises(LogUnavailable, match="is in use"),
        store.maintenance.fill(new_identity()),
    ):
        pass


def test_a_sqlite_log_does_not_load_psycopg(path):
    script = (
        "import sys; from tablewright.log.location import open_log\n"
        "open_log(sys.argv[1], writable=True).close(); sys.exit('psycopg' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 0
