"""Replacing the host's token: two real servers on each store."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from tablewright.record.snapshots import INTERVAL
from tablewright.v1 import referee_pb2 as pb
from tests.server.calls import Table, refusal
from tests.tables.test_calls import SHORT, by_host, replace

SECRET, OTHER_SECRET = "the first secret request id", "the second secret request id"
BAD_TOKEN = "PERMISSION_DENIED BAD_TOKEN"


def test_the_old_token_gets_nothing_by_any_call(replicas):
    one, other = replicas
    table = Table(one, table_rules=SHORT)
    old, first = table.tokens.host, table.state
    seats_request = {"seat": 1, "request_id": "a seat's"}
    table.tokens.seats[1] = replace(table, **seats_request)
    made_before = table.request("pass", token=old, include={"seats": [0, 1, 2, 3]})
    held = table.do("pass", token=old).state
    watches = [table.watch(old, stub=server.stub, from_position=2) for server in replicas]
    assert [next(watch).update.position for watch in watches] == [2, 2]

    table.tokens.host = replace(table, host=True, request_id=SECRET)
    told = table.latest(table.tokens.spectator)
    assert (told.table_action.token_replaced.host, told.HasField("acting_seat")) == (True, False)
    by_host(table, "pause")  # The new token may use the old state.
    by_host(table, "resume")

    def check_every_call(stub):
        by_id, older = {"game_id": table.id, "token": old}, {"state": held, "token": old}
        moves = [
            pb.ApplyRequest(state=state, token=old, action={"text": word})
            for state in (first, held, table.state)
            for word in ("pass", "bid 9", "bid 2", "resign", "abort", "pause", "leave")
        ]
        calls = [
            (stub.GetGame, pb.GetGameRequest(**by_id)),
            (stub.GetRecord, pb.GetRecordRequest(**by_id)),
            (stub.WatchGame, pb.WatchGameRequest(**by_id)),
            (stub.GetView, pb.GetViewRequest(**older)),
            (stub.ListLegalActions, pb.ListLegalActionsRequest(**older)),
            (stub.SuggestAction, pb.SuggestActionRequest(**older)),
            (stub.ReplaceToken, pb.ReplaceTokenRequest(**by_id)),
            (stub.ReplaceToken, pb.ReplaceTokenRequest(**by_id, **seats_request)),
            (stub.ReplaceToken, pb.ReplaceTokenRequest(**by_id, request_id=SECRET)),
            (
                stub.ReplaceToken,
                pb.ReplaceTokenRequest(**by_id, host=True, request_id=OTHER_SECRET),
            ),
            *[(stub.Apply, move) for move in [made_before, *moves]],
        ]
        assert {refusal(*call) for call in calls} == {BAD_TOKEN}
        batch = stub.ApplyBatch(pb.ApplyBatchRequest(requests=moves))
        streamed = stub.ApplyStream(pb.ApplyStreamRequest(request=move) for move in moves)
        for results in [batch.results, [reply.result for reply in streamed]]:
            assert ["has been replaced" in str(each) for each in results] == [True] * len(moves)

    for watch in watches:
        with pytest.raises(grpc.RpcError, match="has been replaced"):
            next(watch)
    check_every_call(other.stub)
    assert table.latest().position == 5
    table.finish()
    check_every_call(one.stub)
    assert replace(table, token=old, host=True, request_id=SECRET) == table.tokens.host
    assert list(one.stub.GetRecord(pb.GetRecordRequest(game_id=table.id, token=table.tokens.host)))


def test_a_repeat_gives_only_the_token_that_it_made(server):
    created = {"request_id": "the request id of a game whose host changes"}
    table = Table(server, **created)
    first = table.tokens.host
    second = replace(table, host=True, request_id=SECRET)
    assert replace(table, token=second, host=True, request_id=SECRET) == second
    public_hash = table.latest(second).table_action.token_replaced.request_hash
    third = replace(table, token=second, host=True, request_id=OTHER_SECRET)

    assert len({first, second, third}) == 3
    assert replace(table, token=first, host=True, request_id=SECRET) == second
    assert replace(table, token=second, host=True, request_id=OTHER_SECRET) == third
    for token, request_id in [(first, OTHER_SECRET), (first, public_hash.hex()), (second, SECRET)]:
        assert refusal(replace, table, token=token, host=True, request_id=request_id) == BAD_TOKEN
    assert refusal(table.latest, second) == BAD_TOKEN
    assert table.latest(third).position == table.latest(table.tokens.spectator).position == 2
    assert Table(server, **created).created == table.created


def test_of_racing_replacements_one_request_wins_and_each_of_its_calls_is_told(replicas):
    table = Table(replicas[0])

    def outcome(number):
        request = pb.ReplaceTokenRequest(game_id=table.id, token=table.tokens.host, host=True)
        request.request_id = [SECRET, OTHER_SECRET][number % 2]
        try:
            return replicas[number // 2 % 2].stub.ReplaceToken(request).token
        except grpc.RpcError as error:
            return error.code().name

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(outcome, range(8)))
    assert outcomes == outcomes[:2] * 4
    [token] = set(outcomes) - {"PERMISSION_DENIED"}
    assert "PERMISSION_DENIED" in outcomes
    assert table.latest(token).position == 1


def test_a_snapshot_keeps_the_replacement(replicas):
    table = Table(replicas[0])
    old, table.tokens.host = table.tokens.host, replace(table, host=True, request_id=SECRET)
    for word in ["pause", "resume"] * (INTERVAL // 2 + 1):
        by_host(table, word)
    table.stub = replicas[1].stub
    assert refusal(table.latest, old) == BAD_TOKEN
    assert replace(table, token=old, host=True, request_id=SECRET) == table.tokens.host
    assert table.latest(replace(table, host=True, request_id=OTHER_SECRET)).position == INTERVAL + 4


def test_bad_replacements_of_the_hosts_token_are_refused(server):
    table = Table(server)
    replace(table, request_id=OTHER_SECRET)
    for fields, expected in [
        ({"seat": 0}, "INVALID_ARGUMENT MALFORMED_REQUEST"),
        ({"request_id": ""}, "INVALID_ARGUMENT MALFORMED_REQUEST"),
        ({"request_id": "x" * 21}, "INVALID_ARGUMENT MALFORMED_REQUEST"),
        ({"token": table.tokens.seats[0]}, "PERMISSION_DENIED NOT_PERMITTED"),
        ({"token": table.tokens.host.replace("host", "host-1")}, BAD_TOKEN),
        ({"request_id": OTHER_SECRET}, "ALREADY_EXISTS REQUEST_ID_REUSED"),
    ]:
        assert refusal(replace, table, **{"host": True, "request_id": SECRET} | fields) == expected
    forged = {"table": {"token_replaced": {"host": True}}}
    assert table.refusal(forged, token=table.tokens.host) == "PERMISSION_DENIED NOT_PERMITTED"
    table.do("resign")
    assert refusal(replace, table, host=True, request_id=SECRET) == "FAILED_PRECONDITION GAME_OVER"
