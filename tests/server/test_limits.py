import queue
import re
import secrets
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import chain
from pathlib import Path

import grpc
import pytest

from tablewright.v1 import errors_pb2
from tablewright.v1 import referee_pb2 as pb
from tests.server.calls import Table, eventually, log_lines, refusal
from tests.server.heavy_calls import scripted_table
from tests.servers import Server

PAST_A_LIMIT = "RESOURCE_EXHAUSTED LIMIT_EXCEEDED"


def reasons(server, method):
    return Counter(line["reason"] for line in log_lines(server) if line.get("method") == method)


def measured_server(folder):
    """glibc keeps what each thread frees in an arena of its own, which moves a peak by up to 30%."""
    return Server(folder, env={"MALLOC_ARENA_MAX": "1"})


def peak_memory(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1])


needs_proc = pytest.mark.skipif(
    not Path("/proc/self/status").exists(), reason="it needs Linux's /proc"
)


@pytest.mark.parametrize(
    ("at_the_limit", "past_it"),
    [
        ({"players": ["a" * 64, "b"]}, {"players": ["a" * 65, "b"]}),
        ({"labels": {"k" * 64: "v" * 256}}, {"labels": {"k" * 65: "v"}}),
        ({"labels": {"k": "v" * 256}}, {"labels": {"k": "v" * 257}}),
        (
            {"labels": dict.fromkeys(map(str, range(16)), "")},
            {"labels": dict.fromkeys(map(str, range(17)), "")},
        ),
        ({"open": {"seed": bytes(64)}}, {"open": {"seed": bytes(65)}}),
    ],
)
def test_a_creation_may_reach_a_limit_but_not_pass_it(server, at_the_limit, past_it):
    assert Table(server, **at_the_limit).update.HasField("turn")
    assert refusal(Table, server, **past_it) == PAST_A_LIMIT


def test_a_note_and_a_batch_have_limits(server):
    table = Table(server)
    assert table.refusal("pass", token=table.tokens.host, note="n" * 257) == PAST_A_LIMIT
    assert len(server.stub.ApplyBatch(pb.ApplyBatchRequest(requests=[{}] * 1024)).results) == 1024
    assert (
        refusal(server.stub.ApplyBatch, pb.ApplyBatchRequest(requests=[{}] * 1025)) == PAST_A_LIMIT
    )


def test_a_message_over_two_mebibytes_is_refused(server):
    with pytest.raises(grpc.RpcError) as caught:
        server.stub.Apply(pb.ApplyRequest(note="n" * 2**21))
    assert caught.value.code() is grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_batch_stops_before_its_reply_outgrows_what_a_client_accepts(server):
    state = scripted_table(server).state.open
    batch = pb.ApplyBatchRequest(state=state, requests=[{"action": {"text": "pass"}}] * 60)
    reasons = [result.refusal.reason for result in server.stub.ApplyBatch(batch).results]
    assert reasons == sorted(reasons)
    assert set(reasons) == {errors_pb2.REASON_UNSPECIFIED, errors_pb2.REASON_LIMIT_EXCEEDED}


def test_an_abort_fits_in_a_game_that_is_full(tmp_path):
    with Server(tmp_path, "--max-entries", 4) as server:
        table = Table(server)
        table.do("pass")
        table.do("pass")
        assert table.refusal("pass") == PAST_A_LIMIT
        assert table.do("abort", token=table.tokens.host).position == 3


def test_under_overload_calls_are_shed_and_then_served_again(tmp_path):
    with Server(tmp_path, "--max-calls", 4) as server:
        requests = [
            pb.CreateGameRequest(ruleset="pepper", request_id=secrets.token_hex(16))
            for _ in range(30)
        ]
        with closing(sqlite3.connect(server.log, isolation_level=None)) as blocker:
            blocker.execute("BEGIN IMMEDIATE")
            calls = [server.stub.CreateGame.future(request) for request in requests]
            eventually(lambda: sum(call.done() for call in calls) >= 26)
            assert refusal(Table, server) == "RESOURCE_EXHAUSTED OVERLOADED"
        assert Counter(call.code().name for call in calls) == {"OK": 4, "RESOURCE_EXHAUSTED": 26}
        assert len({server.stub.CreateGame(request).game_id for request in requests}) == 30


def test_a_call_is_counted_and_its_key_checked_before_its_request_arrives(tmp_path):
    key, outbox = "k" * 16, queue.SimpleQueue()
    with Server(tmp_path, "--max-calls", 2, "--api-key", key) as server:
        silent = server.channel.stream_unary("/tablewright.v1.RefereeService/Apply")
        assert refusal(silent, iter(outbox.get, None)) == "UNAUTHENTICATED BAD_API_KEY"
        headers = [("authorization", f"Bearer {key}")]
        calls = [silent.future(iter(outbox.get, None), metadata=headers) for _ in range(3)]
        eventually(lambda: any(call.done() for call in calls))
        for _ in range(4):
            outbox.put(None)
        assert Counter(call.code().name for call in calls) == {
            "RESOURCE_EXHAUSTED": 1,
            "INVALID_ARGUMENT": 2,
        }


@needs_proc
def test_refused_requests_take_no_more_memory_than_accepted_ones(tmp_path):
    large = "n" * 2**20
    with measured_server(tmp_path) as server:
        for _ in range(100):
            Table(server, open={}, request_id=large)
        accepted = peak_memory(server)
        for _ in range(100):
            refusal(server.stub.Apply, pb.ApplyRequest(note=large))
            refusal(server.stub.WatchGame, pb.WatchGameRequest(token=large))
        assert peak_memory(server) < 1.25 * accepted


@needs_proc
def test_a_request_that_a_stream_sheds_is_not_kept_while_its_result_waits(tmp_path):
    large = pb.ApplyStreamRequest(request={"note": "n" * 2_000_000})
    with measured_server(tmp_path) as server:
        waits_for_the_log = pb.ApplyStreamRequest(request=Table(server).request("pass"))
        with closing(sqlite3.connect(server.log, isolation_level=None)) as blocker:
            blocker.execute("BEGIN IMMEDIATE")
            # 33 of them fill the 64 MiB that may be in flight.
            streams = [server.stub.ApplyStream(iter([waits_for_the_log, *[large] * 33]))]
            eventually(lambda: reasons(server, "ApplyStream")["MALFORMED_REQUEST"] == 33)
            full = peak_memory(server)
            outbox = queue.SimpleQueue()
            outbox.put(waits_for_the_log)
            streams.append(server.stub.ApplyStream(iter(outbox.get, None)))
            for sent in range(3, 61, 3):  # A few at a time, or gRPC may read 60 MB ahead.
                for _ in range(3):
                    outbox.put(large)
                eventually(lambda n=sent: reasons(server, "ApplyStream")["OVERLOADED"] == n)
            outbox.put(None)
            assert peak_memory(server) < 1.25 * full
        assert [len(list(stream)) for stream in streams] == [34, 61]


def test_a_stream_gives_back_the_room_of_each_request(server):
    request = pb.ApplyStreamRequest(request={"note": "n" * 2**20})
    for _ in range(2):
        replies = server.stub.ApplyStream(iter([request] * 40))
        assert [reply.result.refusal.reason for reply in replies] == [
            errors_pb2.REASON_MALFORMED_REQUEST
        ] * 40


def test_a_stream_that_is_cancelled_with_results_unsent_gives_back_all_its_room(tmp_path):
    with Server(tmp_path) as server:
        table, outbox = Table(server), queue.SimpleQueue()
        waits_for_the_log = pb.ApplyStreamRequest(request=table.request("pass"))
        large = pb.ApplyStreamRequest(request={"note": "n" * 2**20})
        with closing(sqlite3.connect(server.log, isolation_level=None)) as blocker:
            blocker.execute("BEGIN IMMEDIATE")
            sent = chain([waits_for_the_log], [large] * 40, iter(outbox.get, None))
            stream = server.stub.ApplyStream(sent)
            eventually(lambda: reasons(server, "ApplyStream")["MALFORMED_REQUEST"] == 40)
            stream.cancel()
            outbox.put(None)
            eventually(lambda: reasons(server, "ApplyStream")["CANCELLED"] == 2)
            # With those 40 MiB still counted, these would be shed.
            again = server.stub.ApplyStream(iter([waits_for_the_log, *[large] * 40]))
            eventually(lambda: reasons(server, "ApplyStream")["MALFORMED_REQUEST"] == 80)
        assert next(again).result.update.position == 1
    assert all(line.startswith("{") for line in server.stderr().splitlines())


def test_a_stream_that_is_not_read_holds_up_no_other_call(tmp_path):
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    with (
        Server(tmp_path, "--max-calls", 64) as server,
        grpc.insecure_channel(server.address, small_window) as channel,
    ):
        table = scripted_table(server, 60)
        request = pb.ApplyStreamRequest(request=table.request("pass"))
        stream = type(server.stub)(channel).ApplyStream(iter([request] * 300))
        eventually(lambda: reasons(server, "ApplyStream")["OK"] >= 64)
        assert table.do("pass").position == 1
        assert [reply.result.update.position for reply in stream] == [1] * 300
