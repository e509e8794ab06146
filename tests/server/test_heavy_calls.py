"""Heavy calls get the right answers, within their bounds. tests/bench/stalls.py times them."""

import asyncio
import time
from collections import Counter

import pytest

from tablewright.referee.pacing import Pacer
from tablewright.server.calls.limits import (
    LARGE_REQUEST_BYTES,
    MAX_BATCH_REPLY_BYTES,
    MAX_REPLY_BYTES,
    MAX_SEALED_UPDATE_BYTES,
    STREAM_WINDOW,
)
from tablewright.v1 import errors_pb2
from tablewright.v1 import referee_pb2 as pb
from tests.server.calls import Table, refusal
from tests.server.heavy_calls import (
    EVERYTHING,
    exchange,
    long_game,
    long_sheet,
    scripted_table,
    wide_table,
)
from tests.servers import Server

ENTRIES = 700


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A server, a long game, and its every update as a spectator's watch gives it."""
    with Server(tmp_path_factory.mktemp("long")) as server:
        table, _ = long_game(server, ENTRIES)
        yield server, table, [reply.update for reply in table.watch()]


def test_however_many_long_jobs_there_are_a_round_of_the_loop_has_one_slice():
    def use_up(pace):
        while time.perf_counter() <= pace.slice_ends:
            pass

    async def run():
        pacer, steps = Pacer(), []

        async def job(game_id):
            pace = pacer.pace(game_id)
            use_up(pace)
            for _ in range(3):
                await pace.step()
                steps.append(game_id)
                use_up(pace)

        jobs = asyncio.gather(*[job("crowded") for _ in range(20)], job("other"))
        while not jobs.done():
            before = len(steps)
            await asyncio.sleep(0)
            assert len(steps) - before <= 1
        return steps

    steps = asyncio.run(run())
    assert steps[:10].count("other") == 3, "one game's jobs should share one place in the queue"


def test_calls_that_replay_one_game_at_once_each_get_their_own_position(played):
    server, table, updates = played
    assert [update.position for update in updates] == list(range(ENTRIES))
    starts = [ENTRIES - 1, 640, 641, 639, 0, 128, 129, 1, ENTRIES - 2] * 3
    latest = pb.GetGameRequest(game_id=table.id, token=table.tokens.spectator)
    watches = [table.watch(from_position=start) for start in starts]
    leavers = [table.watch(from_position=start) for start in starts]
    calls = [server.stub.GetGame.future(latest) for _ in range(10)]
    for leaver in leavers:
        leaver.cancel()
    for start, watch in zip(starts, watches, strict=True):
        assert next(watch).update == updates[start]
        watch.cancel()
    assert all(call.result().update == updates[-1] for call in calls)


def test_a_crowd_of_watchers_misses_no_move(server):
    table = Table(server, table_rules={"hand_limit": "2"})
    watches = [table.watch() for _ in range(40)]
    assert {next(watch).update.position for watch in watches} == {0}
    for _ in range(8):
        table.do("pass")
    for watch in watches:
        assert [reply.update.position for reply in watch] == list(range(1, 9))


def test_a_large_state_gets_the_answers_that_a_small_one_does(server):
    large, small = scripted_table(server), Table(server, open={})
    small.state.CopyFrom(large.state)
    del small.state.open.script.events[1:]
    assert small.state.ByteSize() < LARGE_REQUEST_BYTES < large.state.ByteSize()

    def answers(table):
        stub, state = server.stub, table.state
        move = table.request("bid 2", include=EVERYTHING)
        [streamed] = stub.ApplyStream(iter([pb.ApplyStreamRequest(request=move)]))
        [batched] = stub.ApplyBatch(pb.ApplyBatchRequest(requests=[move])).results
        viewed = stub.GetView(pb.GetViewRequest(state=state, include=EVERYTHING))
        updates = [each.update for each in (stub.Apply(move), streamed.result, batched, viewed)]
        for update in updates:
            assert update.state.open.script == state.open.script
            update.state.open.ClearField("script")
        return [
            *updates,
            table.refusal("play AS"),
            stub.ListLegalActions(pb.ListLegalActionsRequest(state=state)),
            stub.SuggestAction(pb.SuggestActionRequest(state=state)),
        ]

    assert answers(large) == answers(small)


@pytest.mark.parametrize("deals", [2, 2000])
def test_no_action_of_a_batch_changes_its_shared_state_for_the_next(server, deals):
    table, refereed = scripted_table(server, deals), Table(server)
    texts = ["bid 3", *["play AS"] * 1020, "bid 2", "resign"]
    requests = [*[{"action": {"text": text}} for text in texts], refereed.request("pass")]
    results = server.stub.ApplyBatch(
        pb.ApplyBatchRequest(state=table.state.open, requests=requests)
    ).results
    assert Counter(result.refusal.reason for result in results) == {
        errors_pb2.REASON_UNSPECIFIED: 4,
        errors_pb2.REASON_WRONG_PHASE: 1020,
    }
    for place in (0, 1021, 1022):
        assert results[place].update == server.stub.Apply(table.request(texts[place])).update


@pytest.mark.parametrize("deals", [2, 2000])
def test_an_impossible_shared_state_refuses_each_action_that_uses_it(server, deals):
    state = scripted_table(server, deals).state.open
    state.position = -1
    shares = {"action": {"text": "pass"}}
    requests = [shares, Table(server, open={}).request("pass"), shares]
    results = server.stub.ApplyBatch(pb.ApplyBatchRequest(state=state, requests=requests)).results
    assert results[0] == results[2]
    assert results[0].refusal.reason == errors_pb2.REASON_IMPOSSIBLE_STATE
    assert results[1].update.position == 1


def test_a_large_creation_makes_the_game_that_it_would_if_short(server):
    board = "/".join(["." * 7] * 3 + ["...*..."] + ["." * 7] * 3)
    plain = Table(server, "ginny-o", table_rules={"board": board})
    padded = Table(server, "ginny-o", table_rules={"board": board + " " * LARGE_REQUEST_BYTES})
    assert padded.created.setup == plain.created.setup
    assert refusal(Table, server, players=["a"] * 9999) == "INVALID_ARGUMENT BAD_PLAYERS"


def test_a_batch_takes_just_the_refereed_moves_whose_results_a_default_client_can_read(server):
    tables = [wide_table(server) for _ in range(320)]
    results = server.stub.ApplyBatch(pb.ApplyBatchRequest(requests=map(exchange, tables))).results
    reasons = [result.refusal.reason for result in results]
    assert reasons == sorted(reasons)
    assert set(reasons) == {errors_pb2.REASON_UNSPECIFIED, errors_pb2.REASON_LIMIT_EXCEEDED}
    assert [table.latest().position for table in tables] == [
        result.update.position for result in results
    ]


def test_a_group_of_long_results_does_not_overflow_a_reply_that_is_nearly_full(server):
    move = exchange(wide_table(server, labels={"seed": "95"}))
    size = server.stub.Apply(move).ByteSize()
    assert STREAM_WINDOW * size > 1.03 * (MAX_REPLY_BYTES - MAX_BATCH_REPLY_BYTES)
    nearly_filling = MAX_BATCH_REPLY_BYTES // (size + 50)
    to_whole_groups = [{}] * (-nearly_filling % STREAM_WINDOW)
    requests = [*to_whole_groups, *[move] * (nearly_filling + STREAM_WINDOW)]
    results = server.stub.ApplyBatch(pb.ApplyBatchRequest(requests=requests)).results
    assert results[-1].refusal.reason == errors_pb2.REASON_LIMIT_EXCEEDED


def test_no_update_on_the_widest_board_is_longer_than_a_batch_allows_for(server):
    table = wide_table(server)
    for _ in range(12):
        update = table.do(token=table.tokens.host, include=EVERYTHING)
        assert update.ByteSize() < MAX_SEALED_UPDATE_BYTES


def test_sheet_lines_that_a_default_client_could_not_read_are_refused(server):
    # A sheet may leave out a name's direction marks, and the lines that come back have them.
    marks = r"\u{200e}" * 59
    names = " ".join(f'"{name}{marks}"' for name in ["North", "East", "South", "West"])
    sheet = long_sheet(22_000).replace("players North East South West", f"players {names}")
    asked = {"open": {"sheet": sheet}, "include": {"sheet_lines": True}}
    assert refusal(Table, server, **asked) == "RESOURCE_EXHAUSTED LIMIT_EXCEEDED"
