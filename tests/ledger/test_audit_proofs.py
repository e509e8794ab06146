"""The proof in a record: who writes it, and how it is checked."""

import json

import pytest

from tablewright.ledger.heads import read_head, sign_head
from tests.ledger.leagues import add_leaves, change_header, export, finished, header_of, play
from tests.log.editing import edit
from tests.replay.command_line import only_finding, run
from tests.replay.signed_games import (
    NEXT_KEY,
    SERVER,
    STRANGER,
    Signed,
    in_base64,
    save_log,
    save_receipt,
    save_record,
)

GAME = finished(2)


@pytest.fixture
def record(tmp_path):
    play(tmp_path / "log", finished(1), GAME, finished(3))
    return export(tmp_path / "log", GAME, tmp_path)


def test_a_record_has_the_first_head_that_covers_its_end_and_no_rotation_changes_it(tmp_path, log):
    _, head = play(log, finished(1), GAME)
    record = export(log, GAME, tmp_path)
    before, proof = record.read_bytes(), header_of(record)["ledger"]
    assert (proof["head"], [leaf["index"] for leaf in proof["leaves"]]) == (head.note, [2, 3])
    add_leaves(save_log(log, finished(3)), NEXT_KEY)
    assert export(log, GAME, tmp_path).read_bytes() == before
    assert run("export", record).stdout_bytes == before
    assert run("audit", record).exit_code == 0


def test_a_game_whose_leaves_are_queued_is_exported_without_a_proof(tmp_path):
    record = export(save_log(tmp_path / "log", GAME), GAME, tmp_path)
    assert "ledger" not in header_of(record)
    assert run("audit", change_header(record, header_of(record) | {"ledger": None})).exit_code == 0


def test_a_head_by_a_later_key_leaves_the_game_sound_under_the_key_that_signed_it(tmp_path):
    add_leaves(save_log(tmp_path / "log", GAME), NEXT_KEY)
    record = export(tmp_path / "log", GAME, tmp_path)
    listed = {key["key_id"] for key in header_of(record)["keys"]}
    assert listed == {SERVER.key_id, NEXT_KEY.key_id}
    receipt = save_receipt(tmp_path / "receipt", GAME.links[-1])
    pinned = "--public-key", in_base64(SERVER.public_key)
    assert run("audit", record, *pinned, "--receipt", receipt).exit_code == 0


def leaf(place, **changes):
    def change(proof):
        proof["leaves"][place] |= {
            name: how(proof["leaves"][place][name]) for name, how in changes.items()
        }
        return proof

    return change


def signed_by_a_stranger(proof):
    tree = read_head(proof["head"]).tree
    return proof | {"head": sign_head(tree, STRANGER.public_key, STRANGER.sign).note}


def test_any_change_to_a_proof_is_a_finding_at_the_last_position(record, tmp_path):
    earlier = header_of(export(tmp_path / "log", finished(1), tmp_path))["ledger"]
    whole = record.read_text()
    for change in [
        *(lambda _, value=value: value for value in [{}, [], "", 0, False, earlier]),
        lambda proof: proof | {"head": earlier["head"]},
        lambda proof: proof | {"head": proof["head"].replace("\n4\n", "\n5\n")},
        lambda proof: proof | {"head": proof["head"][:-1]},
        lambda proof: proof | {"leaves": proof["leaves"][::-1]},
        lambda proof: proof | {"leaves": proof["leaves"][1:]},
        lambda proof: proof | {"leaves": [*proof["leaves"], None]},
        signed_by_a_stranger,
        *(leaf(1, index=how) for how in [str, lambda n: n - 1, lambda n: n + 0.5]),
        leaf(0, index=lambda _: -1),
        leaf(0, text=lambda text: text + " final"),
        leaf(0, text=lambda text: text + "é"),
        leaf(1, path=lambda path: path[::-1]),
        leaf(1, path=lambda path: path[:-1]),
        leaf(1, path=lambda path: [each.rstrip("=") for each in path]),
    ]:
        record.write_text(whole)
        header = header_of(record)
        change_header(record, header | {"ledger": change(header["ledger"])})
        assert only_finding(record) == ("BAD_PROOF", len(GAME.links) - 1)


def test_a_running_game_can_have_no_proof(record, tmp_path):
    running = Signed("pepper", 2, 2).play(2).save(tmp_path / "running")
    change_header(running, header_of(running) | {"ledger": header_of(record)["ledger"]})
    assert only_finding(running) == ("BAD_PROOF", 2)


def test_any_other_finding_comes_before_that_of_the_proof(record):
    header = header_of(record)
    assert only_finding(change_header(save_record(record, GAME.links[:-1]), header)) == (
        "CUT_SHORT",
        3,
    )


def nest_deeply(record, ledger):
    header = json.dumps(header_of(record) | {"ledger": ledger})
    header = header.replace('"HERE"', "[" * 1020 + "]" * 1020)
    record.write_text(header + "\n" + record.read_text().partition("\n")[2])


def test_a_false_proof_that_is_too_deep_to_write_stays_false_when_exported(record):
    nest_deeply(record, "HERE")
    result = run("export", record)
    assert (result.exit_code, "BAD_PROOF" in result.stderr) == (1, True)
    record.write_bytes(result.stdout_bytes)
    assert only_finding(record) == ("BAD_PROOF", len(GAME.links) - 1)


def test_a_true_proof_loses_only_an_unknown_field_that_is_too_deep_to_write(record, tmp_path):
    clean = record.read_bytes()
    nest_deeply(record, header_of(record)["ledger"] | {"later": "HERE"})
    assert run("export", record).stdout_bytes == clean
    assert run("import", record, "--log", tmp_path / "other", "--trust-signer").exit_code == 0
    assert run("export", tmp_path / "other", "--game", GAME.id).stdout_bytes == clean


def test_a_damaged_ledger_does_not_keep_a_record_from_being_exported(record, tmp_path):
    edit(tmp_path / "log", "UPDATE leaves SET hashes = zeroblob(64) WHERE position = 1")
    result = run("export", tmp_path / "log", "--game", GAME.id)
    assert (result.exit_code, "without a proof" in result.stderr) == (2, True)
    assert result.stdout_bytes == GAME.save(record).read_bytes()
