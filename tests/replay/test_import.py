"""`import` loads sound, finished records, and no key without the operator's word."""

import sqlite3
from contextlib import closing

import pytest

from tablewright.log.location import open_log
from tests.postgres import new_log
from tests.replay.command_line import assert_one_error, run, run_json
from tests.replay.signed_games import (
    NEXT_KEY,
    SERVER,
    STRANGER,
    Signed,
    one_hand,
    rewritten,
    save_keys,
    save_log,
    save_record,
)


@pytest.fixture
def record(tmp_path):
    return one_hand().save(tmp_path / "game.record.jsonl")


@pytest.fixture
def log(tmp_path):
    """It knows the server's key, and has no games."""
    return save_log(tmp_path / "log.sqlite")


def contents(log):
    with open_log(str(log), writable=False) as store:
        return [game.game_id for game in store.catalogue.games()], set(store.public_keys())


def imported(*arguments):
    code, report = run_json("import", *arguments)
    return code, [game["result"] for game in report["games"]]


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_record_goes_in_once_and_comes_out_the_same(tmp_path, record, kind):
    log, keys = new_log(kind, tmp_path), save_keys(tmp_path / "keys", SERVER)
    assert imported(record, "--log", log, "--public-key", keys) == (0, ["imported"])
    assert imported(record, record, "--log", log) == (0, ["present", "present"])
    assert run("export", log).stdout == record.read_text()
    assert run("audit", log, "--public-key", keys).exit_code == 0


def test_a_signer_that_the_log_does_not_know_needs_the_operators_word(tmp_path, log):
    links = rewritten(one_hand().links, 0, key=STRANGER)
    record = save_record(tmp_path / "record", links, keys=(STRANGER, NEXT_KEY))
    result = run("import", record, "--log", log)
    assert (result.exit_code, "--trust-signer" in result.stderr) == (2, True)
    pin = ["--public-key", save_keys(tmp_path / "keys", SERVER)]
    assert imported(record, "--log", log, *pin, "--trust-signer") == (1, ["refused"])
    assert contents(log) == ([], {SERVER.key_id})

    result = run("import", record, "--log", log, "--trust-signer")
    assert (result.exit_code, STRANGER.key_id in result.stdout) == (0, True)
    assert contents(log) == ([one_hand().id], {SERVER.key_id, STRANGER.key_id})


def test_a_key_that_has_signed_nothing_does_not_ride_in_with_a_record(tmp_path, log):
    record = one_hand().save(tmp_path / "record", keys=(SERVER, STRANGER))
    assert imported(record, "--log", log) == (0, ["imported"])
    assert contents(log)[1] == {SERVER.key_id}


def test_no_log_is_created_unless_a_game_goes_in(tmp_path, record):
    assert imported(record, "--data", tmp_path / "data") == (2, ["refused"])
    assert not (tmp_path / "data").exists()
    assert imported(record, "--data", tmp_path / "data", "--trust-signer") == (0, ["imported"])


def test_unsound_running_and_cut_off_games_stay_out_and_the_rest_go_in(tmp_path, log, record):
    cheat = rewritten(one_hand(2).links, 20, lambda entry: entry.scores.append(1))
    unsound = save_record(tmp_path / "unsound", cheat)
    running = Signed(seed=3).play(3).save(tmp_path / "running")
    (tmp_path / "cut").write_bytes(one_hand(4).save(tmp_path / "cut").read_bytes()[:-50])
    assert imported(unsound, "--log", log) == (1, ["refused"])
    outcome = imported(unsound, running, tmp_path / "cut", record, "--log", log)
    assert outcome == (2, ["refused", "refused", "imported"])
    assert contents(log)[0] == [one_hand().id]


def test_a_write_that_fails_part_way_leaves_none_of_the_game(log, record):
    with closing(sqlite3.connect(log)) as database:
        database.execute(
            """CREATE TRIGGER failing BEFORE INSERT ON entries WHEN NEW.position = 9
            BEGIN SELECT RAISE(ABORT, 'the disk failed'); END"""
        )
    assert imported(record, "--log", log) == (2, ["refused"])
    with closing(sqlite3.connect(log)) as database:
        counts = "SELECT (SELECT count(*) FROM games), (SELECT count(*) FROM entries)"
        assert database.execute(counts).fetchone() == (0, 0)


def test_a_different_game_under_the_same_id_is_an_error(tmp_path, record):
    log = save_log(tmp_path / "log", Signed(game_id=one_hand().id).abort())
    before = run("export", log).stdout
    result = run("import", record, "--log", log)
    assert (result.exit_code, "a different game" in result.stderr) == (2, True)
    assert run("export", log).stdout == before


def test_only_records_are_imported_and_only_into_a_log(tmp_path, log, record):
    (tmp_path / "sheet").write_text("game pepper\nplayers A B\nabort\n" * 2)
    assert_one_error(run("import", tmp_path / "sheet", "--log", log), "no record")
    assert_one_error(run("import", log, "--log", log), "no record")
    assert_one_error(run("import", record, "--log", "none"), "--log none")
    assert_one_error(run("import", record, "--log", tmp_path / "sheet"), "not a Tablewright log")
