"""The ledger through backup, restore, move-log, abort, import and a change of keys."""

import json
from base64 import b64encode
from hashlib import sha256

import pytest

from tablewright.ledger.heads import read_head
from tablewright.ledger.leaves import Kind
from tablewright.log.errors import LogUnreadable
from tablewright.log.location import open_log
from tablewright.operation.copying import Copy
from tablewright.operation.ending import GameEnder
from tablewright.referee.keys.sequencer import NewLeaf, Sequencer
from tests.log.editing import edit
from tests.operation.club import Club, all_of
from tests.postgres import shared_postgres

A, B, C, D = (letter * 32 for letter in "abcd")
JUNK = bytes(32)


@pytest.fixture
def club(tmp_path, log):
    """A is over and B is running, under a head each."""
    club = Club(tmp_path, log)
    club.add_game(game_id=A, to_the_end=True)
    sequence(club)
    club.add_game(game_id=B)
    sequence(club)
    return club


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.sqlite"


def sequence(club):
    with open_log(club.log, writable=True) as store:
        Sequencer(store).take_queue(club.keyring().active)


def archive(club, game_id):
    with open_log(club.log, writable=True) as store:
        end = store.ledger.leaves_of(game_id)[Kind.END]
        leaf = NewLeaf(end.game_leaf()._replace(kind=Kind.ARCHIVED), end.owner)
        rows = Sequencer(store).tip().grow([leaf], club.keyring().active)
        assert store.ledger.extend(rows, [], [game_id])


def rows_in(log):
    with open_log(str(log), writable=False) as store:
        return store.ledger.rows(0)


def said_in(log):
    """Each leaf's kind and the first letter of its game."""
    return [
        " ".join([kind, what[0]])
        for kind, what, *_ in (row.leaf.decode().split() for row in rows_in(log))
    ]


def queue_in(log):
    return sorted(edit(log, "SELECT game_id, kind FROM leaf_queue"))


def root_of(rows):
    """As RFC 6962 defines it."""
    if len(rows) < 2:
        return sha256(b"\0" + rows[0].leaf if rows else b"").digest()
    split = 2 ** ((len(rows) - 1).bit_length() - 1)
    return sha256(b"\1" + root_of(rows[:split]) + root_of(rows[split:])).digest()


def extends(log, note):
    _, size, root = read_head(note).tree
    return root_of(rows_in(log)[:size]) == root


def restored(club, source, *options, name="restored", exit_code=0):
    new = Club(club.folder, club.folder / f"{name}.sqlite", club.keys_file)
    new.output = new.run("restore", source, *options, exit_code=exit_code)
    return new


def record_of(club, game_id):
    return club.invoke("export", "--game", game_id).stdout


def saved_record(club, game_id):
    (path := club.folder / f"{game_id}.record.jsonl").write_text(record_of(club, game_id))
    return path


def remove(club, game_id):
    for table in ("games", "entries", "snapshots"):
        edit(club.log, f"DELETE FROM {table} WHERE game_id = ?", game_id)


def cut_back(club, game_id):
    """To a game that looks sound, and running."""
    edit(
        club.log,
        "UPDATE games SET seed = ? WHERE game_id = ?",
        club.entries(game_id)[-1].seed,
        game_id,
    )
    for table in ("entries", "snapshots"):
        edit(club.log, f"DELETE FROM {table} WHERE game_id = ? AND position > 2", game_id)


def test_a_backup_and_a_move_carry_the_leaves_the_queue_and_imported_proofs(tmp_path, backup):
    club = Club(tmp_path, tmp_path / "log.sqlite")
    for game_id in (A, B, C):
        club.add_game(game_id=game_id, to_the_end=True)
    edit(club.log, "UPDATE games SET owner = 'ann'")
    edit(club.log, "DELETE FROM leaf_queue WHERE game_id = ?", C)
    edit(club.log, "INSERT INTO leaf_queue VALUES (?, 'imported', 0)", C)
    edit(club.log, "INSERT INTO imports VALUES (?, ?)", C, b"")
    sequence(club)
    archive(club, A)
    club.add_game(game_id=D)
    url = shared_postgres().new_database()
    club.run("backup", backup)
    club.run("move-log", "--to", url)
    for copy in (backup, url):
        assert (rows_in(copy), queue_in(copy)) == (rows_in(club.log), [(D, "start")])
        assert edit(copy, "SELECT * FROM imports") == [(C, b"")]
        assert all_of(copy) == all_of(club.log)
        club.run("audit", copy)
    sequence(Club(tmp_path, url, club.keys_file))
    before, after = (read_head(rows_in(each)[-1].head) for each in (backup, url))
    assert (after.tree.origin, after.tree.size) == (before.tree.origin, 7)
    assert extends(url, before.note)


def interleave(monkeypatch, club, **steps):
    """Each step comes after one call of the copy's method that it is listed under."""

    def followed(method, its_steps):
        def call(*arguments):
            method(*arguments)
            if step := next(its_steps, None):
                step(club)

        return call

    for name, its_steps in steps.items():
        monkeypatch.setattr(Copy, name, followed(getattr(Copy, name), iter(its_steps)))


def play_c_and_end_b(club):
    club.add_game(game_id=C, to_the_end=True)
    club.run("abort", B)


@pytest.mark.parametrize(
    ("steps", "games"),
    [
        ({"add_leaves": [lambda club: archive(club, A)]}, [B]),
        ({"add_game": [lambda club: archive(club, A)]}, [B]),
        ({"add_game": [play_c_and_end_b]}, [A, B, C]),
        ({"add_game": [None, play_c_and_end_b]}, [A, B, C]),
        ({"add_game": [lambda club: (club.run("abort", B), archive(club, B))]}, [A]),
        (
            {
                "add_game": [None, lambda club: club.run("abort", B)],
                "add_leaves": [None, lambda club: archive(club, B)],
            },
            [A],
        ),
    ],
    ids=[
        "archived before the walk",
        "archived once it is copied",
        "ended before it is copied",
        "ended once it is copied",
        "archived once it is listed",
        "archived during the catch-up",
    ],
)
def test_a_backup_is_sound_whatever_happens_during_it(club, backup, monkeypatch, steps, games):
    interleave(monkeypatch, club, **steps)
    output = club.run("backup", backup)
    assert f"Backed up {len(games)} game" in output
    assert f"({len(club.running())} running)" in output
    assert [game.game_id for game in all_of(backup)[2]] == games
    assert (rows_in(backup), queue_in(backup)) == (rows_in(club.log), [])
    assert all_of(backup) == all_of(club.log)
    club.run("audit", backup)


def test_a_game_that_is_ahead_of_the_copied_leaves_is_queued(club, backup, monkeypatch):
    interleave(
        monkeypatch,
        club,
        add_game=[lambda club: (club.add_game(game_id=C), sequence(club))],
        add_leaves=[None, lambda club: club.run("abort", C)],
    )
    club.run("backup", backup)
    assert (said_in(backup)[-1], said_in(club.log)[-1]) == ("start c", "end c")
    assert queue_in(backup) == [(C, "end")]
    club.run("audit", backup)


def test_what_an_archived_game_has_left_behind_is_neither_copied_nor_closed(
    club, backup, monkeypatch
):
    [remains] = edit(club.log, "SELECT * FROM entries WHERE game_id = ? AND position = 4", A)

    def archive_in_part(club):
        archive(club, B)
        edit(club.log, "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", B, *remains[1:])

    club.run("abort", B)
    interleave(monkeypatch, club, add_game=[archive_in_part])
    club.run("backup", backup)
    assert edit(backup, "SELECT DISTINCT game_id FROM entries") == [(A,)]
    with open_log(club.log, writable=True) as store:
        assert GameEnder(store, club.keyring().active, {}, "").end(B) is None


@pytest.mark.parametrize(
    ("damage", "flaw"),
    [
        (lambda club: remove(club, A), "GAME_MISSING"),
        (lambda club: cut_back(club, A), "CUT_SHORT"),
        (lambda club: edit(club.log, "DELETE FROM leaves WHERE game_id = ?", B), "MISSING_LEAF"),
        (lambda club: edit(club.log, "UPDATE leaves SET hashes = ?", JUNK), "BROKEN_LEDGER"),
    ],
)
def test_a_copy_reports_a_game_and_a_ledger_that_disagree(club, backup, damage, flaw):
    damage(club)
    assert flaw in club.run("backup", backup, exit_code=1)
    assert rows_in(backup) == rows_in(club.log)
    assert flaw in restored(club, club.log, exit_code=1).output


def test_a_mending_takes_a_lost_owner_from_the_leaves_and_adds_a_lost_leaf(club):
    edit(club.log, "UPDATE leaves SET owner = 'ann' WHERE game_id = ?", A)
    edit(club.log, "DELETE FROM games WHERE game_id = ?", A)
    club.add_game(game_id=C, to_the_end=True)
    edit(club.log, "DELETE FROM leaf_queue")
    assert all("Mended" in club.run("abort", game_id) for game_id in (A, C))
    assert edit(club.log, "SELECT owner FROM games WHERE game_id = ?", A) == [("ann",)]
    assert said_in(club.log)[3:] == ["start c", "end c"]
    club.run("audit")


def test_a_restore_keeps_the_leaves_and_records_and_shows_what_came_later_as_lost(club, backup):
    record = record_of(club, A)
    club.run("backup", backup)
    club.add_game(game_id=C)
    sequence(club)
    new, other = restored(club, backup), restored(club, backup, name="other")

    old_rows, rows = rows_in(backup), rows_in(new.log)
    origin, size, root, *_ = old_rows[-1].head.split("\n")
    assert (rows[:3], rows[3].leaf.decode()) == (old_rows, f"restored {origin} {size} {root}")
    assert (said_in(new.log)[4:], queue_in(new.log)) == (["end b"], [])
    origins = {read_head(rows_in(each.log)[-1].head).tree.origin for each in (club, new, other)}
    assert len(origins) == 3
    assert all(extends(new.log, row.head) for row in rows if row.head)
    assert not extends(new.log, rows_in(club.log)[-1].head)
    assert record_of(new, A) == record
    new.run("audit")

    again = restored(new, new.log, name="again")
    assert (rows_in(again.log)[:-1], record_of(again, B)) == (rows, record_of(new, B))
    again.run("audit")


def test_a_backup_with_no_leaves_is_named_as_a_tree_of_none(tmp_path, log):
    old = Club(tmp_path, tmp_path / "old.sqlite")
    old.add_game(game_id=A)
    Club(tmp_path, log, old.keys_file).run("restore", old.log)
    assert rows_in(log)[0].leaf.split()[2:] == [b"0", b64encode(sha256().digest())]
    assert said_in(log) == ["restored t", "start a", "end a"]


@pytest.mark.parametrize(
    ("damage", "values", "repair"),
    [
        ("UPDATE leaves SET hashes = ? WHERE position = 2", [JUNK], "game or hashes: 1."),
        ("UPDATE leaves SET head = 'junk' WHERE position = 2", [], "left out as false: 1."),
        ("UPDATE leaves SET head = NULL WHERE position = 2", [], "no head vouches for them: 1."),
        ("UPDATE leaves SET position = 70 WHERE position = 2", [], "game or hashes: 1."),
        ("INSERT INTO leaves VALUES (3, '', '', ?, ?, NULL)", [JUNK, JUNK], "as unreadable: 1."),
    ],
)
def test_a_stuck_ledger_fails_no_abort_and_a_restore_frees_it(club, backup, damage, values, repair):
    record, leaves = record_of(club, A), [row.leaf for row in rows_in(club.log)]
    edit(club.log, damage, *values)
    assert "still queued for the ledger" in club.run("abort", B)
    with pytest.raises(LogUnreadable, match="is damaged"):
        sequence(club)

    new = restored(club, club.log, exit_code=1)
    assert repair in new.output
    assert [row.leaf for row in rows_in(new.log)[:3]] == leaves
    assert (said_in(new.log)[3:], record_of(new, A)) == (["restored t", "end b"], record)
    new.run("audit")


def test_a_restore_names_a_head_that_the_leaves_no_longer_give(club):
    head = rows_in(club.log)[-1].head
    remove(club, A)
    edit(club.log, "DELETE FROM leaves WHERE game_id = ?", A)
    new = restored(club, club.log, exit_code=1)
    assert "Heads left out as false: 1." in new.output
    start, restoration, _ = rows_in(new.log)
    assert (start.position, start.head) == (0, None)
    assert restoration.leaf.decode().split()[1:] == head.split()[:3]
    assert not extends(new.log, head)
    assert "WRONG_LEAF" in new.run("audit", exit_code=1)


@pytest.mark.parametrize("game_id", [B, C], ids=["with a leaf", "still queued"])
def test_a_game_that_a_restore_leaves_out_keeps_a_leaf(club, game_id):
    club.add_game(game_id=C)
    edit(club.log, "UPDATE games SET seed = ? WHERE game_id = ?", JUNK, game_id)
    new = restored(club, club.log, "--skip-damaged", exit_code=1)
    assert new.entries(game_id) == []
    assert [each for each in said_in(new.log) if each[-1] == game_id[0]] == [f"start {game_id[0]}"]


@pytest.mark.parametrize(
    "damage",
    [[], ["UPDATE games SET seed = NULL"], ["DELETE FROM entries", "UPDATE games SET seed = NULL"]],
    ids=["sound", "without its seed", "with nothing left"],
)
def test_a_game_that_is_aborted_or_closed_gets_its_end_at_once(club, damage):
    for statement in damage:
        edit(club.log, f"{statement} WHERE game_id = ?", B)
    club.run("abort", B)
    with open_log(club.log, writable=False) as store:
        last = store.last(B)
    assert rows_in(club.log)[-1].leaf == b"end %b %b" % (B.encode(), b64encode(last.hash()))


def test_a_game_that_the_ledger_saw_end_gets_no_second_ending(club):
    cut_back(club, A)
    assert f"Closed {A} as damaged" in club.run("abort", A)
    assert said_in(club.log) == ["start a", "end a", "start b"]
    club.run("backup", club.folder / "backup")


def test_the_ledger_goes_on_without_the_key_that_signed_its_latest_head(club):
    old_key = club.keyring().active
    lost = Club(club.folder / "new", club.log)
    lost.run("abort", "--lost-keys")
    assert said_in(club.log)[-1] == "end b"

    removed = lost.keyring().active
    lost.rotate()
    lost.run("keys", "remove", removed.key_id)
    lost.add_game(game_id=C)
    sequence(lost)
    keys = all_of(club.log)[1]
    signers = [read_head(row.head).signer_among(keys) for row in rows_in(club.log) if row.head]
    assert signers == [old_key.key_id] * 2 + [removed.key_id, lost.keyring().active.key_id]
    lost.run("audit", "--trust-signer")


def test_an_imported_game_keeps_its_proof_through_a_mending_and_a_restore(club, tmp_path):
    record = saved_record(club, A)
    assert (
        json.loads(record.read_text().splitlines()[0])["ledger"]["head"]
        == rows_in(club.log)[1].head
    )
    other = Club(tmp_path / "other", tmp_path / "other.sqlite")
    other.run("import", record, "--trust-signer")
    other.add_game(game_id=C)
    edit(other.log, "UPDATE games SET created_ms = 5 WHERE game_id = ?", A)
    assert "Mended" in other.run("abort", A)
    assert said_in(other.log) == ["start c", "imported a"]
    for each in (other, restored(other, other.log)):
        assert record_of(each, A) == record.read_text()
        each.run("audit", "--trust-signer")

    remove(other, A)
    edit(other.log, "DELETE FROM imports")
    other.run("import", record)
    assert (record_of(other, A), queue_in(other.log)) == (record.read_text(), [])


def test_the_key_of_a_records_head_goes_in_only_on_the_operators_word(club, tmp_path):
    (first := tmp_path / "first.json").write_text(club.invoke("keys", "public").stdout)
    club.add_game(game_id=C, to_the_end=True)
    later = club.rotate()
    club.add_game(game_id=D)
    sequence(club)
    record, other = saved_record(club, C), Club(tmp_path / "other", tmp_path / "other.sqlite")
    output = other.run("import", record, "--public-key", first, exit_code=2)
    assert f"proof that is signed by the key {later.key_id}" in " ".join(output.split())
    assert all_of(other.log)[1:] == ({}, {})
    other.run("import", record, "--trust-signer")
    assert record_of(other, C) == record.read_text()


@pytest.mark.parametrize("lose", [remove, cut_back])
def test_a_record_puts_back_a_game_that_the_log_has_lost(club, lose):
    for table in ("games", "leaves"):
        edit(club.log, f"UPDATE {table} SET owner = 'ann'")
    record, before, leaves = saved_record(club, A), all_of(club.log), rows_in(club.log)
    lose(club, A)
    assert "1 imported" in club.run("import", record)
    assert (all_of(club.log), rows_in(club.log), queue_in(club.log)) == (before, leaves, [])
    assert edit(club.log, "SELECT * FROM imports") == []
    club.run("audit")


def test_a_record_must_match_the_leaves_and_never_ends_a_running_game(club, backup):
    club.run("backup", backup)
    record = saved_record(restored(club, backup), B)
    assert "a different game" in club.run("import", record, exit_code=2)
    assert club.running() == {B}
    club.run("abort", B)
    remove(club, B)
    assert "a different game" in club.run("import", record, exit_code=2)
    assert club.entries(B) == []


def test_a_record_puts_back_a_game_that_a_restore_left_out(club, backup):
    club.run("backup", backup)
    club.run("abort", B)
    edit(backup, "UPDATE games SET seed = ? WHERE game_id = ?", JUNK, B)
    new = restored(club, backup, "--skip-damaged", exit_code=1)
    new.run("import", saved_record(club, B))
    sequence(new)
    assert said_in(new.log)[2:] == ["start b", "restored t", "end b"]
    new.run("audit")


def test_an_archived_game_is_not_imported(club):
    record = saved_record(club, A)
    archive(club, A)
    assert "has moved it to an archive" in " ".join(club.run("import", record, exit_code=2).split())
    assert club.entries(A) == []
