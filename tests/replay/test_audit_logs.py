"""A log that is edited behind its back: every row is accounted for, and no column is believed."""

import pytest

from tablewright.log.values import PAGE
from tablewright.v1.log_pb2 import SENDER_HOST
from tablewright_replay.audit.trust import Trust
from tablewright_replay.sources.picking import pick_game
from tests.log.editing import edit, opened
from tests.postgres import log_in_each_store, new_log  # noqa: F401
from tests.replay.command_line import only_finding, run, run_json
from tests.replay.signed_games import SERVER, Signed, one_hand, rewritten, save_keys, save_log

END = len(one_hand().links)
JUNK = bytes(32)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "log.sqlite"


def log_findings(log):
    code, report = run_json("audit", log)
    assert (code, report["errors"]) == (1, [])
    return [finding["reason"] for finding in report["log_findings"]]


@pytest.mark.parametrize("place", ["5x", 5.5, b"5", 2**40, -1])
def test_a_forged_ending_is_not_backed_by_the_true_one_in_another_row(tmp_path, file, place):
    def blame_the_other_side(entry):
        entry.seat = entry.events[0].ended.resigned_seat = 1
        entry.events[0].ended.winners[:] = [0]

    game = Signed().play(4).act("resign", 0)
    true, forged = game.links[5], rewritten(game.links, 5, blame_the_other_side, key=None)[5]
    with opened(save_log(file, game)) as database:
        database.execute("UPDATE entries SET position = ? WHERE position = 5", place)
        database.insert("entries", (game.id, 5, forged.entry, true.signature, forged.hash(), 2))
        database.insert("entries", (game.id, 6, b"junk", b"", b"", 2))
    pinned = "--public-key", save_keys(tmp_path / "pinned", SERVER)
    code, report = run_json("audit", file, *pinned)
    [verdict] = report["games"]
    assert (code, verdict["winners"], verdict["signer_verified"]) == (1, [], False)
    found = ("MISPLACED_ENTRY", 0) if place == -1 else ("BAD_SIGNATURE", 5)
    assert only_finding(file, *pinned) == found


@pytest.mark.parametrize(
    ("statement", "values", "finding"),
    [
        ("DELETE FROM entries WHERE position = 5", [], ("MISPLACED_ENTRY", 5)),
        ("DELETE FROM entries WHERE position > 5", [], ("CUT_SHORT", 6)),
        ("DELETE FROM entries", [], ("CUT_SHORT", 0)),
        (
            "UPDATE entries SET position = position + 99 WHERE position > 5",
            [],
            ("MISPLACED_ENTRY", 6),
        ),
        (
            "INSERT INTO entries "
            "SELECT game_id, -1, entry, signature, hash, 2 FROM entries WHERE position = 0",
            [],
            ("MISPLACED_ENTRY", 1),
        ),
        ("UPDATE entries SET entry = ? WHERE position = 5", [b"\xff"], ("UNREADABLE_ENTRY", 5)),
        ("UPDATE entries SET signature = ? WHERE position = 5", [JUNK * 2], ("BAD_SIGNATURE", 5)),
        ("UPDATE entries SET hash = ? WHERE position = 5", [JUNK], ("MISFILED", 5)),
        ("UPDATE games SET seed = ?", [JUNK], ("WRONG_SEED", 0)),
        ("UPDATE games SET seed = ?", [one_hand().game.chance.reveal()], ("MISFILED", END)),
        ("UPDATE games SET created_ms = created_ms - 1", [], ("MISFILED", END)),
        ("DELETE FROM games", [], ("MISFILED", END)),
        ("UPDATE public_keys SET public_key = ?", [JUNK], ("UNKNOWN_KEY", 0)),
    ],
)
def test_an_edit_is_found_where_it_is(log, statement, values, finding):
    save_log(log, one_hand())
    edit(log, statement, *values)
    assert only_finding(log) == only_finding(log, "--game", one_hand().id[:9]) == finding


@pytest.mark.parametrize(
    "created", ["-1e30", "1e30", "0.5", "'soon'", "x'00'", "CAST(x'ff' AS TEXT)"]
)
def test_a_time_of_another_type_hides_no_game(file, created):
    games = [Signed(players=2, seed=seed) for seed in range(PAGE + 2)]
    save_log(file, *games)
    edit(file, f"UPDATE games SET created_ms = {created} WHERE game_id = ?", games[7].id)
    code, report = run_json("audit", file)
    assert (code, len(report["games"])) == (1, len(games))
    assert [game["game_id"] for game in report["games"] if game["findings"]] == [games[7].id]


def test_a_running_games_last_hash_must_be_the_very_bytes_that_an_append_compares(file):
    save_log(file, Signed().play(3))
    edit(file, "UPDATE entries SET hash = CAST(hash AS TEXT) WHERE position = 3")
    assert only_finding(file) == ("MISFILED", 3)


@pytest.mark.parametrize("table", ["games", "entries"])
@pytest.mark.parametrize("name", ["", "../x", "A" * 32, "a" * 32 + "\n"])
def test_a_row_under_what_is_no_id_is_a_finding_of_the_log(log, table, name):
    save_log(log, one_hand())
    with opened(log) as database:
        [row] = database.execute(f"SELECT * FROM {table} LIMIT 1")
        database.insert(table, (name, *row[1:]))
    assert log_findings(log) == ["STRAY_ROWS"]
    result = run("audit", log)
    assert ("In 1 row of" in result.stderr, "The log itself is unsound" in result.stdout) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    "name", ["CAST(game_id AS BLOB)", "game_id || char(0)", "game_id || x'ff'"]
)
def test_an_id_that_only_looks_the_same_hides_no_game(file, name):
    save_log(file, one_hand())
    for table in ("games", "entries"):
        edit(file, f"UPDATE {table} SET game_id = {name}")
    report = run_json("audit", file)[1]
    [finding] = report["log_findings"]
    rows = 1 + END + len(one_hand().kept_snapshots()) + 2  # With its snapshots and queued leaves.
    assert (finding["reason"], f"In {rows} rows" in finding["message"]) == ("STRAY_ROWS", True)


def test_an_index_that_lacks_a_game_is_found(file):
    save_log(file, one_hand(1), one_hand(2))
    with opened(file) as database:
        whole = "CREATE INDEX games_by_age ON games (created_ms, game_id)"
        database.execute("DROP INDEX games_by_age")
        database.execute(f"{whole} WHERE game_id <> '{one_hand(1).id}'")
        database.execute("PRAGMA writable_schema = ON")
        database.execute("UPDATE sqlite_master SET sql = ? WHERE name = 'games_by_age'", whole)
    assert log_findings(file) == ["STRAY_ROWS"]


def test_a_false_key_or_identity_is_a_finding_of_the_log(log):
    save_log(log, one_hand())
    edit(log, "INSERT INTO public_keys VALUES ('0123456789abcdef', ?)", JUNK)
    edit(log, "UPDATE identity SET salt = ?", b"short")
    assert log_findings(log) == ["WRONG_KEY_ID", "DAMAGED_IDENTITY"]


@pytest.mark.parametrize(
    "column",
    [
        *["entries.position", "entries.entry", "entries.signature", "entries.hash"],
        *["entries.game_id", "games.game_id", "games.created_ms", "identity.salt"],
        *["public_keys.key_id", "public_keys.public_key"],
    ],
)
def test_a_null_is_found_where_postgres_has_lost_its_constraints(tmp_path, column):
    log, (table, name) = (
        save_log(new_log("postgres", tmp_path), Signed().play(1)),
        column.split("."),
    )
    edit(log, f"ALTER TABLE {table} DROP CONSTRAINT IF EXISTS {table}_pkey")
    edit(log, f"ALTER TABLE {table} ALTER {name} DROP NOT NULL")
    edit(log, f"UPDATE {table} SET {name} = NULL")
    assert (run("audit", log).exit_code, run("games", log).exit_code) == (1, 0)


@pytest.mark.parametrize("table", ["games", "entries"])
def test_a_row_twice_is_found_where_postgres_has_lost_its_keys(tmp_path, table):
    log = save_log(new_log("postgres", tmp_path), Signed().play(1))
    edit(log, f"ALTER TABLE {table} DROP CONSTRAINT {table}_pkey")
    edit(log, f"INSERT INTO {table} SELECT * FROM {table} LIMIT 1")
    assert run("audit", log).exit_code == 1


def test_what_is_shown_is_what_was_audited_though_the_log_changes_in_between(log):
    save_log(log, Signed().act("resign", 0, SENDER_HOST))
    with pick_game([log], None) as game:
        verdict = game.audit(Trust())
        edit(log, "DELETE FROM entries WHERE position = 1")
        assert [position.seat for position in game.positions(verdict)] == [None, 0]
