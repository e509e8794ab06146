"""The operator can end any damaged game, and vouches for no forgery in doing so."""

import json

import grpc
import pytest

from tablewright.log.location import open_log
from tablewright.log.values import Append
from tablewright.operation.ending import GameEnder
from tablewright.record.chain import Link
from tablewright.referee.keys.keyring import Status, new_key
from tablewright.v1.game_pb2 import ENDING_ABORTED
from tests.log.editing import edit
from tests.operation.club import Club, Table, all_of
from tests.replay.signed_games import entry_of, signed

JUNK = bytes(32)


def verdict_of(club, game_id, exit_code):
    report = club.invoke("audit", "--game", game_id, "--json", exit_code=exit_code).stdout
    [verdict] = json.loads(report)["games"]
    return verdict


def finding_of(club, game_id):
    [finding] = verdict_of(club, game_id, 1)["findings"]
    return finding["reason"], finding["position"]


def test_a_game_with_a_wrong_hash_tells_its_players_so_and_is_mended_as_it_is_aborted(club):
    with club.serve() as server:
        table = Table(server)
        table.move(server, 2)
        edit(club.log, "UPDATE entries SET hash = ? WHERE position = 2", JUNK)
        assert table.refusal(server) == grpc.StatusCode.DATA_LOSS
        assert "Mended" in club.run("abort", table.game_id)
        assert table.latest(server).outcome.ending == ENDING_ABORTED
    assert verdict_of(club, table.game_id, 0)["ending"] == "aborted"


@pytest.mark.parametrize("damage", ["UPDATE games SET seed = 'back'", "DELETE FROM games"])
def test_a_finished_game_is_mended_with_no_new_entry(club, damage):
    game_id = club.add_game(to_the_end=True)
    before = all_of(club.log)
    edit(club.log, damage)
    assert "which was already over" in club.run("abort", game_id[:8])
    assert all_of(club.log) == before


@pytest.mark.parametrize(
    ("damage", "values", "finding"),
    [
        ("UPDATE entries SET signature = ? WHERE position = 3", [JUNK * 2], ("BAD_SIGNATURE", 3)),
        ("UPDATE entries SET entry = ? WHERE position = 1", [b"\xff"], ("UNREADABLE_ENTRY", 1)),
        ("DELETE FROM entries WHERE position = 2", [], ("MISPLACED_ENTRY", 2)),
        ("UPDATE games SET seed = ?", [JUNK], ("CLOSED_AS_DAMAGED", 4)),
        ("UPDATE games SET seed = NULL", [], ("CLOSED_AS_DAMAGED", 4)),
        ("DELETE FROM games", [], ("CLOSED_AS_DAMAGED", 4)),
        ("DELETE FROM entries", [], ("CLOSED_AS_DAMAGED", 0)),
    ],
)
def test_a_game_beyond_mending_is_closed_and_stays_a_finding(
    club, tmp_path, damage, values, finding
):
    game_id = club.add_game(moves=3)
    edit(club.log, damage, *values)
    signed_bytes = "SELECT entry, signature FROM entries ORDER BY position"
    before = edit(club.log, signed_bytes)
    assert game_id in club.run("backup", tmp_path / "before", exit_code=1)

    assert f"Closed {game_id} as damaged" in club.run("abort", game_id, "--note", "Bad disk.")
    assert (edit(club.log, signed_bytes)[:-1], club.running()) == (before, set())
    assert finding_of(club, game_id) == finding
    assert "already over" in club.refusal("abort", game_id)
    club.run("backup", tmp_path / "after")
    restored = Club(tmp_path, tmp_path / "restored.sqlite", club.keys_file)
    restored.run("restore", tmp_path / "after")
    assert finding_of(restored, game_id) == finding


def test_a_change_to_a_closed_game_is_news_again(club, tmp_path):
    game_id = club.add_game()
    club.run("abort", game_id, "--as-damaged")
    forged = Link(game_id, 1, b"forged", JUNK * 2)
    change = "UPDATE entries SET entry = ?, signature = ?, hash = ? WHERE position = 1"
    edit(club.log, change, forged.entry, forged.signature, forged.hash())
    assert "UNREADABLE_ENTRY" in club.run("backup", tmp_path / "backup", exit_code=1)


def test_no_state_of_a_closed_game_can_move_not_even_into_a_gap(club):
    with club.serve() as server:
        table, updates = Table(server), []
        for _ in range(4):
            table.move(server)
            updates.append(table.update)
        edit(club.log, "DELETE FROM entries WHERE position = 2")
        club.run("abort", table.game_id)
        before = all_of(club.log)
        for table.update in updates:
            assert table.refusal(server) in (grpc.StatusCode.ABORTED, grpc.StatusCode.DATA_LOSS)
        assert all_of(club.log) == before


def test_a_forgers_own_key_in_the_log_gets_no_countersignature(club):
    game_id, forger = club.add_game(moves=3), new_key(Status.ACTIVE)
    with open_log(club.log, writable=True) as store:
        *_, before, last = store.links(game_id)
        edit(club.log, "DELETE FROM entries WHERE position = 3")
        store.add_public_key(forger.key_id, forger.public_key)
        assert store.append([Append(signed(entry_of(last), forger), before.hash(), False)]) == [
            True
        ]
    assert "--as-damaged" in club.refusal("abort", game_id)
    assert "Closed" in club.run("abort", game_id, "--as-damaged")
    pinned = club.folder / "pinned"
    pinned.write_text(club.invoke("keys", "public").stdout)
    assert "position 3: UNTRUSTED_KEY" in club.run("audit", "--public-key", pinned, exit_code=1)


def test_a_game_of_a_later_release_is_not_aborted_by_this_one(club):
    game_id = club.add_game(moves=1)
    with open_log(club.log, writable=True) as store:
        first, last = store.links(game_id)
        edit(club.log, "DELETE FROM entries WHERE position = 1")
        entry = entry_of(last)
        entry.sender = 77
        store.append([Append(signed(entry, club.keyring().active), first.hash(), False)])
    assert "needs a later release" in club.refusal("abort", game_id)
    assert club.running() == {game_id}


def test_a_move_that_overtakes_the_mending_is_kept(club):
    with club.serve() as server, open_log(club.log, writable=True) as store:
        table, refile, overtakings = Table(server), store.maintenance.refile, [1]
        edit(club.log, "UPDATE games SET created_ms = 5")

        def refile_after_a_move(*arguments):
            table.move(server, overtakings.pop() if overtakings else 0)
            return refile(*arguments)

        store.maintenance.refile = refile_after_a_move
        keyring = club.keyring()
        done = GameEnder(store, keyring.active, keyring.public_keys(), "").end(table.game_id)
    assert "aborted it at position 2" in done
    assert verdict_of(club, table.game_id, 0)["positions"] == 3


def test_a_damaged_game_whose_keys_are_lost_is_ended_with_the_others(club):
    damaged, _ = club.add_game(), club.add_game()
    edit(club.log, "DELETE FROM entries WHERE game_id = ? AND position = 2", damaged)
    output = Club(club.folder / "new", club.log).run("abort", "--lost-keys")
    assert (f"Closed {damaged}" in output, "Ended 2 running games." in output) == (True, True)
    assert club.running() == set()


@pytest.mark.parametrize("position", ["'2x'", "x'00'", "2.5"])
def test_a_position_of_another_type_disturbs_no_poll_for_watchers(sqlite_club, position):
    damaged, other = sqlite_club.add_game(moves=3), sqlite_club.add_game(moves=1)
    edit(sqlite_club.log, f"UPDATE entries SET position = {position} WHERE position = 3")
    with open_log(sqlite_club.log, writable=False) as store:
        assert store.heads([damaged, other]) == {damaged: 2, other: 1}
        assert [link.position for link in store.links(damaged)] == [0, 1, 2]
