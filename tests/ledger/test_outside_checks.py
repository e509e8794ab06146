"""A real server's ledger, judged by other people's code: sumdb's `note` and `tlog`, and torchwood."""

import json
import sqlite3
from contextlib import closing
from itertools import chain

import pytest

from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.log.ledger import MOST_LEAVES
from tablewright.log.location import open_log
from tablewright.referee.keys.needed import adopt_keys
from tablewright.referee.keys.sequencer import NewLeaf, Sequencer
from tablewright.v1 import referee_pb2 as pb
from tests.ledger.outside import RefusedError, check, verifier_key
from tests.operation.club import Club
from tests.server.calls import Table, eventually, log_lines

API_KEY = "the-key-of-a-club-that-plays-on-fridays"
PUBLIC = ["--http-port", 0, "--api-key", API_KEY, "--public-ledger"]


def fill(club, count, event=""):
    """Adds leaves that have no games, which is quick. Returns their texts, and the last head."""
    with open_log(club.log, writable=True) as store:
        adopt_keys(store, keyring := club.keyring())
        tip = Sequencer(store).tip()
        numbers = range(tip.frontier.size, tip.frontier.size + count)
        leaves = [GameLeaf(Kind.START, f"{number:032x}", bytes(32), event) for number in numbers]
        for start in range(0, count, MOST_LEAVES):
            batch = [NewLeaf(leaf) for leaf in leaves[start : start + MOST_LEAVES]]
            assert store.ledger.extend(tip.grow(batch, keyring.active), [])
        return [leaf.text().decode() for leaf in leaves], {"head": store.ledger.head().note}


def proof_of_a_game(server):
    table = Table(server, event="spring league")
    table.do("resign")
    request = pb.GetRecordRequest(game_id=table.id, token=table.tokens.host)
    record = b"".join(reply.chunk for reply in server.stub.GetRecord(request))
    return json.loads(record.splitlines()[0])["ledger"]


def texts_of(proof):
    return [leaf["text"] for leaf in proof["leaves"]]


def keys_of(club, proof):
    origin = proof["head"].split("\n")[0]
    return [verifier_key(origin, key) for key in club.keyring().public_keys().values()]


def test_proofs_hold_and_the_whole_tree_is_read_across_full_tiles_and_a_rotation(tmp_path, log):
    club = Club(tmp_path, log)
    with club.serve("--http-port", 0) as server:
        url, first = f"{server.url}/ledger", proof_of_a_game(server)
        old_keys = keys_of(club, first)
        leaves, proofs = texts_of(first), [first]
        assert check(old_keys, proofs, url) == leaves

        added, head = fill(club, 254)  # Just one full tile.
        leaves, proofs = leaves + added, [*proofs, head]
        assert check(old_keys, proofs, url) == leaves

        new_key = club.rotate()
        eventually(lambda: any(new_key.key_id == line.get("active") for line in log_lines(server)))
        added, head = fill(club, 255, "club/autumn")
        last = proof_of_a_game(server)  # Its two leaves are in different tiles.
        leaves, proofs = leaves + added + texts_of(last), [*proofs, head, last]
        assert [leaf["index"] for leaf in last["leaves"]] == [511, 512]
        assert check(keys_of(club, first), proofs, url) == leaves
        with pytest.raises(RefusedError, match=r"^signature"):
            check(old_keys, [], url)


def test_a_tree_with_three_levels_of_tiles_is_read_and_extends_heads_on_either_side(tmp_path):
    club = Club(tmp_path, tmp_path / "log.sqlite")
    added, heads = zip(*(fill(club, count) for count in (256**2 - 1, 1, 300)), strict=True)
    with club.serve("--http-port", 0) as server:
        proof = proof_of_a_game(server)
        read = check(keys_of(club, proof), [*heads, proof], f"{server.url}/ledger")
    assert read == [*chain(*added), *texts_of(proof)]


@pytest.mark.parametrize("is_public", [True, False])
def test_the_tile_client_needs_an_api_key_unless_the_ledger_is_public(tmp_path, is_public):
    club = Club(tmp_path, tmp_path / "log.sqlite")
    leaves, head = fill(club, 600)
    with club.serve(*PUBLIC[: None if is_public else -1]) as server:
        asked = keys_of(club, head), [head], f"{server.url}/ledger"
        assert check(*asked, "" if is_public else API_KEY) == leaves
        if not is_public:
            with pytest.raises(RefusedError, match=r"^checkpoint.*401"):
                check(*asked)


def test_each_outside_check_can_fail(tmp_path):
    club = Club(tmp_path, tmp_path / "log.sqlite")
    fill(club, 300)
    with (
        closing(sqlite3.connect(club.log)) as log,
        closing(sqlite3.connect(tmp_path / "f")) as copy,
    ):
        log.backup(copy)
    _, forked = fill(Club(tmp_path, tmp_path / "f", club.keys_file), 1)

    def fails(step, *proofs):
        with pytest.raises(RefusedError, match=f"^{step}"):
            check(keys_of(club, forked), proofs, f"{server.url}/ledger")

    def damage(column, value):
        with closing(sqlite3.connect(club.log)) as log, log:
            log.execute(f"UPDATE leaves SET {column} = ? WHERE position = 6", [value])

    with club.serve("--http-port", 0) as server:
        proof = proof_of_a_game(server)
        fails("signature", proof | {"head": proof["head"].replace("\n302\n", "\n303\n")})
        fails("inclusion", proof | {"leaves": [proof["leaves"][0] | {"index": 301}]})
        fails("consistency", forked)
        damage("leaf", texts_of(proof)[0].encode())
        fails("entries: hash mismatch for entry 6")
        damage("hashes", bytes(32))
        fails("entries: downloaded inconsistent tile")
