"""A plug-in's bots on a real server: they search, and no table waits for one that fails."""

import json
import sys

import pytest

from tablewright.server.observability.bot_failures import GAMES_A_MINUTE
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import ENDING_PLUGIN
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK
from tablewright.v1.table_pb2 import BOT_LEVEL_QUICK, BOT_LEVEL_STRONG
from tests.plugins.installing import install, python_path
from tests.server.calls import Table, entries_of, eventually, log_lines, refusal
from tests.server.failing_bots import ENTRY_POINTS
from tests.servers import Server, free_ports, metrics, run_command

FAULT = "INTERNAL PLUGIN_FAULT"
QUICK_SEATS = [{"seat": 0}, {"seat": 1}]
STRONG_SEATS = [{"seat": seat, "level": BOT_LEVEL_STRONG} for seat in (0, 1)]
IMPATIENT = [
    sys.executable,
    "-c",
    "import runpy; from tablewright.server.calls import limits; "
    "limits.PLUGIN_SECONDS_ELSEWHERE = 1.5; limits.PLUGIN_SEARCH_SECONDS = 60; "
    "runpy.run_module('tests.seeds', run_name='__main__')",
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    games = ENTRY_POINTS | {"liars": "tests.plugins.liars:LiarsDice"}
    return {"PYTHONPATH": python_path(install(tmp_path_factory.mktemp("games"), games))}


@pytest.fixture(scope="module")
def server(tmp_path_factory, installed):
    [port] = free_ports(1)
    flags = "--metrics-port", port, "--timeout-grace", 0
    with Server(
        tmp_path_factory.mktemp("bots"), *flags, env=installed, command=IMPATIENT
    ) as running:
        running.count = lambda: metrics(port)["tablewright_bot_failures_total"]
        yield running


def failing(server, fault, ruleset="steps", **fields):
    return Table(server, ruleset, table_rules={"fault": fault}, **{"bots": QUICK_SEATS} | fields)


def moves_to_the_end(table):
    """Each as its sender and its verb."""
    assert list(table.watch())[-1].update.outcome.ending == ENDING_PLUGIN
    entries = entries_of(table.stub, table.id, table.tokens.host)
    return [(each.sender, each.action.plugin.verb) for each in entries if each.action.plugin.verb]


def lines(server, event, *tables):
    ids = [table.id for table in tables]
    return [line for line in log_lines(server) if line["event"] == event and line["game"] in ids]


def first_failure(server, table):
    return eventually(lambda: lines(server, "bot failed", table))[0]


def hint(table, level=None):
    return pb.SuggestActionRequest(state=table.state, token=table.mover, level=level)


def test_only_a_game_with_sample_lists_a_strong_bot_and_any_answers_for_it(server):
    listed = server.stub.ListRulesets(pb.ListRulesetsRequest()).rulesets
    levels = {each.name: each.bot_levels for each in listed}
    assert levels["liars"] == [BOT_LEVEL_QUICK, BOT_LEVEL_STRONG]
    assert levels["steps"] == [BOT_LEVEL_QUICK]
    assert server.stub.SuggestAction(hint(Table(server, "steps"), BOT_LEVEL_STRONG)).text == "step"
    table = failing(server, "none", bots=STRONG_SEATS)
    assert moves_to_the_end(table) == [(SENDER_BOT, "step")] * 10


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raises", "failed to suggest a move: it raised ValueError"),
        ("exits", "it raised SystemExit"),
        ("illegal", "the bot must choose one"),
        ("view", "failed to give a view"),
        ("apply", "failed to take an action"),
        ("check", "failed to read a state of its own"),
    ],
)
def test_a_game_whose_bot_always_fails_is_finished_and_the_operator_is_told(server, fault, cause):
    before, table = server.count(), failing(server, fault)
    moves = moves_to_the_end(table)
    assert set(moves) <= {(SENDER_BOT, "wait"), (SENDER_BOT, "step")}
    assert server.count() - before == len(moves)
    line = first_failure(server, table)
    assert (line["ruleset"], line["bot"], line["level"]) == ("steps", "quick", "error")
    assert cause in line["cause"]
    assert fault == "illegal" or line["at"][-1].startswith("failing_bots.py:")
    assert "secret" not in server.stderr()


def test_time_outs_and_absent_seats_get_a_move_but_a_hint_is_refused(server):
    asking = failing(server, "raises", bots=[])
    assert refusal(server.stub.SuggestAction, hint(asking)) == FAULT
    table = failing(server, "raises", bots=[], clock={"move_ms": 10})
    senders = [sender for sender, _ in moves_to_the_end(table)]
    assert senders[:5] == [SENDER_CLOCK] * 4 + [SENDER_BOT]


def test_the_quick_bot_moves_for_a_strong_one_that_fails(server):
    table = failing(server, "none", "badly-sampled", bots=STRONG_SEATS)
    assert moves_to_the_end(table) == [(SENDER_BOT, "step")] * 10
    assert first_failure(server, table)["bot"] == "strong"
    assert "secret" not in server.stderr()


def test_a_bot_that_loops_is_left_out_of_its_game_and_then_of_all(server):
    first = failing(server, "loops", "hanging")
    moves_to_the_end(first)
    assert "it ran for over" in first_failure(server, first)["cause"]
    sound = failing(server, "none", "hanging")
    assert moves_to_the_end(sound) == [(SENDER_BOT, "step")] * 10

    crowd = [failing(server, "loops", "hanging") for _ in range(6)]
    for table in crowd:
        moves_to_the_end(table)
    causes = [first_failure(server, table)["cause"] for table in crowd]
    assert sum("it ran for over" in cause for cause in causes) == 2
    assert sum("left out" in cause for cause in causes) == 4


def test_a_move_that_loops_gives_way_to_another(server):
    table = failing(server, "apply_loops", "badly-sampled", bots=QUICK_SEATS[:1])
    eventually(lambda: table.latest().position == 1)
    assert "failed to take an action: it ran for over" in first_failure(server, table)["cause"]


def test_a_bot_that_ends_its_process_is_blamed(server):
    table = failing(server, "dies", "dying")
    moves_to_the_end(table)
    assert "ended the process" in first_failure(server, table)["cause"]
    asking = failing(server, "dies", "dying", bots=[])
    assert refusal(server.stub.SuggestAction, hint(asking)) == FAULT


def test_a_table_waits_only_if_the_rules_fail_in_every_move(server):
    table = failing(server, "rules")
    assert eventually(lambda: lines(server, "game stuck", table))[0]["reason"] == "PLUGIN_FAULT"
    assert table.do("abort", token=table.tokens.host).position == 1


def test_one_broken_bot_cannot_flood_the_log(server):
    """The server's minute may end once meanwhile."""
    tables = [failing(server, "raises", "flooding", bots=QUICK_SEATS[:1]) for _ in range(30)]
    for table in tables:
        eventually(lambda table=table: table.latest().position == 1)
    eventually(lambda: len(lines(server, "bot failed", *tables)) >= GAMES_A_MINUTE)
    assert len(lines(server, "bot failed", *tables)) <= 2 * GAMES_A_MINUTE


def test_a_game_with_only_rules_and_sample_is_played_by_strong_and_a_stand_in(server, installed):
    table = Table(server, "liars", bots=STRONG_SEATS[1:])
    table.do("leave", token=table.tokens.seats[0])
    assert {sender for sender, _ in moves_to_the_end(table)} == {SENDER_BOT}
    assert lines(server, "bot failed", table) == []
    audit = run_command("audit", "--data", server.data, "--game", table.id, "--json", env=installed)
    assert audit.returncode == 0, audit.stdout + audit.stderr
    [game] = json.loads(audit.stdout)["games"]
    assert (game["verdict"], game["ending"]) == ("sound", "last_with_dice")
    assert all(game["bot_moves"])


def test_no_time_out_or_absent_seat_waits_for_a_crowd_of_searches(server):
    """These searches outlast the test, so it comes last."""
    endless = {"ruleset": "badly-sampled", "table_rules": {"sample": "loops"}}
    asking = Table(server, **endless)
    hints = [server.stub.SuggestAction.future(hint(asking, BOT_LEVEL_STRONG)) for _ in range(10)]
    searching = [Table(server, **endless, bots=STRONG_SEATS[:1]) for _ in range(10)]
    table = Table(server, **endless, clock={"move_ms": 10})
    assert set(moves_to_the_end(table)) == {(SENDER_CLOCK, "step"), (SENDER_BOT, "step")}
    assert [each.latest().position for each in searching] == [0] * 10
    assert all(each.cancel() for each in hints)
