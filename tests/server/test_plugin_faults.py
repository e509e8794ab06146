"""A plug-in that is broken, fails or is missing harms no other game, and strands none of its own."""

import grpc
import pytest

from tablewright.command_line.server_keys import read_keys
from tablewright.log.location import open_log
from tablewright.log.values import Append
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.errors_pb2 import REASON_LIMIT_EXCEEDED
from tablewright.v1.game_pb2 import ENDING_ABORTED, ENDING_RESIGNED
from tests.plugins.installing import install, python_path
from tests.replay.signed_games import entry_of, signed
from tests.server.calls import Table, eventually, log_lines, query, refusal
from tests.servers import Server

FAULT = "INTERNAL PLUGIN_FAULT"
LISTED = pb.Include(legal_actions=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    games = {"pebbles": "tests.server.brittle:Brittle", "broken": "no_such_module:Game"}
    return {"PYTHONPATH": python_path(install(tmp_path_factory.mktemp("games"), games))}


@pytest.fixture(scope="module")
def server(tmp_path_factory, installed):
    with Server(tmp_path_factory.mktemp("server"), "--workers", 2, env=installed) as running:
        yield running


def breaking(server, part, **fields):
    return Table(server, "pebbles", table_rules={"breaks": part}, **fields)


def lines(server, event):
    return [line for line in log_lines(server) if line["event"] == event]


def sentence(call, request):
    with pytest.raises(grpc.RpcError) as caught:
        call(request)
    return caught.value.details()


def assert_reported(server, faults_before):
    """With the exception's type and its place in the plug-in, and none of its text."""
    fault = eventually(lambda: lines(server, "fault")[faults_before:])[-1]
    assert (fault["exception"], fault["at"][-1].split(":")[0]) == ("ValueError", "brittle.py")
    assert "secret" not in server.stderr()


def test_a_broken_plug_in_gets_one_line_however_many_workers_there_are(server):
    assert Table(server).do().position == 1
    [line] = eventually(lambda: lines(server, "plug-in left out"))
    assert line["level"] == "warning"
    assert all(word in line["cause"] for word in ["'broken'", "no_such_module"])


@pytest.mark.parametrize(("part", "moves"), [("apply", 1), ("check", 0)])
def test_a_move_that_fails_or_leaves_an_unreadable_state_is_not_logged(server, part, moves):
    table, before = breaking(server, part), len(lines(server, "fault"))
    for _ in range(moves):
        table.do()
    assert table.refusal() == FAULT
    assert "secret" not in sentence(server.stub.Apply, table.request())
    assert_reported(server, before)
    assert table.latest().position == moves
    assert table.do("resign").outcome.ending == ENDING_RESIGNED


def test_a_view_that_fails_after_a_move_is_logged_leaves_the_game_in_play(server):
    table, before = breaking(server, "view"), len(lines(server, "fault"))
    request = table.request(include=pb.Include(seats=[0]))
    update = table.update = server.stub.Apply(request).update
    for view in (update.view, update.seat_views[0].view):
        assert (view.plugin.ruleset, view.plugin.HasField("data")) == ("pebbles", False)
    assert_reported(server, before)
    assert eventually(
        lambda: [each for each in lines(server, "call") if each["game"] == table.id][2:]
    )[0].items() >= {("method", "Apply"), ("reason", "PLUGIN_FAULT"), ("level", "warning")}

    assert server.stub.Apply(request).update == update
    assert table.latest().state == update.state
    at = {"state": table.state, "token": table.mover}
    assert refusal(server.stub.GetView, pb.GetViewRequest(**at)) == FAULT
    page = server.stub.ListLegalActions(pb.ListLegalActionsRequest(**at)).legal_actions
    table.do(page.actions[0].action)
    assert table.do("abort", token=table.tokens.host).outcome.ending == ENDING_ABORTED
    assert [reply.update.position for reply in table.watch()] == [0, 1, 2, 3]


def test_a_listing_that_fails_after_a_move_is_logged_is_left_out(server):
    table = breaking(server, "legal_actions")
    update = table.do(token=table.tokens.host, include=LISTED)
    assert (update.position, update.HasField("legal_actions")) == (1, False)
    assert table.latest(include=LISTED).state == update.state

    before = len(lines(server, "fault"))
    in_another_process = pb.ListLegalActionsRequest(
        state=table.state, token=table.mover, page_size=1000
    )
    assert refusal(server.stub.ListLegalActions, in_another_process) == FAULT
    assert_reported(server, before)
    assert table.do("resign").outcome.ending == ENDING_RESIGNED


def test_a_batch_of_a_plug_ins_long_results_is_cut_to_what_a_client_can_read(server):
    """The results of these repeats of one move would come to over 6 MiB."""
    table = Table(server, "pebbles", table_rules={"filler": "55000"})
    request = table.request(token=table.tokens.host, include=pb.Include(seats=[0, 1]))
    results = server.stub.ApplyBatch(pb.ApplyBatchRequest(requests=[request] * 30)).results
    assert (results[0].update.position, results[-1].refusal.reason) == (1, REASON_LIMIT_EXCEEDED)


@pytest.mark.parametrize("part", ["check", "rules"])
def test_a_plug_in_that_has_changed_tells_nobody_of_hidden_cards(server, installed, part):
    table = breaking(server, "nothing")
    table.do()
    with Server(server.data, env=installed | {"BRITTLE_PART": part}) as other:
        token = table.tokens.spectator
        call, request = {
            "check": (other.stub.GetView, pb.GetViewRequest(state=table.state, token=token)),
            "rules": (other.stub.GetGame, pb.GetGameRequest(game_id=table.id, token=token)),
        }[part]
        assert refusal(call, request) == FAULT
        assert not any(word in sentence(call, request) for word in ["secret", "show"])


def test_a_server_without_the_plug_in_says_so(server):
    table = breaking(server, "nothing")
    with Server(server.data) as other:
        for call, request in [
            (other.stub.Apply, table.request()),
            (other.stub.GetGame, pb.GetGameRequest(game_id=table.id, token=table.mover)),
        ]:
            assert refusal(call, request) == "INVALID_ARGUMENT UNKNOWN_RULESET"
            assert "lacks what the game needs" in sentence(call, request)
            assert "'pebbles'" in sentence(call, request)
    assert table.do().position == 1


def test_no_state_is_sealed_from_an_entry_that_needs_an_unknown_feature(server):
    table = Table(server)
    table.do()
    with open_log(str(server.log), writable=True) as store:
        first, last = store.links(table.id)
        query(server, "DELETE FROM entries WHERE game_id = ? AND position = 1", table.id)
        entry = entry_of(last)
        entry.needs.append("teleport")
        key = read_keys(server.data / "keys.json").active
        assert store.append([Append(signed(entry, key), first.hash(), False)]) == [True]
    request = pb.GetGameRequest(game_id=table.id, token=table.mover)
    assert refusal(server.stub.GetGame, request) == "INVALID_ARGUMENT UNKNOWN_RULESET"
    assert "feature 'teleport'" in sentence(server.stub.GetGame, request)


def test_a_plug_in_that_loops_in_a_players_move_is_interrupted(server):
    table = Table(server, "pebbles", table_rules={"breaks": "apply", "loops": "true"})
    table.do()
    assert "failed to take an action: it ran for over 2 s" in sentence(
        table.stub.Apply, table.request()
    )
    assert table.do("resign").outcome.ending == ENDING_RESIGNED
