import signal
import sqlite3
from contextlib import closing

import grpc
import pytest

from tablewright.log.errors import LogUnreadable
from tablewright.log.location import open_log
from tablewright.v1.game_pb2 import ENDING_ABORTED
from tablewright.v1.log_pb2 import SENDER_OPERATOR
from tests.failures.bots import Bots
from tests.operation.club import Club, Table, all_of
from tests.operation.interruption import run_until_killed
from tests.postgres import new_log

GAME_COPIED = "tablewright.operation.copying:Tally.add"


@pytest.fixture
def backup(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups/monday.sqlite"


@pytest.fixture
def old(tmp_path, club, backup):
    """Another log under the club's keys, with one finished and two running games in `backup`."""
    old = Club(tmp_path, tmp_path / "old.sqlite", club.keys_file)
    old.games = [old.add_game(to_the_end=True), old.add_game(), old.add_game()]
    old.run("backup", backup)
    return old


def test_a_backup_is_one_private_file_with_all_of_the_log(club, backup):
    club.add_game(moves=300)
    club.add_game(to_the_end=True)
    output = club.run("backup", backup)
    assert "2 games (1 running)" in output
    assert "back up the key file apart" in output
    assert all_of(backup) == all_of(club.log)
    assert list(backup.parent.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o777 == 0o600


def test_a_backup_that_is_refused_or_stopped_leaves_no_file_and_changes_none(sqlite_club, backup):
    club = sqlite_club
    assert "There is no log" in club.refusal("backup", backup)
    club.add_game()
    assert "No such file or directory" in club.refusal("backup", backup.parent / "missing/file")
    assert "hush" not in club.run("backup", "postgresql://me:hush@127.0.0.1/log", exit_code=2)
    run_until_killed(club, GAME_COPIED, 1, "backup", backup, how=signal.SIGTERM)
    assert list(backup.parent.iterdir()) == []
    backup.write_text("Dear diary")
    assert "never overwrites" in club.refusal("backup", backup)
    assert backup.read_text() == "Dear diary"


def test_a_backup_can_never_be_served(sqlite_club, backup):
    sqlite_club.add_game()
    sqlite_club.run("backup", backup)
    before = backup.read_bytes()
    with pytest.raises(LogUnreadable, match=r"is a backup.*restore"):
        open_log(str(backup), writable=True)
    assert backup.read_bytes() == before


@pytest.mark.parametrize(("first", "second"), [("sqlite", "postgres"), ("postgres", "sqlite")])
def test_after_a_restore_running_games_are_over_and_players_ahead_get_data_loss(
    tmp_path, backup, first, second
):
    club = Club(tmp_path, new_log(first, tmp_path))
    with club.serve() as server:
        finished, level, one_ahead, far_ahead = [Table(server, hands) for hands in (1, 9, 9, 9)]
        finished.finish(server)
        with Bots([server.address], tables=2) as bots:
            bots.wait_for_moves(10)
            club.run("backup", backup)
        one_ahead.move(server)
        far_ahead.move(server, 5)
        unknown = Table(server)
    club.run("audit", backup)

    new = Club(tmp_path, new_log(second, tmp_path / "new"), club.keys_file)
    new.run("restore", backup)
    assert new.running() == set()
    new.run("audit")
    with new.serve() as server:
        for table in (one_ahead, far_ahead, unknown):
            assert table.refusal(server) == grpc.StatusCode.DATA_LOSS
        assert level.refusal(server) == grpc.StatusCode.ABORTED
        assert level.latest(server).outcome.ending == ENDING_ABORTED
        assert finished.latest(server).receipt == finished.update.receipt
        assert server.stub.CreateGame(finished.request).game_id == finished.game_id
        Table(server).finish(server)
    last = new.entries(far_ahead.game_id)[-1]
    assert (last.position, last.sender) == (1, SENDER_OPERATOR)
    assert "restored from a backup" in last.note


def test_a_restore_that_is_killed_leaves_no_game_and_can_be_repeated(club, old, backup):
    run_until_killed(club, GAME_COPIED, 3, "restore", backup)
    with open_log(club.log, writable=True) as store:
        assert store.catalogue.count() == 0
        assert store.identity != all_of(backup)[0]
    assert "Restored 3 games" in club.run("restore", backup)
    assert all_of(club.log)[0] == all_of(backup)[0]
    assert club.running() == set()


def test_a_restore_does_not_touch_a_log_with_games(club, old, backup):
    club.add_game()
    before = all_of(club.log)
    assert "already holds games" in club.refusal("restore", backup)
    assert all_of(club.log) == before


def test_a_restore_under_new_keys_takes_the_operators_word(club, old, backup):
    new = Club(club.folder / "new", club.log)
    assert "--lost-keys" in new.refusal("restore", backup)
    output = new.run("restore", backup, "--lost-keys")
    assert "Trusting the log's own public keys" in output
    assert "ended 2 running games" in output
    new.run("audit", "--trust-signer")


@pytest.mark.parametrize("seed", ["zeroblob(32)", "NULL"])
def test_a_running_game_that_cannot_be_ended_is_never_restored(club, old, backup, seed):
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute(f"UPDATE games SET seed = {seed} WHERE game_id = ?", [old.games[1]])
    where, refusal = club.run("restore", backup, exit_code=1).splitlines()
    assert (f"{old.games[1]} is damaged at" in where, "--skip-damaged" in refusal) == (True, True)
    assert f"Left out the damaged game {old.games[1]}" in club.run(
        "restore", backup, "--skip-damaged", exit_code=1
    )
    assert club.entries(old.games[1]) == []
    assert "GAME_MISSING" in club.run("audit", exit_code=1)


def test_a_file_that_is_no_backup_makes_no_log(sqlite_club, backup):
    assert "There is no log" in sqlite_club.refusal("restore", backup)
    backup.write_text("Dear diary")
    assert "not a Tablewright log" in sqlite_club.refusal("restore", backup)
    assert not (sqlite_club.folder / "log.sqlite").exists()
