"""The queues for the child processes. With the children frozen, whatever is sent to them waits."""

import os
import signal
import sys
from collections import Counter
from contextlib import contextmanager

import pytest

from tablewright.server.calls.offloading import MAX_WAITING_MOVES
from tablewright.server.calls.work_queues import MAX_WAITING
from tablewright.v1 import referee_pb2 as pb
from tests.server.calls import Table, eventually, refusal
from tests.server.heavy_calls import (
    EVERYTHING,
    exchange,
    jokers_to_move,
    long_sheet,
    scripted_table,
    table_with_jokers,
)
from tests.server.processes import frozen, is_running, needs_proc, workers_of
from tests.servers import Server

pytestmark = needs_proc

OVERLOADED = "RESOURCE_EXHAUSTED OVERLOADED"
FOUR_JOKERS = """game ginny-o
players North East South
first North
rack North JK JK JK JK 7H 8H 9H
rack East 2C 3C 4C 5C 6C 7C 8C
rack South 2D 3D 4D 5D 6D 7D 8D
North draw TH
"""
IMPATIENT = [
    sys.executable,
    "-c",
    "import runpy; from tablewright.server.calls import work_queues; "
    "work_queues.STUCK_SECONDS = 8; runpy.run_module('tests.seeds', run_name='__main__')",
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("costly")) as running:
        yield running


def view(table):
    return pb.GetViewRequest(state=table.state, token=table.mover, include={"legal_actions": True})


@contextmanager
def children_frozen(server):
    costly = view(table_with_jokers(server, 1))
    while len(workers_of(server)) < 2:
        for call in [server.stub.GetView.future(costly) for _ in range(4)]:
            call.result()
    with frozen(*workers_of(server)):
        yield


def move_to_a_joker(server):
    """A table, and a move that has been taken there, after which the seat to move has a joker."""
    table = table_with_jokers(server, 1)
    request = exchange(table)
    table.update = server.stub.Apply(request).update
    assert jokers_to_move(table.update)
    return table, request


def test_other_calls_are_answered_while_costly_ones_are_worked_on(server):
    jokers = Table(server, "", open={"sheet": FOUR_JOKERS})
    cheap = Table(server, open={}).request("pass")
    costly = pb.ListLegalActionsRequest(state=jokers.state, page_size=1000)
    with children_frozen(server):  # So the count does not depend on how busy the machine is.
        calls = [server.stub.ListLegalActions.future(costly) for _ in range(8)]
        answered = 0
        while not all(call.done() for call in calls) and answered < 100:
            server.stub.Apply(cheap)
            answered += 1
    assert {len(call.result().legal_actions.actions) for call in calls} == {1000}
    # If each costly call held the server, at most one cheap call would get in after each.
    assert answered > 2 * len(calls)


def test_every_call_that_only_reads_is_shed_and_a_move_is_not(server):
    table, move = move_to_a_joker(server)
    with children_frozen(server):
        calls = [server.stub.GetView.future(view(table)) for _ in range(MAX_WAITING + 20)]
        eventually(lambda: sum(call.done() for call in calls) == 20)
        assert refusal(table.latest, include=EVERYTHING) == OVERLOADED
        watched = {"include": EVERYTHING, "from_position": 1}
        assert refusal(table.watch, table.tokens.host, **watched) == OVERLOADED
        repeated = server.stub.Apply.future(move)
        assert table.latest().position == 1
    assert repeated.result().update == table.update
    assert Counter(call.code().name for call in calls) == {
        "OK": MAX_WAITING,
        "RESOURCE_EXHAUSTED": 20,
    }


def test_once_too_many_moves_wait_for_their_listings_the_next_is_shed_before_it_is_taken(server):
    table, move = move_to_a_joker(server)
    with children_frozen(server):
        calls = [server.stub.Apply.future(move) for _ in range(MAX_WAITING_MOVES)]

        def one_more_is_shed():
            calls.append(server.stub.Apply.future(move))
            return any(call.done() for call in calls)

        eventually(one_more_is_shed)
        assert refusal(server.stub.Apply, exchange(table)) == OVERLOADED
        assert refusal(Table, server, "ginny-o", include={"legal_actions": True}) == OVERLOADED
        assert table.latest().position == 1
        pepper = Table(server)
        assert pepper.do("pass", token=pepper.tokens.host, include=EVERYTHING).legal_actions.actions
    assert {call.code().name for call in calls} == {"OK", "RESOURCE_EXHAUSTED"}


def test_large_requests_are_worked_on_in_the_children_and_a_stream_takes_one_place(server):
    table, stub = scripted_table(server, 200), server.stub
    move = table.request("pass")
    with children_frozen(server):
        stream = stub.ApplyStream(iter([pb.ApplyStreamRequest(request=move)] * 2 * MAX_WAITING))
        shared = pb.ApplyBatchRequest(state=table.state.open, requests=[{"action": move.action}])
        calls = [
            stub.Apply.future(move),
            stub.ApplyBatch.future(shared),
            stub.ApplyBatch.future(pb.ApplyBatchRequest(requests=[move])),
            stub.GetView.future(pb.GetViewRequest(state=table.state)),
            stub.ListLegalActions.future(pb.ListLegalActionsRequest(state=table.state)),
            stub.SuggestAction.future(pb.SuggestActionRequest(state=table.state)),
            stub.CreateGame.future(pb.CreateGameRequest(open={"sheet": long_sheet(500)})),
        ]
        assert Table(server, table_rules={"hand_limit": "1"}).finish().HasField("outcome")
        assert not any(call.done() for call in calls)
    assert {call.code().name for call in calls} == {"OK"}
    assert {reply.result.update.position for reply in stream} == {1}


def test_a_call_does_not_wait_for_ever_on_a_frozen_child(tmp_path):
    with Server(tmp_path, command=IMPATIENT) as server:
        costly = view(table_with_jokers(server, 1))
        server.stub.GetView(costly)
        [child] = workers_of(server)
        with frozen(child):
            assert refusal(server.stub.GetView, costly) == "UNAVAILABLE SHUTTING_DOWN"
            eventually(lambda: not is_running(child))
        assert server.stub.GetView(costly).update.legal_actions.actions


def test_a_child_that_has_died_is_replaced(server):
    costly = view(table_with_jokers(server, 1))
    server.stub.GetView(costly)
    for child in workers_of(server):
        os.kill(child, signal.SIGKILL)
    eventually(lambda: server.stub.GetView.future(costly).code().name == "OK")


def test_a_frozen_child_with_a_large_request_half_sent_does_not_hold_up_the_stop(tmp_path):
    with Server(tmp_path, "--grace", 1) as server, children_frozen(server):
        children = workers_of(server)
        call = server.stub.CreateGame.future(pb.CreateGameRequest(open={"sheet": "#" * 2**20}))
        Table(server, table_rules={"hand_limit": "1"}).finish()
        server.process.terminate()
        server.process.wait(timeout=20)
        assert call.code().name != "OK"
        eventually(lambda: not any(map(is_running, children)))
