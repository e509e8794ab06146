"""The strong level through a server: the same bot as in-process, and in nobody's way."""

from collections import Counter
from itertools import pairwise

import pytest

from tablewright.server.calls.work_queues import MAX_WAITING
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import SENDER_BOT
from tablewright_client.engine import LocalGame, sample_games
from tests.server.calls import Table, eventually, refusal
from tests.server.heavy_calls import table_with_jokers
from tests.server.processes import frozen, needs_proc, workers_of
from tests.servers import Server, run_command

QUICK, STRONG = "BOT_LEVEL_QUICK", "BOT_LEVEL_STRONG"
ONE_HAND = {"hand_limit": "1"}


def hint(table, level):
    return pb.SuggestActionRequest(state=table.state, token=table.mover, level=level)


def strong_seats(*seats):
    return [{"seat": seat, "level": STRONG} for seat in seats]


def play_as_seat_0(table):
    for reply in table.watch(table.tokens.seats[0]):
        table.update = reply.update
        if reply.update.HasField("turn") and reply.update.turn == 0:
            table.do()


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_a_hint_comes_from_the_level_asked_for(server, ruleset):
    game = LocalGame(ruleset, 2, seed=14)
    while (strong := game.suggest("strong")) == game.suggest():
        game.apply(strong)

    def text(level):
        request = pb.SuggestActionRequest(state={"open": game.to_state()}, level=level)
        return server.stub.SuggestAction(request).text

    assert [text(None), text(QUICK), text(STRONG)] == [game.suggest(), game.suggest(), strong]


def test_a_strong_hint_needs_a_known_level_and_the_turn(server):
    table = Table(server)
    assert refusal(server.stub.SuggestAction, hint(table, 9)) == "INVALID_ARGUMENT BAD_BOT"
    early = pb.SuggestActionRequest(state=table.state, token=table.waiter, level=STRONG)
    assert refusal(server.stub.SuggestAction, early) == "FAILED_PRECONDITION NOT_YOUR_TURN"


def test_each_bot_seat_plays_at_its_level_from_its_view_alone(server):
    """Each move is chosen again here, in a game that shares nothing but the seat's view."""
    levels, told_apart = {0: "strong", 1: "quick"}, set()
    bots = [*strong_seats(0), {"seat": 1}]
    table = Table(server, player_count=2, table_rules=ONE_HAND, bots=bots, labels={"seed": "4"})
    replies = table.watch(table.tokens.host, include={"seats": [0, 1]})
    for before, update in pairwise(reply.update for reply in replies):
        seat = update.acting_seat
        [game] = sample_games(before.seat_views[seat].view, 1)
        moves = {level: game.suggest(level) for level in levels.values()}
        game.apply(moves[levels[seat]])
        assert (update.sender, update.events[0]) == (SENDER_BOT, game.events[0])
        if moves["quick"] != moves["strong"]:
            told_apart.add(seat)
    assert told_apart == {0, 1}, "in this deal, the levels should differ at each seat"


@needs_proc
def test_only_a_search_waits_for_a_search(tmp_path):
    with Server(tmp_path) as server:
        stub, asking = server.stub, Table(server)
        while len(workers_of(server)) < 2:
            for call in [stub.SuggestAction.future(hint(asking, STRONG)) for _ in range(2)]:
                call.result()
        with frozen(*workers_of(server)):
            waiting = Table(server, bots=strong_seats(1, 2, 3), labels={"seed": "3"})
            assert waiting.update.turn != 0
            calls = [
                stub.SuggestAction.future(hint(asking, STRONG)) for _ in range(MAX_WAITING + 5)
            ]
            eventually(lambda: sum(call.done() for call in calls) == 5)

            jokers = table_with_jokers(server, 1)
            assert stub.SuggestAction(hint(jokers, QUICK)).text
            quick = Table(server, table_rules=ONE_HAND, bots=[{"seat": seat} for seat in (1, 2, 3)])
            play_as_seat_0(quick)
            assert quick.update.HasField("outcome")
            assert waiting.latest().position == 0
            assert Counter(call.code().name for call in calls if call.done()) == {
                "RESOURCE_EXHAUSTED": 5
            }
            for call in calls:
                call.cancel()
        eventually(lambda: waiting.latest().turn == 0)
    audit = run_command("audit", "--data", tmp_path)
    assert audit.returncode == 0, audit.stdout + audit.stderr
