"""`audit` takes receipts and public keys just as the API gives them in JSON."""

import json
import shlex
import subprocess

import pytest
from google.protobuf.json_format import MessageToJson

from tablewright.referee.keys.keyring import Keyring, format_keys
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import PublicKey, Receipt
from tests.programs import require
from tests.replay.command_line import assert_one_error, only_finding, run, run_json
from tests.replay.signed_games import SERVER, one_hand, save_record

KEYS = pb.GetPublicKeysResponse(
    keys=[PublicKey(key_id=SERVER.key_id, public_key=SERVER.public_key)]
)


def receipt_at(position):
    link = one_hand().links[position]
    return Receipt(
        game_id=link.game_id,
        position=position,
        digest=link.digest(),
        key_id=SERVER.key_id,
        signature=link.signature,
    )


@pytest.fixture
def record(tmp_path):
    return one_hand().save(tmp_path / "record")


@pytest.fixture
def save(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return save


def receipts_checked(source, keys, receipt):
    code, report = run_json("audit", source, "--public-key", keys, "--receipt", receipt)
    [game] = report["games"]
    assert (code, game["signer_verified"]) == (0, True)
    return game["receipts_checked"]


def test_what_grpcurl_prints_is_evidence(server, save):
    def call(method, **request):
        command = [require("grpcurl"), "-plaintext", "-d", json.dumps(request), server.address]
        return subprocess.check_output(
            [*command, f"tablewright.v1.RefereeService/{method}"], text=True
        )

    created = call("CreateGame", ruleset="pepper")
    game = json.loads(created)
    game_id, token = game.get("gameId") or game["game_id"], game["tokens"]["host"]
    at_start = {"state": game["update"]["state"], "token": token}
    move = {**at_start, "action": {"text": "resign"}}
    by_id = {"game_id": game_id, "token": token}
    replies = [
        (created, 1),
        (call("ListLegalActions", **at_start, seat=0), 1),
        (call("Apply", **move), 1),
        (call("ApplyBatch", requests=[move, {}]), 1),
        (call("ApplyStream", request=move), 1),
        (call("GetGame", **by_id), 1),
        (call("WatchGame", **by_id), 2),
        (call("GetRecord", **by_id), 1),
    ]
    record = save("record", run("export", server.log, "--game", game_id).stdout)
    keys = save("public-keys.json", call("GetPublicKeys"))
    for reply, receipts in replies:
        assert receipts_checked(record, keys, save("reply", reply)) == receipts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("proto_names", [False, True])
@pytest.mark.parametrize("position", [0, 5])
def test_a_receipt_may_be_bare_or_in_an_update(record, save, position, proto_names, encoding):
    def saved(name, message):
        return save(name, MessageToJson(message, preserving_proto_field_name=proto_names), encoding)

    for message in [receipt_at(position), pb.Update(receipt=receipt_at(position))]:
        assert receipts_checked(record, saved("keys", KEYS), saved("receipt", message)) == 1


def test_the_last_receipt_of_a_stream_shows_a_game_cut_short(tmp_path, save):
    short = save_record(tmp_path / "short", one_hand().links[:4], finished=False)
    stream = save("stream", "".join(MessageToJson(receipt_at(position)) for position in (0, 6)))
    assert only_finding(short, "--receipt", stream) == ("CUT_SHORT", 4)


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        ("--receipt", '{"update": {"position": 3}}', "holds none"),
        ("--receipt", MessageToJson(KEYS), "holds none"),
        ("--receipt", '{"digest": 7}', "not a Receipt"),
        ("--receipt", MessageToJson(receipt_at(-1)), "`position`"),
        (
            "--receipt",
            MessageToJson(receipt_at(1)).replace("signature", "x"),
            "`signature` is missing",
        ),
        ("--receipt", MessageToJson(receipt_at(1)).replace("position", "x"), "forged or damaged"),
        ("--receipt", MessageToJson(receipt_at(1)) + '{"upd', "not whole JSON"),
        ("--receipt", '{"update":' * 50_000, "nested too deeply"),
        ("--public-key", "{}", "no key"),
        ("--public-key", '{"keys": 7}', "not a GetPublicKeysResponse"),
        ("--public-key", MessageToJson(KEYS).replace(SERVER.key_id, "0" * 16), "does not match"),
    ],
    ids=range(11),
)
def test_what_is_no_evidence_is_an_error(record, save, option, text, cause):
    result = run("audit", record, option, save("odd", text))
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_secret_keys_are_refused_with_the_command_that_makes_the_public_ones(record, save):
    secret = format_keys(Keyring([SERVER]))
    refused = run("audit", record, "--public-key", save("my keys.json", secret))
    assert_one_error(refused, "secret keys", "> public-keys.json")
    _, *arguments, _, name = shlex.split(refused.stderr.split("`")[1])
    assert run("audit", record, "--public-key", save(name, run(*arguments).stdout)).exit_code == 0

    pasted = run("audit", record, "--public-key", secret)
    assert_one_error(pasted, "a file's name")
    assert json.loads(secret)["keys"][0]["secret"] not in refused.stderr + pasted.stderr


def test_a_records_own_lines_do_not_take_the_apis_names(record, save):
    camel = save("camel", record.read_text().replace("game_id", "gameId"))
    assert_one_error(run("audit", camel), "`game_id` is missing")
