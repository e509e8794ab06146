"""Each kind of refusal has the status that Connect gives its code, and names its cause."""

import gzip
import json
import secrets

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.http_port.connect import (
    CODECS,
    Caller,
    body_of,
    envelope,
    method_of,
    path_of,
    refused,
    reply_on,
)
from tests.http_port.test_check_action import HEARTS
from tests.server.calls import Table

MALFORMED = "400 invalid_argument MALFORMED_REQUEST"


@pytest.fixture(scope="module")
def refused_requests(server):
    table, stale = Table(server), Table(server)
    late = stale.request("bid 3")
    stale.do("pass")
    request_id = secrets.token_hex(16)
    Table(server, request_id=request_id)
    broken = Table(server, "pebbles", table_rules={"breaks": "apply"})
    broken.do()
    game = {"game_id": table.id, "token": table.tokens.host}
    return {
        "400 invalid_argument MALFORMED_ACTION": table.request('dance\x1b"\\ 🂡'),
        "400 invalid_argument BROKEN_SEAL": table.request("pass", state={"sealed": b"seal"}),
        "400 failed_precondition NOT_YOUR_TURN": table.request("pass", token=table.waiter),
        "400 failed_precondition HEARTS_NOT_BROKEN": Table(
            server, "", open={"sheet": HEARTS}
        ).request("play 3H"),
        "403 permission_denied BAD_TOKEN": table.request("pass", token=stale.mover),
        "403 permission_denied NOT_PERMITTED": table.request("abort"),
        "404 not_found UNKNOWN_GAME": pb.GetGameRequest(game_id="0" * 32, token=table.mover),
        "409 aborted STALE_STATE": late,
        "409 already_exists REQUEST_ID_REUSED": pb.CreateGameRequest(
            ruleset="ginny-o", request_id=request_id
        ),
        "429 resource_exhausted LIMIT_EXCEEDED": pb.ApplyBatchRequest(requests=[{}] * 1025),
        "500 internal PLUGIN_FAULT": broken.request(),
        "200 data_loss LOG_LOST_ENTRIES": pb.WatchGameRequest(from_position=9, **game),
        "200 failed_precondition GAME_RUNNING": pb.GetRecordRequest(**game),
        "200 permission_denied BAD_TOKEN": pb.WatchGameRequest(game_id=table.id),
    }


@pytest.mark.parametrize("codec", CODECS)
def test_a_refusal_has_its_status_its_reason_and_the_sentence_of_grpc(
    server, refused_requests, codec
):
    for expected, request in refused_requests.items():
        method = method_of(request)
        reply = Caller(server, codec).post(method.name, body_of(request, codec))
        assert reply.summary() == expected
        call = getattr(server.stub, method.name)
        by_grpc = call(request) if method.server_streaming else call.future(request)
        assert reply.refusal().message == by_grpc.details()


def nested(depth, opening, closing):
    data = opening * depth + "1" + closing * depth
    return '{"state": {"open": {"plugin": {"data": {"a": DATA}}}}}'.replace("DATA", data)


BAD_JSON = {
    "cut off": ("Apply", '{"token": "a', "JSON"),
    "text after it": ("Apply", "{} {}", "JSON"),
    "single quotes": ("Apply", "{'token': 'a'}", "JSON"),
    "not UTF-8": ("Apply", b'{"token": "\xff"}', ""),
    "UTF-16": ("Apply", '{"token": "a"}'.encode("utf-16"), ""),
    "a list": ("ListRulesets", "[]", "object"),
    "null": ("ListRulesets", "null", "object"),
    "a string": ("ListRulesets", '""', "object"),
    "unknown field": ("Apply", '{"tokken": "a"}', "tokken"),
    "unknown inner field": ("Apply", '{"action": {"txt": "pass"}}', "txt"),
    "unknown null field": ("ListRulesets", '{"nothing": null}', "nothing"),
    "an extension": ("ListRulesets", '{"[a.b]": 1}', "a.b"),
    "field twice": ("CreateGame", '{"ruleset": "a", "ruleset": "pepper"}', "ruleset"),
    "field in two spellings": (
        "CreateGame",
        '{"ruleset": "pepper", "playerCount": 2, "player_count": 3}',
        "player",
    ),
    "key twice": ("CreateGame", '{"ruleset": "pepper", "labels": {"k9": "a", "k9": "b"}}', "k9"),
    "two arms of a oneof": ("Apply", '{"action": {"text": "pass", "pepper": {}}}', "action"),
    "number for text": ("Apply", '{"token": 7}', "token"),
    "text for number": ("Apply", '{"seat": "north"}', "seat"),
    "true for number": ("Apply", '{"seat": true}', "seat"),
    "fraction": ("Apply", '{"seat": 1.5}', "seat"),
    "out of range": ("Apply", '{"seat": 2147483648}', "seat"),
    "endless digits": ("Apply", '{"seat": ' + "9" * 100_000 + "}", ""),
    "huge exponent": ("Apply", '{"seat": 1e999}', ""),
    "NaN": ("Apply", '{"seat": NaN}', ""),
    "text for bool": ("GetView", '{"spectator": "yes"}', "spectator"),
    "text for list": ("CreateGame", '{"ruleset": "pepper", "players": "ab"}', "players"),
    "null in list": ("CreateGame", '{"ruleset": "pepper", "players": [null]}', "players"),
    "list for message": ("CreateGame", '{"ruleset": "pepper", "open": []}', "open"),
    "text for message": ("CreateGame", '{"ruleset": "pepper", "open": ""}', "open"),
    "list for map": ("CreateGame", '{"ruleset": "pepper", "labels": []}', "labels"),
    "number in map": ("CreateGame", '{"ruleset": "pepper", "labels": {"a": 1}}', "labels"),
    "unknown enum": ("ListGames", '{"status": "RUNNING"}', "status"),
    "true for enum": ("ListGames", '{"status": true}', "status"),
    "not base64": ("CreateGame", '{"ruleset": "pepper", "open": {"seed": "!!!!"}}', "seed"),
    "lone surrogate": ("Apply", r'{"note": "\ud800"}', ""),
    "lone surrogate in a name": ("Apply", r'{"\udc00": 1}', ""),
    "lone surrogate in a key": ("CreateGame", r'{"labels": {"\ud800": "a"}}', ""),
    "lone surrogate in an enum": ("ListGames", r'{"status": "\ud800"}', ""),
    "nested lists": ("Apply", "[" * 200_000, ""),
    "nested 150 deep": ("Apply", nested(150, "[", "]"), "deep"),
    "nested 900 deep": ("Apply", nested(900, '{"a":', "}"), "deep"),
    "nested 100,000 deep": ("Apply", nested(100_000, "[", "]"), "deep"),
    "long name": ("Apply", json.dumps({"n" * 500_000: 1}), "nnn"),
}


@pytest.mark.parametrize("case", BAD_JSON)
def test_bad_json_is_refused_in_a_short_sentence_that_names_the_cause(server, case):
    name, body, cause = BAD_JSON[case]
    reply = Caller(server).post(name, body)
    assert reply.summary() == MALFORMED
    assert cause in reply.refusal().message
    assert len(reply.body) < 2000


@pytest.mark.parametrize("body", [b"\xff", b"\x0a\x05ab", b"\x1a\x01\xff", b"\x0b" * 100_000])
def test_bytes_that_are_no_message_are_refused(server, body):
    assert Caller(server, "proto").post("Apply", body).summary() == MALFORMED


def test_an_unknown_field_in_binary_is_passed_over_as_grpc_does(server):
    assert Caller(server, "proto").post("ListRulesets", b"\xf8\x07\x01").status == 200


@pytest.mark.parametrize("codec", CODECS)
def test_a_stream_takes_exactly_one_plain_envelope(server, codec):
    table = Table(server)
    table.do("resign")
    request = pb.WatchGameRequest(game_id=table.id, token=table.tokens.host)
    whole, caller = body_of(request, codec), Caller(server, codec)
    assert len(list(caller.WatchGame(request))) == 2
    for body in [
        b"",
        whole[:3],
        whole[5:],
        whole[:-1],
        whole + b"\0",
        whole * 2,
        envelope(whole[5:], flags=1),
        envelope(whole[5:], flags=2),
        envelope(whole[5:], flags=0x80),
        b"\0\xff\xff\xff\xff" + whole[5:],
        envelope(b"\xff"),
    ]:
        reply = caller.post("WatchGame", body)
        assert reply.status == 200
        assert reply.refusal().reason in ("MALFORMED_REQUEST", "UNSUPPORTED_CALL"), body


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("ListRulesets", None),
        ("ListRulesets", "application/x-www-form-urlencoded"),
        ("ListRulesets", "text/plain"),
        ("ListRulesets", "application/grpc"),
        ("ListRulesets", "application/connect+json"),
        ("WatchGame", "application/json"),
        ("WatchGame", "application/connect+xml"),
    ],
)
def test_the_wrong_content_type_is_told_the_right_one(server, name, kind):
    reply = Caller(server).send("POST", path_of(name), b"{}", kind and {"content-type": kind})
    assert (reply.status, reply.refusal().reason) == (415, "UNSUPPORTED_CALL")
    right = "application/connect+json" if name == "WatchGame" else "application/json"
    assert right in reply.refusal().message


GZIP, GZIPPED_MESSAGES = {"content-encoding": "gzip"}, {"connect-content-encoding": "gzip"}


def test_a_body_may_be_gzipped_within_the_limit_on_size(server):
    caller, table = Caller(server), Table(server)
    table.do("resign")
    full = b"{}".rjust(2 * 2**20)
    assert b"pepper" in caller.post("ListRulesets", gzip.compress(full), GZIP).body
    too_long = gzip.compress(b" " + full)
    assert caller.post("ListRulesets", too_long, GZIP).refusal().reason == "LIMIT_EXCEEDED"

    watch = json.dumps({"gameId": table.id, "token": table.tokens.host}).encode()
    plain = caller.post("WatchGame", envelope(watch)).body
    assert b"ENDING_RESIGNED" in plain
    for body in (envelope(gzip.compress(watch), 1), envelope(watch)):
        assert caller.post("WatchGame", body, GZIPPED_MESSAGES).body == plain
    bomb = envelope(gzip.compress(bytes(2**26)), 1)
    assert caller.post("WatchGame", bomb, GZIPPED_MESSAGES).refusal().reason == "LIMIT_EXCEEDED"


def test_other_encodings_and_broken_gzip_are_refused(server):
    caller, zipped = Caller(server), gzip.compress(b"{}")
    brotli = caller.post("ListRulesets", b"{}", {"content-encoding": "br"})
    assert brotli.summary() == "501 unimplemented UNSUPPORTED_CALL"
    for body in (b"{}", zipped[:-1], zipped + b"x"):
        assert "gzip" in caller.post("ListRulesets", body, GZIP).refusal().message
    assert (
        "Connect-Content-Encoding"
        in caller.post("WatchGame", envelope(zipped, 1)).refusal().message
    )


@pytest.mark.parametrize(
    ("verb", "path", "statuses"),
    [
        ("POST", path_of("ApplyStream"), {404, 501}),
        ("POST", path_of("apply"), {404}),
        ("POST", "/Apply", {404, 405}),
        ("POST", "/", {404, 405}),
        ("GET", path_of("ListRulesets") + "?encoding=json&message=%7B%7D", {405}),
        ("PUT", path_of("ListRulesets"), {405}),
    ],
)
def test_a_call_that_is_not_served_says_so(server, verb, path, statuses):
    reply = Caller(server).send(verb, path, b"{}", {"content-type": "application/json"})
    assert reply.status in statuses
    assert str(reply.refusal()) == "unimplemented UNSUPPORTED_CALL"


@pytest.mark.parametrize("timeout", ["soon", "-5", "1.5", "1" * 11, "²"])
def test_a_timeout_that_is_no_number_of_up_to_ten_digits_is_refused(server, timeout):
    call = Caller(server, headers={"connect-timeout-ms": timeout}).ListRulesets
    assert refused(call, pb.ListRulesetsRequest()) == "invalid_argument MALFORMED_REQUEST"


@pytest.mark.parametrize(
    "data",
    [
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
        b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03",
        b"GET /\xff HTTP/1.1\r\nhost: localhost\r\n\r\n",
        b"POST / HTTP/1.1\r\nhost: localhost\r\ncontent-length: -1\r\n\r\n",
        b"POST / HTTP/1.1\r\nhost: localhost\r\ncontent-length: 1\r\ncontent-length: 2\r\n\r\n{}",
        b"POST / HTTP/1.1\r\ncontent-length: 5\r\ntransfer-encoding: chunked\r\n\r\n0\r\n\r\n",
    ],
)
def test_what_is_not_http_1_is_refused(server, data):
    assert reply_on(Caller(server).begin(data)).status == 400
