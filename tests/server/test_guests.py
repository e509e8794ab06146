"""`--admit-tokens`: gRPC callers with no API key. tests/http_port has what both ports share."""

import queue
import sqlite3
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import grpc
import pytest
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tablewright.v1 import referee_pb2 as pb
from tests.http_port.connect import SERVICE, Caller, path_of, refused
from tests.http_port.test_keys_and_tokens import questions
from tests.plugins.installing import install, python_path
from tests.server.calls import Table, eventually, log_lines, refusal
from tests.servers import Server, free_ports, metrics
from tests.signing.players import create, dealt

KEY = "club-api-key-0123456789"
WITH_KEY = [("authorization", f"Bearer {KEY}")]
NO_KEY = "UNAUTHENTICATED BAD_API_KEY"
OVERLOADED = "RESOURCE_EXHAUSTED OVERLOADED"
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, [port] = tmp_path_factory.mktemp("guests"), free_ports(1)
    games = python_path(install(folder / "games", {"pebbles": "tests.server.brittle:Brittle"}))
    arguments = ["--api-key", KEY, "--http-port", 0, "--metrics-port", port]
    env = {"PYTHONPATH": games, "TABLEWRIGHT_ADMIT_TOKENS": "true"}
    with Server(folder, *arguments, "--max-calls", 40, "--max-streams", 40, env=env) as running:
        running.gauge = lambda name: metrics(port)[f"tablewright_{name}"]
        running.club = Caller(running, key=KEY)
        yield running
    assert all(line.startswith("{") for line in running.stderr().splitlines())
    assert {line["level"] for line in log_lines(running)} == {"info"}


def linked_table(server, *ruleset, **fields):
    """The club makes it, and from then on no key is sent."""
    table = Table(SimpleNamespace(stub=server.club), *ruleset, **fields)
    table.stub = server.stub
    return table


def ask(server, request, **options):
    return getattr(server.stub, request.DESCRIPTOR.name.removesuffix("Request"))(request, **options)


def is_served(call, request):
    return call.future(request).code() is grpc.StatusCode.OK


def test_with_no_token_only_what_is_public_is_given(server):
    assert server.stub.ListRulesets(pb.ListRulesetsRequest()).rulesets
    assert server.stub.GetPublicKeys(pb.GetPublicKeysRequest()).keys
    assert server.is_serving()
    assert SERVICE.full_name in ProtoReflectionDescriptorDatabase(server.channel).get_services()
    for method in SERVICE.methods:
        if method.name not in ("ListRulesets", "GetPublicKeys"):
            assert refusal(server.channel.unary_stream(path_of(method.name)), b"") == NO_KEY


def test_a_token_alone_makes_every_call_on_its_own_game(server):
    table = linked_table(server)
    *asked, watch, record, replace = questions(table, table.tokens.host)
    assert all(ask(server, each).ByteSize() for each in [*asked, replace])
    table.update = table.latest()
    table.do("resign")
    assert [reply.update.position for reply in ask(server, watch)] == [0, 1, 2, 3]
    assert list(ask(server, record))


@pytest.mark.parametrize("port", ["grpc", "json", "proto"])
def test_players_sit_down_and_sign_with_no_api_key(server, port):
    players = dealt(server.stub if port == "grpc" else Caller(server, port), create(server.club))
    mover = players[players[0].update().turn]
    assert mover.apply("pass").position == 2 * len(players) + 1


def test_a_token_admits_to_no_other_game_no_open_state_and_no_batch(server):
    table, opened = linked_table(server), linked_table(server, open={})
    for request in questions(table, linked_table(server).tokens.host):
        assert refusal(ask, server, request) == "PERMISSION_DENIED BAD_TOKEN"
    for request in questions(opened, table.tokens.host)[:5]:
        assert refusal(ask, server, request) == NO_KEY
    move = table.request("pass")
    assert refusal(server.stub.ApplyBatch, pb.ApplyBatchRequest(requests=[move])) == NO_KEY
    assert refusal(server.stub.ApplyStream, iter([pb.ApplyStreamRequest(request=move)])) == NO_KEY
    assert refusal(server.stub.Apply, move, metadata=[("authorization", "Bearer no")]) == NO_KEY
    assert table.latest().position == 0


@pytest.mark.parametrize("compression", [None, grpc.Compression.Gzip])
def test_a_request_that_a_key_may_send_is_too_long_for_a_token(server, compression):
    table = linked_table(server)
    for request in (
        table.request("pass", request_id="r" * 2**18),
        pb.WatchGameRequest(game_id=table.id, token="t" * 2**18),
    ):
        too_long = refusal(ask, server, request, compression=compression)
        assert too_long == "RESOURCE_EXHAUSTED LIMIT_EXCEEDED"
    assert server.stub.Apply(table.request("pass", request_id="r" * 2**18), metadata=WITH_KEY)


def test_a_call_that_ends_with_no_request_is_malformed(server):
    for name in ("Apply", "WatchGame"):
        silent = server.channel.stream_stream(path_of(name))
        assert refusal(silent, iter([])) == "INVALID_ARGUMENT MALFORMED_REQUEST"


def test_requests_that_never_finish_take_no_place_and_are_turned_away(server):
    table, outbox = linked_table(server), queue.SimpleQueue()
    silent = [server.channel.stream_unary(path_of(name)) for name in ("Apply", "WatchGame")]
    calls = [each.future(iter(outbox.get, None)) for _ in range(513) for each in silent]
    try:
        eventually(lambda: sum(call.done() for call in calls) >= 2)
        assert server.gauge("calls_in_flight") == server.gauge("open_streams") == 0
        assert table.do("pass").position == next(table.watch(from_position=1)).update.position == 1
        calls.pop().cancel()
        ends = Counter(refusal(call.result) for call in calls)
    finally:
        for _ in range(1026):
            outbox.put(None)
    assert ends.keys() == {OVERLOADED, "DEADLINE_EXCEEDED DEADLINE_PASSED"}
    assert ends[OVERLOADED] <= 3  # The move's request turned one more away.


def test_a_token_has_16_calls_on_both_ports_together_and_a_cancelled_one_frees_its_place(server):
    table = linked_table(server)
    move, view = table.request("pass"), pb.GetViewRequest(state=table.state, token=table.mover)
    with closing(sqlite3.connect(server.log, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        waiting = [server.stub.Apply.future(move) for _ in range(16)]
        eventually(lambda: server.gauge("calls_in_flight") == 16)
        assert refusal(server.stub.GetView, view) == OVERLOADED
        assert refused(Caller(server).GetView, view) == "resource_exhausted OVERLOADED"
        assert server.stub.GetView(pb.GetViewRequest(state=table.state, token=table.waiter))
        assert server.stub.GetView(view, metadata=WITH_KEY)
        waiting.pop().cancel()
        eventually(lambda: is_served(server.stub.GetView, view))
    assert {call.result().update.position for call in waiting} == {1}


def test_a_token_has_16_streams_and_gets_a_place_back_when_it_cancels(server):
    table = linked_table(server)
    watches = [table.watch(table.mover) for _ in range(16)]
    assert {next(each).update.position for each in watches} == {0}
    assert refusal(table.watch, table.mover) == OVERLOADED
    watches[0].cancel()
    eventually(lambda: server.gauge("open_streams") == 15)
    watches[0] = table.watch(table.mover, from_position=1)
    table.do("resign")
    assert {len(list(each)) for each in watches} == {1}


def test_a_flooding_token_is_shed_after_its_burst_and_no_other_is(server):
    table = linked_table(server)
    view, served = pb.GetViewRequest(state=table.state, token=table.waiter), 0
    while served < 20_000:
        calls = [server.stub.GetView.future(view) for _ in range(8)]
        if shed := [call for call in calls if call.exception()]:
            break
        served += 8
    assert refusal(shed[0].result) == OVERLOADED
    assert served >= 1000
    assert table.do("pass").position == 1


@pytest.mark.parametrize(
    ("name", "filler", "most"),
    # The state has 60 kB, and each of three views the filler. Five replies of 240 kB pass 1 MiB.
    [("GetView", 0, 16), ("GetView", 59_999, 5), ("WatchGame", 59_999, 5)],
)
def test_a_reply_holds_its_place_until_it_is_read_or_cancelled(server, name, filler, most):
    table = linked_table(server, "pebbles", table_rules={"filler": str(filler)}, player_count=3)
    hog = {"token": table.tokens.host, "include": {"seats": [0, 1]}}
    view = pb.GetViewRequest(state=table.state, **hog)
    request = view if name == "GetView" else pb.WatchGameRequest(game_id=table.id, **hog)
    with grpc.insecure_channel(server.address, SMALL_WINDOW) as channel:
        unread = []
        for _ in range(most):
            unread.append(channel.unary_stream(path_of(name))(request.SerializeToString()))
            unread[-1].initial_metadata()
        eventually(lambda: not is_served(server.stub.GetView, view))
        assert refusal(server.stub.GetView, view) == OVERLOADED
        assert table.latest(table.mover).position == 0
        assert server.stub.GetView(view, metadata=WITH_KEY)
        assert len(next(unread.pop())) > filler
        eventually(lambda: is_served(server.stub.GetView, view))
    eventually(lambda: server.gauge("open_streams") == 0)
    assert all(call.result() for call in [server.stub.GetView.future(view) for _ in range(4)])


def test_with_no_api_key_the_flag_changes_nothing_and_the_server_says_so(tmp_path):
    with Server(tmp_path, "--admit-tokens") as server:
        assert Table(server, open={}).do("pass").position == 1
        server.stop()
        assert "--admit-tokens changes nothing" in server.process.stdout.read()
