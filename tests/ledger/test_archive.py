"""`tablewright archive`, as an operator runs it."""

import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tablewright.checks.filing import refiled
from tablewright.log.location import is_postgres, open_log
from tablewright.operation.archive_file import Archive
from tablewright.referee.keys.sequencer import Sequencer
from tests.compatibility.pebbles import ENTRY_POINT
from tests.ledger.archives import LATER, add_long_game, archive, ids_in
from tests.log.editing import edit
from tests.operation import club as club_module
from tests.operation.club import Club, Table, all_of
from tests.operation.interruption import run_until_killed
from tests.plugins.installing import in_this_process, install
from tests.postgres import shared_postgres
from tests.replay.signed_games import Signed, rewritten
from tests.servers import TABLEWRIGHT, clean_environment


@pytest.fixture
def club(tmp_path, log):
    return Club(tmp_path, log)


@pytest.fixture
def sqlite_club(tmp_path):
    return Club(tmp_path, tmp_path / "log.sqlite")


def kinds_of(log, game_id):
    with open_log(str(log), writable=False) as store:
        return [row.leaf.split()[0].decode() for row in store.ledger.rows_for([game_id])]


def test_a_moved_game_keeps_its_record_and_its_owner(club):
    old = club.folder / "old.sqlite"
    with club.serve() as server:
        table, running = Table(server), Table(server)
        table.finish(server)
        club.rotate()
        long = add_long_game(club)
    edit(club.log, "UPDATE games SET owner = 'north'")
    edit(club.log, "UPDATE leaves SET owner = 'north'")
    records = [club.invoke("export", "--game", each).stdout for each in (table.game_id, long)]
    assert all('"ledger": {' in record for record in records)

    assert archive(club) == f"Archived 2 games to {old}.\n"
    assert ids_in(club.log) == {running.game_id}
    assert edit(club.log, "SELECT DISTINCT game_id FROM entries") == [(running.game_id,)]
    assert kinds_of(club.log, long) == ["start", "end", "archived"]
    assert kinds_of(old, long) == ["imported"]
    assert edit(old, "SELECT owner FROM games UNION SELECT owner FROM leaves") == [("north",)]
    assert edit(club.log, "SELECT DISTINCT owner FROM leaves") == [("north",)]
    for game_id, record in zip((table.game_id, long), records, strict=True):
        assert club.invoke("export", old, "--game", game_id).stdout == record
    club.run("audit", club.log, old)
    with open_log(club.log, writable=False) as live, open_log(str(old), writable=False) as other:
        assert live.identity.log_id != other.identity.log_id
        assert live.identity.salt != other.identity.salt
        assert live.ledger.tree().origin != other.ledger.tree().origin
        assert live.public_keys() == other.public_keys()


def test_until_goes_by_a_games_end_and_takes_in_its_whole_day(sqlite_club, monkeypatch):
    def ending_at(moment):
        times = iter([moment - timedelta(days=3)])
        monkeypatch.setattr(
            club_module, "now_ms", lambda: round(next(times, moment).timestamp() * 1e3)
        )
        return sqlite_club.add_game(to_the_end=True)

    midnight = datetime(2026, 2, 1, tzinfo=UTC)
    january, february = ending_at(midnight - timedelta(milliseconds=1)), ending_at(midnight)
    for until, left in [
        ("2026-01-30", {january, february}),
        ("2026-01-31", {february}),
        ("2026-02-01T00:59:59+01:00", {february}),
        ("2026-02-01T00:00", set()),
    ]:
        archive(sqlite_club, until=until)
        assert ids_in(sqlite_club.log) == left
    assert ids_in(sqlite_club.folder / "old.sqlite") == {january, february}
    assert "Expected a date such as" in archive(sqlite_club, until="last year", exit_code=2)


def another_logs(club, path, is_archive):
    other = Club(club.folder, club.folder / "other.sqlite" if is_archive else path, club.keys_file)
    other.add_game(to_the_end=True)
    if is_archive:
        archive(other, path)


NO_ARCHIVES = {
    "a link": (lambda club, path: path.symlink_to(club.log), "is the log itself"),
    "a hard link": (lambda club, path: os.link(club.log, path), "is the log itself"),
    "a backup": (lambda club, path: club.run("backup", path), "is a backup or a copy of this log"),
    "a copy": (lambda club, path: shutil.copy(club.log, path), "is a backup or a copy of this log"),
    "a log": (lambda club, path: another_logs(club, path, False), "is another log"),
    "an archive": (lambda club, path: another_logs(club, path, True), "another log's archive"),
    "text": (lambda club, path: path.write_text("Notes"), "is not a Tablewright log"),
    "a database": (lambda club, path: edit(path, "CREATE TABLE t (c)"), "not a Tablewright log"),
}


@pytest.mark.parametrize(("make", "cause"), NO_ARCHIVES.values(), ids=NO_ARCHIVES)
def test_a_file_that_is_no_archive_of_this_log_is_left_as_it_is(sqlite_club, make, cause):
    club, path = sqlite_club, sqlite_club.folder / "to"
    game_id = club.add_game(to_the_end=True)
    make(club, path)
    before = path.read_bytes()
    assert cause in club.refusal("archive", "--until", LATER, "--to", path)
    assert (path.read_bytes(), ids_in(club.log)) == (before, {game_id})


def test_other_mistakes_are_named(sqlite_club):
    club = sqlite_club
    assert "There is no log at" in archive(club, exit_code=1)
    game_id = club.add_game(to_the_end=True)
    assert "is part of a database" in archive(club, "log.sqlite-wal", exit_code=1)
    assert "is not a file" in archive(club, ".", exit_code=1)
    assert "No such file or directory" in archive(club, "no/folder.sqlite", exit_code=1)
    assert "has used these keys" in archive(Club(club.folder / "stranger", club.log), exit_code=1)
    assert ids_in(club.log) == {game_id}
    assert {each.name for each in club.folder.iterdir()} == {"keys.json", "log.sqlite", "stranger"}


def test_a_game_that_is_in_doubt_stays_and_the_others_go(club):
    unsound, leafless, misnamed, twin, sound = (club.add_game(to_the_end=True) for _ in range(5))
    edit(club.log, "DELETE FROM leaf_queue WHERE game_id = ? AND kind = 'end'", leafless)
    edit(club.log, "DELETE FROM entries WHERE game_id = ? AND position = 3", unsound)
    archive(club, until="2000-01-01")
    Club(club.folder, club.folder / "old.sqlite", club.keys_file).add_game(game_id=twin)
    with open_log(club.log, writable=True) as store:
        Sequencer(store).take_queue(club.keyring().active)
        end = store.ledger.rows_for([misnamed])[-1]
    edit(
        club.log, "UPDATE leaves SET leaf = ? WHERE position = ?", end.leaf + b" cup", end.position
    )

    lines = archive(club, exit_code=1).splitlines()
    causes = {line.split()[2]: line for line in lines[:-2]}
    assert causes.keys() == ids_in(club.log) == {unsound, leafless, misnamed, twin}
    assert "is unsound at position 3" in causes[unsound]
    assert "no leaf for its end" in causes[leafless]
    assert "not the one that the ledger's head covers" in causes[misnamed]
    assert "holds a different game under its id" in causes[twin]
    assert lines[-1] == "Error: 4 games could not be archived."
    assert sound in ids_in(club.folder / "old.sqlite")


def test_a_game_stays_while_its_plugin_is_missing(sqlite_club, tmp_path):
    club, games = sqlite_club, install(tmp_path / "games", ENTRY_POINT)
    club.add_game()
    with in_this_process(games), open_log(club.log, writable=True) as store:
        game = Signed("pebbles", 2).play(3)
        links = rewritten(game.links, 0, key=club.keyring().active)
        store.create(refiled(game.id, links, game.game.chance.reveal()), links)
        club.run("abort", game.id)
    assert f"{game.id} stays. It cannot be judged" in archive(club, exit_code=1)
    with in_this_process(games):
        assert "Archived 1 game " in archive(club)


def test_a_game_stays_if_the_archive_is_removed_under_the_command(sqlite_club, monkeypatch):
    game_id, sign = sqlite_club.add_game(to_the_end=True), Archive.sign

    def sign_too_late(self):
        (sqlite_club.folder / "old.sqlite").unlink()
        sign(self)

    monkeypatch.setattr(Archive, "sign", sign_too_late)
    assert "has been removed or replaced" in archive(sqlite_club, exit_code=1)
    assert ids_in(sqlite_club.log) == {game_id}


def test_a_kill_after_any_step_loses_nothing_and_a_repeat_finishes(club):
    club.add_game(to_the_end=True)
    add_long_game(club)
    club.add_game()
    _, _, games = all_of(club.log)
    old = club.folder / "old.sqlite"
    store = "postgres.{}:Postgres" if is_postgres(club.log) else "sqlite.{}:Sqlite"
    for method in [
        "tablewright.log.sqlite.file.connect_durably",
        "tablewright.log.sqlite.writer:Writer.shut_others_out",
        "tablewright.log.sqlite.store:SqliteStore.create",
        "tablewright.operation.archive_file:Archive.sign",
        "tablewright.operation.archiving:Archiver._remove_copied",
        f"tablewright.log.{store.format('maintenance')}Maintenance.clear_remains",
    ]:
        run_until_killed(club, method, 1, "archive", "--until", LATER, "--to", old)
        left = all_of(club.log)[2]
        assert left == games or left | all_of(old)[2] == games
    remains = "SELECT position FROM entries WHERE position > 3"
    assert edit(club.log, remains)
    club.run("audit", club.log, old)
    club.run("backup", club.folder / "backup.sqlite")
    archive(club)
    assert (all_of(old)[2] | all_of(club.log)[2], len(ids_in(old))) == (games, 2)
    assert not edit(club.log, remains)


@pytest.mark.parametrize("other_file", ["old.sqlite", "other.sqlite"])
def test_a_command_that_another_overtakes_adds_no_second_leaf(club, other_file, monkeypatch):
    games, read_tip = [club.add_game(to_the_end=True) for _ in range(2)], Sequencer.tip

    def overtaken(sequencer):
        tip = read_tip(sequencer)
        if sequencer._store.identity == identity and is_copied and not rivals:
            rivals.append(
                subprocess.run(
                    [*TABLEWRIGHT, "archive", "--until", LATER, "--to", club.folder / other_file],
                    env=clean_environment(TABLEWRIGHT_LOG=club.log, TABLEWRIGHT_DATA=club.folder),
                    capture_output=True,
                    text=True,
                )
            )
        return tip

    identity, is_copied, rivals, sign = all_of(club.log)[0], [], [], Archive.sign
    monkeypatch.setattr(Archive, "sign", lambda self: is_copied.append(sign(self)))
    monkeypatch.setattr(Sequencer, "tip", overtaken)
    assert "Archived 0 games" in archive(club)
    assert "Archived 2 games" in rivals[0].stdout
    assert [kinds_of(club.log, each) for each in games] == [["start", "end", "archived"]] * 2
    assert ids_in(club.folder / other_file) == set(games)
    club.run("audit", club.log, club.folder / other_file)


def test_a_log_in_use_fills_the_freed_space_and_one_at_rest_shrinks(sqlite_club):
    club, pages = sqlite_club, []
    club.add_game()
    with open_log(club.log, writable=True):  # As a server has it.
        for _ in range(3):
            add_long_game(club)
            archive(club)
            pages += edit(club.log, "PRAGMA page_count")[0]
    assert pages[-1] <= pages[0] + 2, "only the ledger grows"
    archive(club)
    assert edit(club.log, "PRAGMA page_count")[0][0] < pages[0] / 2
    club.run("audit", club.log, club.folder / "old.sqlite")


def test_a_log_in_postgres_fills_the_freed_space_once_it_is_vacuumed(tmp_path):
    club, sizes = Club(tmp_path, shared_postgres().new_database()), []
    club.add_game()
    for _ in range(3):
        add_long_game(club)
        sizes += edit(club.log, "SELECT pg_relation_size('entries')")[0]
        archive(club)
        edit(club.log, "VACUUM (TRUNCATE false) entries")
    assert sizes[-1] < 1.1 * sizes[0]
