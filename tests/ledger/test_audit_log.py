"""In a log, every leaf has its game, and every game has its leaves or is queued for them."""

import pytest

from tablewright.checks.filing import Inventory
from tablewright.ledger.heads import new_origin
from tablewright.ledger.leaves import GameLeaf, Kind, Restoration
from tablewright.log.location import open_log
from tablewright.log.sqlite.catalogue import SqliteCatalogue
from tests.ledger.leagues import (
    add_leaves,
    archive,
    delete,
    findings,
    finished,
    play,
    rebuild_ledger,
    sign_leaves,
)
from tests.log.editing import edit
from tests.replay.command_line import assert_one_error, run, run_json
from tests.replay.signed_games import (
    NEXT_KEY,
    SERVER,
    STRANGER,
    Signed,
    save_keys,
    save_log,
    save_receipt,
)

GAMES = FIRST, SECOND, THIRD = [finished(seed) for seed in (1, 2, 3)]


@pytest.fixture
def file(tmp_path):
    play(tmp_path / "log.sqlite", *GAMES)
    return tmp_path / "log.sqlite"


def test_a_removed_game_is_a_finding_with_no_receipt(log):
    play(log, *GAMES)
    save_log(log, finished(4), Signed("pepper", 2, 5))
    assert findings(log) == (0, [])
    delete(log, SECOND.id)
    code, report = run_json("audit", log)
    [finding] = report["log_findings"]
    assert (code, finding["reason"], SECOND.id in finding["message"]) == (1, "GAME_MISSING", True)


def test_a_log_from_which_every_game_is_removed_is_unsound_and_not_merely_empty(file):
    for game in GAMES:
        delete(file, game.id)
    assert findings(file) == (1, ["GAME_MISSING"] * 3)


@pytest.mark.parametrize("has_leaves", [True, False])
def test_a_finished_game_cut_back_to_running_is_a_finding_with_no_receipt(log, has_leaves):
    (play if has_leaves else save_log)(log, FIRST)
    edit(log, "DELETE FROM entries WHERE position = 3")
    edit(log, "UPDATE games SET seed = ?", FIRST.game.chance.reveal())
    assert findings(log) == (1, ["CUT_SHORT"])


def test_a_game_signed_again_with_another_end_is_a_finding(file):
    other = Signed("pepper", 2, 2).play(2).act("resign", 1)
    edit(file, "DELETE FROM entries WHERE game_id = ?", SECOND.id)
    for link in other.links:
        row = link.game_id, link.position, link.entry, link.signature, link.hash()
        edit(file, "INSERT INTO entries VALUES (?, ?, ?, ?, ?, 4)", *row)
    assert findings(file) == (1, ["REWRITTEN"])


@pytest.mark.parametrize(
    ("statement", "reasons"),
    [
        ("DELETE FROM leaves WHERE position > 3", ["MISSING_LEAF"]),
        ("DELETE FROM leaves WHERE position = 5", ["MISSING_LEAF", "BROKEN_LEDGER"]),
        ("DELETE FROM leaves WHERE position IN (2, 3)", ["MISSING_LEAF", "BROKEN_LEDGER"]),
        ("UPDATE leaves SET hashes = substr(hashes, 1, 32) WHERE position = 3", ["BROKEN_LEDGER"]),
        ("UPDATE leaves SET head = 'x' WHERE position = 1", ["BROKEN_LEDGER"]),
        ("UPDATE leaves SET head = (SELECT max(head) FROM leaves)", ["BROKEN_LEDGER"]),
        ("UPDATE leaves SET owner = 'x' WHERE position = 1", ["MISFILED"]),
        ("UPDATE games SET owner = 'x'", ["MISFILED"]),
        ("UPDATE leaves SET game_id = '' WHERE position = 5", ["MISSING_LEAF", "MISFILED"]),
        ("INSERT INTO imports SELECT min(game_id), x'' FROM games", ["MISFILED"]),
        ("INSERT INTO leaf_queue SELECT min(game_id), 'archived', 0 FROM games", ["MISFILED"]),
    ],
)
def test_each_edit_of_the_ledger_has_its_reason(file, statement, reasons):
    edit(file, statement)
    assert findings(file) == (1, reasons)


@pytest.mark.parametrize(
    "leaf",
    [
        GameLeaf(Kind.END, FIRST.id, FIRST.links[-1].hash()),
        GameLeaf(Kind.ARCHIVED, "f" * 32, bytes(32)),
        GameLeaf(Kind.ARCHIVED, FIRST.id, FIRST.links[-1].hash(), "another event"),
    ],
)
def test_not_even_the_key_makes_a_leaf_that_is_out_of_order_sound(file, leaf):
    sign_leaves(file, leaf)
    assert findings(file) == (1, ["WRONG_LEAF"])


def test_a_game_is_in_the_event_that_its_setup_names(tmp_path):
    game, file = Signed("pepper", 2, event="league"), tmp_path / "log"
    save_log(file, game)
    sign_leaves(file, GameLeaf(Kind.START, game.id, game.links[0].hash()))
    assert findings(file) == (1, ["WRONG_LEAF"])


def test_only_a_restored_leaf_that_names_the_tree_before_it_changes_the_origin(file):
    tree = sign_leaves(file, Restoration(add_leaves(file).tree), origin=new_origin()).tree
    assert findings(file) == (0, [])
    sign_leaves(file, Restoration(tree._replace(size=5)), origin=new_origin())
    assert findings(file) == (1, ["WRONG_LEAF"])
    leaf = GameLeaf(Kind.ARCHIVED, FIRST.id, FIRST.links[-1].hash())
    sign_leaves(file, leaf, removed=[FIRST.id], origin=new_origin())
    assert findings(file) == (1, ["WRONG_LEAF", "BROKEN_LEDGER"])


def test_a_ledger_rebuilt_with_a_key_of_ones_own_is_not_sound(file, tmp_path):
    delete(file, SECOND.id)
    rebuild_ledger(file, STRANGER)
    pinned = save_keys(tmp_path / "pinned", SERVER)
    assert findings(file, "--public-key", pinned) == (1, ["UNTRUSTED_KEY"])
    edit(file, "DELETE FROM public_keys WHERE key_id = ?", STRANGER.key_id)
    assert findings(file) == (1, ["BROKEN_LEDGER"])


def test_the_key_of_the_latest_head_vouches_for_the_earlier_ones(file, tmp_path):
    add_leaves(save_log(file, finished(4)), NEXT_KEY)
    report = run_json("audit", file, "--public-key", save_keys(tmp_path / "pinned", NEXT_KEY))[1]
    assert report["log_findings"] == []


def test_an_archived_game_is_said_to_be_so(file, tmp_path):
    archive(file, SECOND)
    assert findings(file) == (0, [])
    for command in "audit", "replay":
        assert_one_error(run(command, file, "--game", SECOND.id), SECOND.id, "archive")
    code, report = run_json(
        "audit", file, "--receipt", save_receipt(tmp_path / "r", SECOND.links[0])
    )
    assert (code, len(report["games"]), "archive" in report["errors"][0]) == (2, 2, True)


@pytest.mark.parametrize("command", ["audit", "games", "export"])
def test_a_game_that_is_archived_after_it_was_listed_is_no_finding(file, monkeypatch, command):
    listed = SqliteCatalogue.games

    def games(*arguments):
        all_three = list(listed(*arguments))
        archive(file, SECOND)
        play(file, finished(4))
        return all_three

    monkeypatch.setattr(SqliteCatalogue, "games", games)
    result = run(command, file)
    assert (result.exit_code, result.stderr) == (0, "")
    assert [game.id in result.stdout for game in GAMES] == [True, False, True]


def test_a_game_that_is_archived_after_it_was_counted_is_not_taken_for_a_hidden_one(
    log, monkeypatch
):
    play(log, *GAMES)
    with open_log(str(log), writable=False) as store:
        count = store.catalogue.count
        monkeypatch.setattr(store.catalogue, "count", lambda: (count(), archive(log, SECOND))[0])
        inventory = Inventory(store)
        assert (list(inventory.game_ids()), inventory.faults) == ([FIRST.id, THIRD.id], [])


def test_a_game_that_is_archived_while_the_ledger_is_walked_is_not_missing(log, monkeypatch):
    play(log, FIRST)
    with open_log(str(log), writable=False) as store:
        game = store.game
        monkeypatch.setattr(store, "game", lambda game_id: archive(log, FIRST) and game(game_id))
        inventory = Inventory(store)
        assert (list(inventory.game_ids()), inventory.faults) == ([FIRST.id], [])
