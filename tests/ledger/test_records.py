"""The record that a server gives, with its proof, never changes."""

import json
from base64 import b64decode, b64encode
from hashlib import sha256

import pytest

from tests.ledger.sites import Site, header_of, record_of, resigned, with_key
from tests.log.editing import edit
from tests.server.calls import Table, eventually, refusal

LOST = "DATA_LOSS LOG_LOST_ENTRIES"


def key_ids(record):
    return {key["key_id"] for key in header_of(record)["keys"]}


def rotate(site, callers):
    new = site.run("keys", "add").split()[0]
    site.run("keys", "activate", new)
    for caller in callers:
        eventually(lambda caller=caller: Table(caller).update.receipt.key_id == new)
    return new


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_record_is_the_same_later_on_another_replica_and_after_a_rotation(store, tmp_path):
    with Site(store, tmp_path) as site:
        one, other = callers = [with_key(site.serve(), "club") for _ in range(2)]
        early, spanning = resigned(one, event="cup"), Table(one)
        old, record = early.update.receipt.key_id, record_of(one, early)
        new = rotate(site, callers)
        spanning.do("resign")
        late = resigned(other)
        records = [record_of(other, table) for table in (early, spanning, late)]
        assert records[0] == record == record_of(one, early)
        assert list(map(key_ids, records)) == [{old}, {old, new}, {new}]
        assert site.run("export", "--game", early.id, "--format", "record").encode() == record


def test_a_record_has_the_key_of_a_head_that_was_signed_after_a_rotation(tmp_path):
    with Site("sqlite", tmp_path) as site:
        club = with_key(site.serve(), "club")
        stick = "CREATE TRIGGER stuck BEFORE INSERT ON leaves BEGIN SELECT RAISE(ABORT, 'no'); END"
        edit(site.log, stick)
        table = resigned(club)
        new = rotate(site, [club])
        edit(site.log, "DROP TRIGGER stuck")
        assert key_ids(record_of(club, table)) == {table.update.receipt.key_id, new}


def test_an_imported_game_keeps_its_record_and_a_damaged_proof_is_refused(tmp_path):
    with Site("sqlite", tmp_path) as site:
        club = with_key(site.serve(), "club")
        table, other = resigned(club), resigned(club)
        record, others = record_of(club, table), header_of(record_of(club, other))["ledger"]
        (tmp_path / "game.jsonl").write_bytes(record)
        site.log = tmp_path / "other.sqlite"
        site.run("import", tmp_path / "game.jsonl")
        club = with_key(site.serve(), "club")
        assert record_of(club, table) == record
        for proof in [b"{", b"\xff", b"[]", b"7", json.dumps(others).encode()]:
            edit(site.log, "UPDATE imports SET proof = ?", proof)
            assert refusal(record_of, club, table) == LOST


def test_a_leaf_has_no_name_label_or_card_and_one_that_was_edited_proves_nothing(tmp_path):
    with Site("sqlite", tmp_path) as site:
        club = with_key(site.serve(), "club")
        table = resigned(club, players=["Ann", "Bo"], labels={"room": "attic"}, event="cup")
        lines = [json.loads(line) for line in record_of(club, table).splitlines()[1:-1]]
        hashes = [
            b64encode(sha256(b64decode(line["entry"]) + b64decode(line["signature"])).digest())
            for line in lines
        ]
        assert edit(site.log, "SELECT leaf FROM leaves ORDER BY position") == [
            (b"%s %s %s club/cup" % (kind, table.id.encode(), its_hash),)
            for kind, its_hash in zip([b"start", b"end"], hashes, strict=True)
        ]
        edit(site.log, "UPDATE leaves SET leaf = CAST(leaf || 's' AS BLOB) WHERE position = 0")
        assert refusal(record_of, club, table) == LOST
