"""Every call, by clients that others wrote, gives the message that it gives over gRPC."""

import io
import json
import secrets
import sqlite3
import subprocess
from contextlib import closing

import pytest
from google.protobuf import json_format

from tablewright.server.calls.limits import LARGE_JSON_BYTES, MAX_SEALED_UPDATE_BYTES
from tablewright.v1 import referee_pb2 as pb
from tests.http_port.connect import (
    CODECS,
    SERVICE,
    Caller,
    body_of,
    content_type,
    decode,
    encode,
    method_of,
    path_of,
    refused,
    replies_in,
    reply_type,
)
from tests.programs import ROOT, require
from tests.server.calls import SHORT_RULES, Table
from tests.server.heavy_calls import scripted_table

CALLS = [each.name for each in SERVICE.methods if each.name not in ("ApplyStream", "WatchGames")]
"""The feed never ends, and has its tests in tests/ledger."""


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    """Built once, since `buf curl` would compile the proto files for each call."""
    image = tmp_path_factory.mktemp("schema") / "image.binpb"
    subprocess.run([require("buf"), "build", ROOT / "proto", "-o", image], check=True)
    return image


def by_grpc(server, request):
    method = method_of(request)
    reply = getattr(server.stub, method.name)(request)
    return list(reply) if method.server_streaming else [reply]


def curl(server, name, body, *options):
    command = [require("curl"), "-qsS", "--noproxy", "*", "--data-binary", "@-", *options]
    return subprocess.check_output([*command, server.url + path_of(name)], input=body, timeout=60)


def buf_curl(server, schema, request):
    url = server.url + path_of(method_of(request).name)
    command = [require("buf"), "curl", "--schema", schema, "--data", "@-", url]
    return subprocess.run(command, input=encode(request, "json"), capture_output=True, timeout=60)


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("name", CALLS)
def test_curl_gets_what_grpc_gets(server, requests, name, codec):
    request, method = requests[name], SERVICE.methods_by_name[name]
    kind = f"content-type: {content_type(method, codec)}"
    data = curl(server, name, body_of(request, codec), "--fail", "-H", kind)
    if method.server_streaming:
        replies = list(replies_in(io.BytesIO(data).read, reply_type(method), codec))
    else:
        replies = [decode(reply_type(method), data, codec)]
    assert replies == by_grpc(server, request)
    assert all(reply.ByteSize() for reply in replies)


@pytest.mark.parametrize("name", CALLS)
def test_buf_curl_gets_what_grpc_gets(server, schema, requests, name):
    result = buf_curl(server, schema, requests[name])
    assert result.returncode == 0, result.stderr
    printed = json.loads(b"[%s]" % result.stdout.replace(b"\n}\n{", b"\n},{"))
    assert printed == list(map(json_format.MessageToDict, by_grpc(server, requests[name])))


@pytest.mark.parametrize("name", ["GetGame", "WatchGame"])
def test_buf_curl_reads_a_refusal_and_its_reason(server, schema, requests, name):
    request = type(requests[name])(game_id=requests[name].game_id, token="wrong")
    error = json.loads(buf_curl(server, schema, request).stderr)
    assert error["code"] == "permission_denied"
    assert error["details"][0]["debug"] == {"reason": "BAD_TOKEN", "domain": "tablewright"}


def test_a_curl_user_reads_a_refusal_as_it_comes(server):
    table = Table(server)
    body = encode(table.request("pass", token=table.waiter), "json")
    options = ["-H", "content-type: application/json", "--write-out", " %{http_code}"]
    text = curl(server, "Apply", body, *options).decode()
    assert text.endswith(" 400")
    assert '"NOT_YOUR_TURN"' in text
    assert server.stub.Apply.future(table.request("pass", token=table.waiter)).details() in text


@pytest.mark.parametrize(
    "options",
    [
        ["-H", "content-type: application/json; charset=utf-8"],
        ["-H", "Content-Type: Application/JSON"],
        ["--json", "", "--compressed"],
        ["--json", "", "--http1.0"],
        ["--json", "", "--http2"],
        ["--json", "", "-H", "transfer-encoding: chunked"],
        ["--json", "", "-H", "expect: 100-continue", "--expect100-timeout", "100"],
        ["--json", "", "-H", "content-encoding: identity", "-H", "connect-protocol-version: 1"],
    ],
    ids=" ".join,
)
def test_curl_may_send_a_call_in_any_usual_way(server, options):
    reply = curl(server, "CreateGame", b'{"ruleset": "pepper", "open": {}}', *options)
    assert "state" in json.loads(reply)["update"]


def test_json_may_use_every_spelling_that_proto3_allows(server):
    request = pb.CreateGameRequest(
        ruleset="pepper",
        player_count=3,
        request_id=secrets.token_hex(16),
        clock={"move_ms": 3_600_000, "bank_ms": 60_000, "on_timeout": 1},
    )
    spelt = {
        "ruleset": "pepper",
        "player_count": "3",
        "requestId": request.request_id,
        "clock": {"move_ms": 3.6e6, "bankMs": "60000", "onTimeout": 1},
        "labels": None,
        "open": None,
    }
    reply = Caller(server).post("CreateGame", json.dumps(spelt, indent="\t"))
    assert decode(pb.CreateGameResponse, reply.body, "json") == server.stub.CreateGame(request)
    expected = Table(server, open={"seed": b"\xfb\xff"}).created
    for seed in ("+/8=", "+/8", "-_8=", "-_8"):
        body = json.dumps({"ruleset": "pepper", "open": {"seed": seed}})
        reply = Caller(server).post("CreateGame", body)
        assert decode(pb.CreateGameResponse, reply.body, "json") == expected


def test_fields_that_only_a_newer_client_knows_do_not_break_a_reply_in_json(server):
    clock = {"move_ms": 3_600_000}
    request = pb.CreateGameRequest(ruleset="pepper", clock=clock, bots=[{"seat": 1, "level": 1}])
    for part in (request, request.clock, request.bots[0]):
        part.MergeFromString(b"\xf8\x07\x01")
    created = Caller(server, "proto").CreateGame(request)
    game = pb.GetGameRequest(game_id=created.game_id, token=created.tokens.host)
    assert Caller(server).GetGame(game).setup == created.setup


def test_a_request_and_a_reply_that_are_long_in_json_are_the_same_too(server):
    table = scripted_table(server, 200)
    batch = pb.ApplyBatchRequest(
        state=table.state.open, requests=[{"action": {"text": "pass"}}] * 8
    )
    reply = Caller(server).ApplyBatch(batch)
    assert reply == server.stub.ApplyBatch(batch)
    assert len(encode(batch, "json")) > LARGE_JSON_BYTES
    assert reply.ByteSize() > MAX_SEALED_UPDATE_BYTES


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o", "pebbles"])
def test_a_whole_game_in_json_is_watched_as_it_happens(server, ruleset):
    table = Table(Caller(server), ruleset, player_count=2, table_rules=SHORT_RULES.get(ruleset))
    with closing(table.watch(table.tokens.seats[0], from_position=1)) as watch:
        seen = []
        while table.update.HasField("turn"):
            table.do() if table.update.position < 16 else table.do("resign")
            seen.append(next(watch))
            assert seen[-1].update.receipt == table.update.receipt
        assert list(watch) == []
    assert seen == list(table.watch(table.tokens.seats[0], server.stub, from_position=1))


def test_one_connection_takes_call_after_call_whether_or_not_they_are_refused(server, requests):
    caller = Caller(server, "proto")
    with closing(caller.connect()) as connection:
        connection.connect()
        wire = connection.sock
        for name, body, status in [
            ("ListRulesets", b"", 200),
            ("Apply", b"", 400),
            ("WatchGame", body_of(requests["WatchGame"], "proto"), 200),
            ("ListRulesets", b"", 200),
        ]:
            kind = content_type(SERVICE.methods_by_name[name], "proto")
            connection.request("POST", path_of(name), body, {"content-type": kind})
            response = connection.getresponse()
            assert (response.status, bool(response.read())) == (status, True)
            assert response.headers["date"]
            assert connection.sock is wire


def test_a_call_that_passes_its_timeout_is_safe_to_repeat(server):
    caller = Caller(server)
    move = Table(caller).request("pass")
    with closing(sqlite3.connect(server.log, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        late = refused(caller.Apply, move, {"connect-timeout-ms": "50"})
    assert late == "deadline_exceeded DEADLINE_PASSED"
    assert caller.Apply(move, {"connect-timeout-ms": "9999999999"}).update.position == 1


def test_a_watch_ends_at_its_timeout(server):
    table = Table(Caller(server, headers={"connect-timeout-ms": "60000"}))
    hurried = Caller(server, headers={"connect-timeout-ms": "100"})
    assert refused(table.watch, stub=hurried) == "deadline_exceeded DEADLINE_PASSED"
