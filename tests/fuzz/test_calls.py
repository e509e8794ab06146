"""Changed requests to every call of a real server."""

from contextlib import suppress
from random import Random

import grpc
import pytest
from google.protobuf.message import DecodeError
from hypothesis import given, settings
from hypothesis import strategies as st

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tests.fuzz.mutations import mutate_bytes, mutate_encoded
from tests.fuzz.samples import samples
from tests.servers import Server, run_command
from tests.signing import messages, players

SERVICE = pb.DESCRIPTOR.services_by_name["RefereeService"]
HOUR = 3_600_000
FAULTS = {grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN, grpc.StatusCode.DEADLINE_EXCEEDED}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("fuzzed")) as running:
        yield running
    # A fault inside a batch or a stream has no status of its own, but it has a log line.
    assert [line for line in running.stderr().splitlines() if '"fault"' in line] == []
    assert run_command("audit", "--data", running.data).returncode == 0


@pytest.fixture(scope="module")
def valid_requests(server):
    requests = [pb.ListRulesetsRequest(), pb.GetPublicKeysRequest()]
    everything = pb.Include(seats=[0, 1], legal_actions=True)
    for ruleset, sample in (("pepper", samples()[0]), ("ginny-o", samples()[-1])):
        rules = next(
            each for each in server.stub.ListRulesets(requests[0]).rulesets if each.name == ruleset
        )
        create = pb.CreateGameRequest(
            ruleset=ruleset,
            players=["Ann", "Bo"],
            table_rules={rule.name: rule.default_value for rule in rules.table_rules},
            labels={"room": "7"},
        )
        created = server.stub.CreateGame(create)
        sealed = {"state": created.update.state, "token": created.tokens.host}
        # The game is ended, so that a watch of it ends too.
        server.stub.Apply(pb.ApplyRequest(action=Action(text="abort"), note="late", **sealed))
        in_log = {"game_id": created.game_id, "token": created.tokens.host}
        move = pb.ApplyRequest.FromString(sample.requests[4])
        moves = [move, pb.ApplyRequest(action=Action(text="abort"), include=everything, **sealed)]
        requests += [
            create,
            pb.CreateGamesRequest(requests=[create] * 2, same_deals=True),
            pb.CreateGamesRequest(requests=[create], request_id=f"{ruleset:>32}"),
            pb.CreateGameRequest(open=pb.OpenStart(sheet=sample.sheets[-1], seed=b"1")),
            *moves,
            pb.ApplyBatchRequest(requests=moves, state=move.state.open),
            *[pb.ApplyStreamRequest(request=each) for each in moves],
            pb.GetGameRequest(include=everything, **in_log),
            pb.WatchGameRequest(include=everything, **in_log),
            pb.GetRecordRequest(**in_log),
            *[pb.CheckActionRequest(state=e.state, action=e.action, token=e.token) for e in moves],
            *table_requests(server, create),
            *signing_requests(server, ruleset),
        ]
        for kind in (pb.GetViewRequest, pb.ListLegalActionsRequest, pb.SuggestActionRequest):
            requests += [kind(**sealed), kind(state=move.state)]
    return [*requests, *list_requests(server)]


def table_requests(server, plain):
    """Each acts on a game of its own, which nothing else has paused or ended."""
    create = pb.CreateGameRequest(
        clock={"move_ms": HOUR, "bank_ms": HOUR, "increment_ms": 1000, "on_timeout": 1},
        bots=[{"seat": 1, "level": 1}],
    )
    create.MergeFrom(plain)
    yield create
    for action, seat in [
        ({"text": "leave"}, 0),
        ({"text": "pause"}, None),
        *[({"table": {kind: {}}}, 0) for kind in ("leave", "come_back", "token_replaced")],
        *[({"table": {kind: {}}}, None) for kind in ("pause", "resume")],
        ({"table": {"give_time": {"time_ms": 1000}}}, 0),
        ({"table": {"outage": {"time_ms": 1000}}}, None),
    ]:
        created = server.stub.CreateGame(create)
        sealed = {"state": created.update.state, "token": created.tokens.host}
        yield pb.ApplyRequest(action=action, seat=seat, **sealed)
    in_log = {"game_id": created.game_id, "token": created.tokens.host}
    yield pb.ReplaceTokenRequest(**in_log)
    yield pb.ReplaceTokenRequest(seat=0, request_id="a request id, long enough", **in_log)


def signing_requests(server, ruleset):
    """Each step of sitting down and signing, at a table that waits for just that step."""
    stub, key = server.stub, messages.key_numbered(1)
    named = {"player_count": 2, "player_keys": [messages.public(key), b""], "hints": "HINTS_QUICK"}
    yield pb.CreateGameRequest(ruleset=ruleset, players_sign=True, **named)
    yield players.Player(stub, players.create(stub, ruleset, **named), 0, key).sitting()
    first, _ = players.seated(stub, players.create(stub, ruleset, player_count=2))
    yield from (first.claim(), first.cutting())
    for action in ("pass", "leave", Action(resign={})):
        both = players.dealt(stub, players.create(stub, ruleset, player_count=2))
        yield (signed := both[both[0].update().turn].acting(action))
    yield pb.ApplyBatchRequest(requests=[signed])
    yield pb.ApplyStreamRequest(request=signed)


def list_requests(server):
    filtered = pb.ListGamesRequest(
        ruleset="pepper",
        status=pb.GAME_STATUS_RUNNING,
        player="ann",
        labels={"room": "7"},
        created_from_ms=1,
        created_before_ms=2**62,
        page_size=1,
    )
    token = server.stub.ListGames(filtered).next_page_token
    assert token
    later = pb.ListGamesRequest(page_token=token)
    later.MergeFrom(filtered)
    nowhere = f"tablewright/ledger/{0:032}:0:{0:016}"
    feed = pb.WatchGamesRequest(after=nowhere, event="cup", ruleset="pepper", labels={"room": "7"})
    return [pb.ListGamesRequest(), filtered, later, feed]


@pytest.mark.parametrize("method", list(SERVICE.methods), ids=lambda method: method.name)
def test_a_changed_request_gets_a_reply_or_a_reason(server, valid_requests, method):
    requests = [request for request in valid_requests if request.DESCRIPTOR is method.input_type]
    # On the wire, every kind of call is a stream of one or more messages each way.
    call = server.channel.stream_stream(f"/{SERVICE.full_name}/{method.name}")

    @settings(max_examples=max(100, 10 * len(requests)))
    @given(st.integers(0, 2**64))
    def check(seed):
        chance = Random(seed)
        request = chance.choice(requests)
        data = request.SerializeToString(deterministic=True)
        for _ in range(chance.randint(1, 3)):
            data = mutate_encoded(type(request), data, chance)
        if chance.random() < 0.2:
            data = mutate_bytes(data, chance)
        with suppress(DecodeError):
            if method.name == "WatchGames" and not type(request).FromString(data).after:
                return  # It would never end.
        replies = call(iter([data]), timeout=60)
        with suppress(grpc.RpcError):
            list(replies)
        assert replies.code() not in FAULTS, replies.details()
        if replies.code() is not grpc.StatusCode.OK:
            assert "grpc-status-details-bin" in dict(replies.trailing_metadata())

    check()
