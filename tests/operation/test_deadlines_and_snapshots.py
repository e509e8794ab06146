"""What a log keeps beside its entries: audited, mended, and derived again for a copy."""

from functools import cache

import pytest

from tablewright.log.location import open_log
from tablewright.match.duties import Duty
from tablewright.record.match_state import VERSION, write_match
from tablewright.record.match_state_pb2 import MatchState
from tablewright.record.snapshots import signed_message, snapshot_of, state_in
from tablewright.referee.keys.keyring import Key, Keyring, Status, format_keys
from tablewright.referee.keys.signing import now_ms, sign_snapshot
from tablewright.v1.game_pb2 import OpenState
from tablewright.v1.table_pb2 import Clock
from tests.compatibility.pebbles import ENTRY_POINT
from tests.log.editing import edit
from tests.operation.club import Club
from tests.plugins.installing import in_this_process, install
from tests.postgres import shared_postgres
from tests.replay.command_line import only_finding
from tests.replay.signed_games import SERVER, STRANGER, Signed, save_log

HOUR_MS = 3_600_000
CLOCK = Clock(move_ms=HOUR_MS)
START_MS = now_ms() - 1000
END = 71


@pytest.fixture
def file(tmp_path):
    """One store is enough where test_any_edit.py covers both."""
    return tmp_path / "log.sqlite"


@cache
def timed():
    """It has snapshots at 32 and 64, and its last entry is at 70, 5 ms after its first."""
    return Signed(clock=CLOCK, at=START_MS, target_score="100").wait(5).play(END - 1)


TIMED_ROW = (END - 1, Duty.TIME_OUT, START_MS + 5 + HOUR_MS)


def club_with(folder, log, *games):
    (folder / "keys.json").write_text(format_keys(Keyring([SERVER])))
    return Club(folder, save_log(log, *games, owner="ann"), folder / "keys.json")


def beside(log, game):
    """Its owner, its rows of `due`, and the positions of its snapshots."""
    with open_log(str(log), writable=False) as store:
        rows = store.catalogue.rows_of(game.id)
    return rows.owner, rows.due, [snapshot.position for snapshot in rows.snapshots]


def put_snapshot(log, key, position, match):
    with open_log(str(log), writable=True) as store:
        store.snapshots.add(timed().id, [sign_snapshot(key, timed().links[position], match)])


def match_at_32(**changes):
    settings = {"clock": CLOCK, "at": START_MS, "target_score": "100"} | changes
    return Signed(**settings).wait(5).play(32).match


def statement(text):
    return lambda log: edit(log, text)


EDITS = {
    "no deadline": (statement("DELETE FROM due"), END),
    "an earlier deadline": (statement("UPDATE due SET time_ms = time_ms - 1"), END),
    "another duty": (statement("UPDATE due SET duty = 2"), END),
    "an older row": (statement("UPDATE due SET position = position - 1"), END),
    "another entry's snapshot": (
        statement("UPDATE snapshots SET position = 33 WHERE position = 32"),
        33,
    ),
    "a snapshot past the end": (
        statement("UPDATE snapshots SET position = 96 WHERE position = 64"),
        END,
    ),
    "a stranger's snapshot": (lambda log: put_snapshot(log, STRANGER, 32, match_at_32()), 32),
    "a signed snapshot with more time": (
        lambda log: put_snapshot(log, SERVER, 32, match_at_32(clock=Clock(move_ms=2 * HOUR_MS))),
        32,
    ),
}


@pytest.mark.parametrize(("change", "position"), EDITS.values(), ids=EDITS)
def test_a_wrong_row_is_found_left_out_of_a_copy_and_mended(tmp_path, file, change, position):
    club = club_with(tmp_path, file, timed())
    change(file)
    assert only_finding(file) == ("MISFILED", position)

    assert "MISFILED" in club.run("backup", tmp_path / "backup", exit_code=1)
    assert beside(tmp_path / "backup", timed())[:2] == ("ann", [TIMED_ROW])
    club.run("audit", tmp_path / "backup")

    assert club.run("abort", timed().id).startswith("Mended")
    assert beside(file, timed())[:2] == ("ann", [])
    club.run("audit")


@pytest.mark.parametrize(
    "make",
    [Signed, lambda: Signed(clock=CLOCK).pause(), lambda: Signed(clock=CLOCK).abort()],
    ids=["plain", "paused", "over"],
)
def test_a_game_that_waits_for_no_server_may_have_no_deadline(tmp_path, file, make):
    game = make()
    club = club_with(tmp_path, file, game)
    club.run("audit")
    row = game.id, len(game.links) - 1
    edit(file, "INSERT INTO due (game_id, position, duty, time_ms) VALUES (?, ?, 1, 0)", *row)
    assert only_finding(file) == ("MISFILED", len(game.links))
    club.run("backup", tmp_path / "backup", exit_code=1)
    assert beside(tmp_path / "backup", game)[1] == []


def test_a_missing_snapshot_is_no_fault_and_only_a_restore_can_make_it(tmp_path, log):
    club, backup = club_with(tmp_path, log, timed()), tmp_path / "backup"
    edit(log, "DELETE FROM snapshots WHERE position = 32")
    club.run("audit")
    club.run("backup", backup)
    assert beside(backup, timed()) == ("ann", [TIMED_ROW], [64])
    new = Club(tmp_path, tmp_path / "restored", club.keys_file)
    new.run("restore", backup)
    assert beside(new.log, timed()) == ("ann", [], [32, 64])
    new.run("audit")


@pytest.mark.parametrize("is_over", [False, True])
def test_a_restore_signs_no_snapshot_over_entries_that_its_keys_did_not_sign(tmp_path, is_over):
    game = Signed(target_score="100").play(70)
    log = save_log(tmp_path / "old", game.abort() if is_over else game)
    edit(log, "DELETE FROM snapshots WHERE position = 32")
    new = Club(tmp_path, tmp_path / "new")
    new.run("restore", log, "--lost-keys")
    assert beside(new.log, game)[2] == [64]
    new.run("audit", "--trust-signer")


def test_a_move_takes_along_owners_snapshots_and_every_kind_of_duty(tmp_path):
    left, alone = Signed(seed=2).act("leave"), Signed(seed=3, bots=range(4))
    old = club_with(tmp_path, tmp_path / "log", timed(), left, alone)
    new = Club(tmp_path, shared_postgres().new_database(), old.keys_file)
    old.run("move-log", "--to", new.log)
    assert [beside(new.log, game) for game in (timed(), left, alone)] == [
        ("ann", [TIMED_ROW], [32, 64]),
        ("ann", [(1, Duty.BOT, left.match.time_ms)], []),
        ("ann", [(0, Duty.BOTS_ALONE, alone.match.time_ms)], []),
    ]
    new.run("audit")


def test_without_its_plug_in_a_game_keeps_the_deadline_that_it_had(tmp_path):
    with in_this_process(install(tmp_path / "games", ENTRY_POINT)):
        game = Signed("pebbles", 2, clock=CLOCK, at=START_MS).play(2)
        club = club_with(tmp_path, tmp_path / "log", game)
    said = club.run("backup", tmp_path / "backup")
    assert "its deadline is not checked. There is no game called 'pebbles'" in said
    assert beside(tmp_path / "backup", game)[1] == [(2, Duty.TIME_OUT, START_MS + HOUR_MS)]
    assert club.run("abort", game.id).startswith("Aborted")
    assert beside(club.log, game)[1] == []


def test_a_game_that_is_paused_or_ahead_of_this_machines_clock_is_aborted_soundly(tmp_path, file):
    later_ms = now_ms() + HOUR_MS
    paused, ahead = Signed(clock=CLOCK).pause(), Signed(seed=2, clock=CLOCK, at=later_ms).play(1)
    club = club_with(tmp_path, file, paused, ahead)
    new = Club(tmp_path, tmp_path / "restored", club.keys_file)
    new.run("restore", file)
    for game in (paused, ahead):
        assert club.run("abort", game.id) == f"Aborted {game.id} at position 2.\n"
    for each in (club, new):
        assert each.entries(ahead.id)[-1].time_ms == later_ms
        assert "2 games: 2 sound" in each.run("audit")


def test_a_closed_game_keeps_its_owner_and_loses_its_deadline(tmp_path, log):
    club = club_with(tmp_path, log, timed())
    edit(log, "DELETE FROM entries WHERE position = 5")
    assert club.run("abort", timed().id).startswith("Closed")
    assert beside(log, timed()) == ("ann", [], [])
    club.run("backup", tmp_path / "backup")


def test_a_key_that_has_signed_only_a_snapshot_may_be_removed(tmp_path):
    club = club_with(tmp_path, tmp_path / "log", timed())
    retired = Key(b"r" * 32, Status.RETIRED)
    club.keys_file.write_text(format_keys(Keyring([retired, SERVER])))
    with open_log(club.log, writable=True) as store:
        store.add_public_key(retired.key_id, retired.public_key)
    put_snapshot(club.log, retired, 32, match_at_32())
    club.run("keys", "remove", retired.key_id)
    club.run("audit")


def put_state(log, key, change):
    """Replace the snapshot at 32 with one whose encoded `MatchState` has been through `change`."""
    link, written = timed().links[32], change(write_match(match_at_32()))
    snapshot = snapshot_of(link, written, key.key_id, key.sign(signed_message(link, written)))
    with open_log(str(log), writable=True) as store:
        store.snapshots.add(timed().id, [snapshot])


def setting(**fields):
    """In protobuf, the last value of a field is the one that counts."""
    return lambda written: written + MatchState(**fields).SerializeToString()


@pytest.mark.parametrize(
    "change",
    [setting(version=VERSION + 1, position=7), lambda _: b"\xff"],
    ids=["later", "unreadable"],
)
def test_a_snapshot_of_another_version_is_absent_but_must_be_signed(tmp_path, file, change):
    club = club_with(tmp_path, file, timed())
    put_state(file, SERVER, change)
    club.run("audit")
    club.run("backup", tmp_path / "backup")
    assert beside(tmp_path / "backup", timed())[2] == [64]
    put_state(file, STRANGER, change)
    assert only_finding(file) == ("MISFILED", 32)


def test_a_release_that_raises_the_version_finds_stored_games_sound(tmp_path, file):
    """Today's version is the first, so one before it is written by hand."""

    def older(written):
        state = MatchState.FromString(written)
        state.version, state.game = VERSION - 1, b"in some other form"
        return state.SerializeToString()

    club = club_with(tmp_path, file, timed())
    put_state(file, SERVER, older)
    club.run("audit")
    new = Club(tmp_path, tmp_path / "restored", club.keys_file)
    new.run("restore", file)
    with open_log(str(new.log), writable=False) as store:
        assert state_in(store.snapshots.latest(timed().id, 33)).position == 32


def test_a_snapshot_is_compared_by_value_and_not_by_its_bytes(tmp_path, file):
    club = club_with(tmp_path, file, timed())
    game = MatchState.FromString(write_match(match_at_32())).game
    for position, is_sound in [(32, True), (31, False)]:
        put_state(
            file, SERVER, setting(game=game + OpenState(position=position).SerializeToString())
        )
        club.run("audit", exit_code=0 if is_sound else 1)
