"""On a server with API keys: who is let in by a key, and who by a game's token alone."""

import math
import sqlite3
import time
from contextlib import ExitStack, closing

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.http_port.connect import (
    CODECS,
    SERVICE,
    Caller,
    encode,
    path_of,
    refused,
    reply_on,
)
from tests.plugins.installing import install, python_path
from tests.server.calls import Table, eventually, log_lines, refusal
from tests.servers import Server, free_ports, metrics

CLUB, SHOP, NAMELESS = (f"{name}-api-key-0123456789" for name in ("club", "shop", "page"))
NO_KEY = "unauthenticated BAD_API_KEY"
BAD_TOKEN = "permission_denied BAD_TOKEN"
OVERLOADED = "resource_exhausted OVERLOADED"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, [port] = tmp_path_factory.mktemp("keyed"), free_ports(1)
    (folder / "keys.txt").write_text(f"{CLUB} club\n{SHOP} shop\n{NAMELESS}\n")
    arguments = ["--http-port", 0, "--api-key-file", folder / "keys.txt", "--metrics-port", port]
    with Server(folder, *arguments) as running:
        running.metrics = lambda: metrics(port)
        yield running
    assert not any(secret in running.stderr() for secret in ("api-key-0123", "tw1."))
    assert {line["level"] for line in log_lines(running)} == {"info"}


@pytest.fixture
def player(server):
    return Caller(server)


def linked_table(server, codec="json", **fields):
    """The club makes it, and from then on no key is sent."""
    table = Table(Caller(server, codec, CLUB), **fields)
    table.stub = Caller(server, codec)
    return table


def questions(table, token):
    """One request for each call that a token admits."""
    sealed, game = {"state": table.state, "token": token}, {"game_id": table.id, "token": token}
    return [
        pb.ApplyRequest(action={"text": "pass"}, **sealed),
        pb.GetViewRequest(**sealed),
        pb.ListLegalActionsRequest(**sealed),
        pb.CheckActionRequest(action={"text": "pass"}, **sealed),
        pb.SuggestActionRequest(**sealed),
        pb.GetGameRequest(**game),
        pb.WatchGameRequest(**game),
        pb.GetRecordRequest(**game),
        pb.ReplaceTokenRequest(**game),
    ]


def test_with_no_key_and_no_token_only_the_rulesets_and_public_keys_are_given(player):
    assert player.ListRulesets(pb.ListRulesetsRequest()).rulesets
    assert player.GetPublicKeys(pb.GetPublicKeysRequest()).keys
    assert player.send("GET", "/health").status == player.send("GET", "/").status == 200
    for method in SERVICE.methods:
        if method.name not in ("ListRulesets", "GetPublicKeys", "ApplyStream"):
            assert refused(player.call, getattr(pb, method.input_type.name)()) == NO_KEY


@pytest.mark.parametrize("header", [f"Bearer {CLUB[:-1]}", "Bearer", "Bearer é"])
def test_a_wrong_key_is_refused_even_beside_a_good_token(server, header):
    table = linked_table(server)
    caller = Caller(server, headers={"authorization": header})
    for request in questions(table, table.tokens.host):
        assert refused(caller.call, request) == NO_KEY


@pytest.mark.parametrize("header", [f"Basic {CLUB}", CLUB])
def test_a_key_counts_only_after_the_word_bearer(server, header):
    assert refused(Table, Caller(server, headers={"authorization": header})) == NO_KEY


def test_a_key_has_the_same_name_and_request_ids_on_both_ports(server):
    request = pb.CreateGameRequest(ruleset="pepper", request_id="r" * 22, labels={"room": "9"})
    club, shop, nameless = (Caller(server, key=key) for key in (CLUB, SHOP, NAMELESS))
    created = club.CreateGame(request)
    assert (
        server.stub.CreateGame(request, metadata=[("authorization", f"Bearer {CLUB}")]) == created
    )
    assert shop.CreateGame(request).game_id != created.game_id
    listing = pb.ListGamesRequest(labels={"room": "9"})
    assert [game.game_id for game in club.ListGames(listing).games] == [created.game_id]
    assert refused(nameless.ListGames, listing) == "permission_denied NOT_PERMITTED"


@pytest.mark.parametrize("codec", CODECS)
def test_a_token_alone_makes_every_call_on_its_own_game(server, codec):
    table = linked_table(server, codec)
    *replies, watch, record, replaced = map(table.stub.call, questions(table, table.tokens.host))
    assert [reply.ByteSize() > 0 for reply in replies] == [True] * 6
    assert replaced.token.split(".")[1] == "spectator-1"
    assert refused(lambda: record) == "failed_precondition GAME_RUNNING"
    table.update = table.latest()
    table.do("resign")
    assert [reply.update.position for reply in watch] == [0, 1, 2, 3]
    assert list(table.stub.GetRecord(pb.GetRecordRequest(game_id=table.id, token=replaced.token)))


def test_a_token_is_no_key_on_the_grpc_port(server):
    move = linked_table(server).request("pass")
    assert refusal(server.stub.Apply, move) == "UNAUTHENTICATED BAD_API_KEY"
    assert refusal(server.stub.ListRulesets, pb.ListRulesetsRequest()).endswith("BAD_API_KEY")


def test_a_token_admits_nothing_on_another_game(server, player):
    table, other = linked_table(server), linked_table(server)
    forged = table.tokens.seats[0].replace("seat0", "host")
    for token in (other.tokens.host, forged, table.tokens.host[:-1], "tw1.host", "é"):
        for request in questions(table, token):
            assert refused(player.call, request) == BAD_TOKEN
    assert table.latest().position == 0


def test_without_a_key_a_game_that_exists_cannot_be_told_from_one_that_does_not(server, player):
    table, token = linked_table(server), linked_table(server).tokens.host
    for game_id in (table.id, "0" * 32):
        assert refused(player.GetGame, pb.GetGameRequest(game_id=game_id, token=token)) == BAD_TOKEN


def test_a_token_gives_no_more_rights_than_it_has_beside_a_key(server):
    table = linked_table(server)
    denied = "permission_denied NOT_PERMITTED"
    replace = pb.ReplaceTokenRequest(game_id=table.id, token=table.mover)
    assert refused(table.do, "pass", token=table.tokens.spectator) == denied
    assert refused(table.do, "abort") == refused(table.stub.ReplaceToken, replace) == denied
    assert refused(table.latest, table.tokens.seats[0], include={"seats": [1]}) == denied


@pytest.mark.parametrize("codec", CODECS)
def test_a_token_never_admits_an_open_state_or_a_batch(server, codec):
    table = linked_table(server, codec)
    opened = Table(Caller(server, codec, CLUB), open={})
    for request in questions(opened, table.tokens.host)[:5]:
        assert refused(table.stub.call, request) == NO_KEY
    batch = pb.ApplyBatchRequest(requests=[table.request("pass")])
    assert refused(table.stub.ApplyBatch, batch) == NO_KEY


def test_an_open_state_that_follows_a_sealed_one_on_the_wire_is_not_admitted(server):
    table, opened = linked_table(server), Table(Caller(server, key=CLUB), open={})
    both = encode(table.request("pass"), "proto") + encode(opened.request("pass"), "proto")
    assert Caller(server, "proto").post("Apply", both).summary() == f"401 {NO_KEY}"


def test_a_replaced_token_loses_its_watch_and_its_calls_and_the_new_one_has_them(server, player):
    table = linked_table(server)
    old, seat = table.mover, table.update.turn
    before = table.request("pass")
    watch = table.watch(old, from_position=1)
    request = pb.ReplaceTokenRequest(game_id=table.id, token=table.tokens.host, seat=seat)
    new = player.ReplaceToken(request).token
    assert refused(lambda: watch) == refused(player.Apply, before) == BAD_TOKEN
    table.update = table.latest(new)
    for request in questions(table, old)[:-1]:
        assert refused(player.call, request) == BAD_TOKEN
    assert table.do("pass", token=new).position == 2


def test_the_hosts_replaced_token_only_repeats_the_call_that_replaced_it(server, player):
    table = linked_table(server)
    old = table.tokens.host
    request = pb.ReplaceTokenRequest(game_id=table.id, token=old, host=True, request_id="r" * 22)
    new = player.ReplaceToken(request).token
    table.update = table.latest(new)
    for question in questions(table, old):
        assert refused(player.call, question) == BAD_TOKEN
    assert player.ReplaceToken(request).token == new
    assert table.do("pass", token=new).position == 2


def test_a_body_that_a_key_may_send_is_too_long_for_a_token(server, player):
    body = encode(linked_table(server).request("pass"), "json") + b" " * 2**19
    for sent in (body, iter([body])):
        assert player.post("Apply", sent).refusal().reason == "LIMIT_EXCEEDED"
    assert player.post("ListRulesets", b"{}" + b" " * 2**19).refusal().reason == "LIMIT_EXCEEDED"
    assert Caller(server, key=CLUB).post("Apply", body).status == 200


def test_a_token_has_16_calls_in_flight_and_sheds_no_other_tokens(server, player):
    table = linked_table(server)
    move, view = table.request("pass"), pb.GetViewRequest(state=table.state, token=table.mover)
    with closing(sqlite3.connect(server.log, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        waiting = [player.begin(player.written(move)) for _ in range(16)]
        eventually(lambda: server.metrics()["tablewright_calls_in_flight"] == 16)
        assert refused(player.GetView, view) == OVERLOADED
        assert player.GetView(pb.GetViewRequest(state=table.state, token=table.waiter))
        assert Caller(server, key=CLUB).GetView(view)
    assert [reply_on(wire).status for wire in waiting] == [200] * 16
    assert player.GetView(view)


@pytest.mark.parametrize(("role", "most"), [("host", 16), ("spectator", 256)])
def test_a_token_has_so_many_streams_and_gets_a_place_back_when_it_hangs_up(server, role, most):
    table = linked_table(server, "proto")
    token = getattr(table.tokens, role)
    with ExitStack() as stack:

        def watch(token):
            return stack.enter_context(closing(table.watch(token, from_position=1)))

        watches = [watch(token) for _ in range(most)]
        assert refused(table.watch, token) == OVERLOADED
        other = watch(table.mover)
        watches[0].close()
        eventually(lambda: server.metrics()["tablewright_open_streams"] == most)
        watches[0] = watch(token)
        table.do("pass", token=table.tokens.host)
        assert {next(each).update.position for each in [*watches, other]} == {1}
    eventually(lambda: server.metrics()["tablewright_open_streams"] == 0)


def flood(table, token, most):
    """Ten calls at a time, until one is shed. Return how many were not."""
    body = encode(pb.CheckActionRequest(state=table.state, token=token), "proto")
    with ExitStack() as stack:
        connections = [stack.enter_context(closing(table.stub.connect())) for _ in range(10)]
        for sent in range(10, most + 1, 10):
            for each in connections:
                each.request(
                    "POST", path_of("CheckAction"), body, {"content-type": "application/proto"}
                )
            if shed := sum(b"OVERLOADED" in each.getresponse().read() for each in connections):
                return sent - shed
    return most


def test_a_flooding_token_is_shed_after_its_burst_and_no_other_is(server):
    table, started = linked_table(server), time.monotonic()
    admitted = flood(table, table.waiter, 20_000)
    assert 1000 <= admitted <= 1000 + math.ceil(100 * (time.monotonic() - started))
    assert admitted < 20_000
    assert flood(table, table.mover, 200) == 200
    assert table.do("pass").position == 1
    # The flooder is now to move, and earns ten calls in 0.1 s. Polling would spend them as they came.
    time.sleep(0.11)
    assert flood(table, table.mover, 10) == 10


def test_a_guest_that_never_reads_shuts_out_nobody_else(tmp_path):
    """Each reply is far longer than the kernel's buffers, and 300 of them than the room for all calls."""
    games = python_path(install(tmp_path / "games", {"pebbles": "tests.server.brittle:Brittle"}))
    arguments = ["--http-port", 0, "--api-key", CLUB]
    with Server(tmp_path, *arguments, env={"PYTHONPATH": games}) as server, ExitStack() as stack:
        club, guest = Caller(server, key=CLUB), Caller(server)
        table = Table(club, "pebbles", table_rules={"filler": "59999"}, player_count=3)
        hog = table.tokens.seats[0]
        long = pb.GetViewRequest(state=table.state, token=hog, include={"seats": [0, 0, 0]})
        replace = pb.ReplaceTokenRequest(game_id=table.id, token=table.tokens.host, seat=0)
        successor = club.ReplaceToken(replace).token
        for _ in range(300):
            stack.enter_context(guest.begin(guest.written(long), window=1024))
        answers = eventually(lambda: (calls := calls_of(server, "GetView"))[299:] and calls)
        assert 0 < answers.count("OK") < 40
        assert refused(guest.call, long) == OVERLOADED

        assert Table(club).do("pass").position == 1
        for token in (successor, table.tokens.seats[1]):
            assert guest.call(pb.GetGameRequest(game_id=table.id, token=token)).update.position == 1


def calls_of(server, method):
    return [line["reason"] for line in log_lines(server) if line.get("method") == method]
