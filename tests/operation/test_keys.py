import json
import os
import shutil
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablewright.log.location import open_log
from tablewright.operation.key_file import changing_keys
from tablewright.referee.keys.keyring import KeysError, Status, new_key
from tablewright.referee.keys.needed import adopt_keys
from tests.failures.bots import Bots, wait_until
from tests.operation.club import Club, Table
from tests.postgres import shared_postgres


def statuses(club):
    keys = map(json.loads, club.run("keys", "list", "--json").splitlines())
    return {key["key_id"]: key["status"] for key in keys}


def test_init_makes_a_private_file_and_never_overwrites(tmp_path):
    club = Club(tmp_path / "new/folder", "none")
    before = club.keys_file.read_bytes()
    assert club.keys_file.stat().st_mode & 0o777 == 0o600
    assert "already exists" in club.refusal("keys", "init")
    assert club.keys_file.read_bytes() == before


@pytest.mark.parametrize(
    ("version", "cause"),
    [(2, "later format"), (0, "damaged"), ("1", "damaged"), (float("nan"), "damaged")],
)
def test_a_key_file_of_another_version_is_refused(tmp_path, version, cause):
    club = Club(tmp_path, "none")
    document = json.loads(club.keys_file.read_text())
    club.keys_file.write_text(json.dumps(document | {"version": version}))
    assert cause in club.refusal("keys", "list")


def test_a_key_is_added_then_activated_which_retires_the_one_before(sqlite_club):
    club = sqlite_club
    [old] = statuses(club)
    new = club.invoke("keys", "add").stdout.strip()
    assert statuses(club) == {old: "active", new: "added"}
    for _ in range(2):
        club.run("keys", "activate", new[:8].upper())
        assert club.run("keys", "list") == f"{old}  retired\n{new}  active\n"
    assert list(club.folder.iterdir()) == [club.keys_file]
    assert club.keys_file.stat().st_mode & 0o777 == 0o600


def test_a_change_that_is_refused_leaves_the_file_as_it_was(sqlite_club):
    club = sqlite_club
    before = club.keys_file.read_bytes()
    assert "No key's id starts with 'xyz'" in club.refusal("keys", "activate", "xyz")
    assert "No key's id starts with ''" in club.refusal("keys", "remove", "")
    assert "is active" in club.refusal("keys", "remove", club.keyring().active.key_id)
    assert club.keys_file.read_bytes() == before
    club.keys_file.write_text("{")
    assert "not a Tablewright key file" in club.refusal("keys", "add")
    club.keys_file.unlink()
    assert "Cannot read the keys" in club.refusal("keys", "add")


def test_changes_at_the_same_moment_lose_no_key(sqlite_club):
    def add(_):
        with changing_keys(sqlite_club.keys_file) as keys:
            keys.append(new_key(Status.ADDED))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add, range(8)))
    assert len(statuses(sqlite_club)) == 9


def test_a_change_follows_a_link_and_keeps_the_owner(sqlite_club):
    target = sqlite_club.keys_file.rename(sqlite_club.folder / "elsewhere.json")
    sqlite_club.keys_file.symlink_to(target)
    owner = os.geteuid() or 12345
    os.chown(target, owner, -1)
    sqlite_club.run("keys", "add")
    assert sqlite_club.keys_file.is_symlink()
    assert (target.stat().st_uid, len(statuses(sqlite_club))) == (owner, 2)


def test_a_key_that_signed_any_entry_of_a_running_game_cannot_be_removed(club):
    first, middle, latest = club.keyring().active, club.rotate(), club.rotate()
    club.add_game(signers=[middle] * 1000, to_the_end=True)
    game_id = club.add_game(signers=[first, middle, first])
    for key in (first, middle):
        refusal = club.refusal("keys", "remove", key.key_id)
        assert f"needed by 1 running game, the oldest being {game_id}" in refusal
    club.run("abort", game_id)
    for key in (first, middle):
        club.run("keys", "remove", key.key_id)
    assert statuses(club) == {latest.key_id: "active"}
    club.run("audit", "--trust-signer")


def test_a_key_is_not_removed_on_the_word_of_a_missing_log_or_another_servers(sqlite_club):
    old = sqlite_club.keyring().active.key_id
    sqlite_club.rotate()
    assert "There is no log" in sqlite_club.refusal("keys", "remove", old)
    Club(sqlite_club.folder / "other", sqlite_club.log).add_game()
    assert "never been served with these keys" in sqlite_club.refusal("keys", "remove", old)


@pytest.mark.parametrize("lost", range(3))
def test_keys_that_lack_the_first_a_middle_or_the_latest_of_a_game_are_refused(club, lost):
    signers = [club.keyring().active, club.rotate(), club.rotate()]
    club.rotate()
    club.add_game(signers=signers)
    keyring = club.keyring()
    del keyring.by_id[signers[lost].key_id]
    with (
        open_log(club.log, writable=True) as store,
        pytest.raises(KeysError, match=f"lack {signers[lost].key_id}"),
    ):
        adopt_keys(store, keyring)


def test_the_public_keys_pin_an_audit_and_hold_no_secret(sqlite_club):
    club, pinned = sqlite_club, sqlite_club.folder / "public.json"
    old = club.keyring().active
    club.add_game(to_the_end=True)
    new = club.rotate()
    club.add_game()
    pinned.write_text(club.run("keys", "public"))
    assert all(b64encode(key.secret).decode() not in pinned.read_text() for key in (old, new))
    club.run("audit", "--public-key", pinned)

    club.run("keys", "remove", old.key_id)
    pinned.write_text(club.run("keys", "public"))
    club.run("audit", "--public-key", pinned, exit_code=1)


def test_keys_rotate_one_replica_at_a_time_while_games_run(club):
    other = Club(club.folder, club.log, club.folder / "copy.json")
    shutil.copy(club.keys_file, other.keys_file)
    old = club.keyring().active.key_id

    def loads(server, count):
        wait_until(lambda: server.stderr().count("keys loaded") == count, "the keys are loaded")

    def hand_over(server, count):
        shutil.copy(club.keys_file, club.folder / "draft").replace(other.keys_file)
        loads(server, count)

    with club.serve() as one, other.serve() as two, Bots([one.address, two.address], 2) as bots:
        table = Table(one)
        table.move(two, 2)
        new = club.invoke("keys", "add").stdout.strip()
        hand_over(two, 1)
        loads(one, 1)
        club.run("keys", "activate", new)
        loads(one, 2)
        table.move(one)
        table.move(two)
        hand_over(two, 2)
        bots.wait_for_moves(5)
        table.finish(one, two)
        assert [update.position for update in table.watch(two)][-1] == table.update.position
    signers = [entry.key_id for entry in club.entries(table.game_id)]
    assert signers == [old, old, old, new, old] + [new] * (len(signers) - 5)
    assert not bots.repeats
    bots.check_log(club.log, others=[table.game_id])
    club.run("keys", "remove", old)


def test_a_replica_on_postgres_does_not_start_without_the_keys_that_games_need(tmp_path):
    club = Club(tmp_path, shared_postgres().new_database())
    stale = Club(tmp_path, club.log, shutil.copy(club.keys_file, tmp_path / "stale.json"))
    new = club.rotate()
    club.add_game()
    with pytest.raises(RuntimeError, match=f"Error: The keys lack {new.key_id}"):
        stale.serve()
