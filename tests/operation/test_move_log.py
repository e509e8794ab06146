from pathlib import Path

import pytest

from tablewright.log.location import open_log
from tests.log.editing import edit
from tests.operation.club import Club, Table, all_of
from tests.operation.interruption import run_until_killed
from tests.postgres import PASSWORD, shared_postgres


@pytest.fixture
def old(sqlite_club):
    sqlite_club.add_game(to_the_end=True)
    sqlite_club.add_game(moves=200)
    return sqlite_club


@pytest.fixture
def new(old):
    return Club(old.folder, shared_postgres().new_database(), old.keys_file)


def test_a_game_goes_on_with_its_old_state_and_tokens_and_only_in_the_new_log(old, new):
    with old.serve() as server:
        table = Table(server)
        table.move(server, 2)
        assert "is in use" in old.refusal("move-log", "--to", new.log)
        table.move(server)
    (old.folder / "url").write_text(new.log + "\n")
    output = old.run("move-log", "--to-url-file", old.folder / "url")
    assert "Moved 3 games (2 running)" in output
    assert PASSWORD not in output
    assert PASSWORD.encode() not in Path(old.log).read_bytes()
    assert all_of(new.log) == all_of(old.log)

    with new.serve() as server:
        table.finish(server)
        assert server.stub.CreateGame(table.request).game_id == table.game_id
    new.run("audit")
    with pytest.raises(RuntimeError, match="has been moved to postgresql://"):
        old.serve()
    assert "has been moved" in old.refusal("abort", table.game_id)


def test_a_log_moves_once_and_to_one_database(old, new):
    old.run("move-log", "--to", new.log)
    new.add_game()
    before = all_of(new.log)
    assert "already been moved" in old.run("move-log", "--to", new.log)
    assert all_of(new.log) == before
    elsewhere = shared_postgres().new_database()
    assert "moved to another database" in old.refusal("move-log", "--to", elsewhere)
    assert all_of(elsewhere)[2] == {}


@pytest.mark.parametrize(
    ("killed_after", "old_is_live"),
    [
        ("tablewright.operation.copying:Tally.add", True),
        ("tablewright.log.sqlite.moving:MovingSqliteStore.mark_as_moved", False),
    ],
)
def test_a_move_that_is_killed_forks_no_game_and_can_be_repeated(
    old, new, killed_after, old_is_live
):
    run_until_killed(old, killed_after, 1, "move-log", "--to", new.log)
    assert all_of(new.log)[2] == {}
    if old_is_live:
        old.add_game()
    else:
        assert "repeat it" in old.refusal("abort", "--lost-keys")
    assert "Moved" in old.run("move-log", "--to", new.log)
    assert all_of(new.log) == all_of(old.log)


def test_a_move_that_is_refused_leaves_the_log_in_service(old, new):
    new.add_game()
    before = all_of(new.log)
    assert "already holds games" in old.refusal("move-log", "--to", new.log)
    assert "authentication failed" in old.refusal(
        "move-log", "--to", new.log.replace(PASSWORD, "x")
    )
    old.run("move-log", exit_code=2)
    old.run("move-log", "--to", old.folder / "other.sqlite", exit_code=2)
    new.run("move-log", "--to", new.log, exit_code=2)
    assert all_of(new.log) == before
    open_log(old.log, writable=True).close()


def test_neither_a_backup_nor_a_missing_log_can_be_moved(old, new):
    backup = old.folder / "backup.sqlite"
    assert "There is no log" in old.refusal("move-log", "--log", backup, "--to", new.log)
    old.run("backup", backup)
    assert "is a backup" in old.refusal("move-log", "--log", backup, "--to", new.log)


def test_a_damaged_log_is_moved_or_restored_whole_with_the_exit_code_1(old, new, tmp_path):
    edit(old.log, "UPDATE entries SET hash = zeroblob(32) WHERE position = 2")
    restored = Club(tmp_path, tmp_path / "restored.sqlite", old.keys_file)
    for output in (
        restored.run("restore", old.log, exit_code=1),
        old.run("move-log", "--to", new.log, exit_code=1),
    ):
        assert "is made, but the log has 2 faults" in output
    assert all("2 sound" in club.run("audit") for club in (restored, new))
