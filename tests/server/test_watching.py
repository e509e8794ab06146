from itertools import islice

import grpc
import pytest

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import Entry
from tests.server.calls import SHORT_RULES, Table, eventually, log_lines, query, refusal
from tests.servers import Server, free_ports, metrics

LAST_OF_TWO = "game_id = ? AND position = 1"


def cards_shown(update):
    """By seat, the hidden cards that an update's view and events show."""
    view = update.view
    shown = {view.seat: {*view.pepper.hand, *view.ginny_o.rack}}
    for event in update.events:
        for seat, hand in enumerate(event.pepper.dealt.hands):
            shown.setdefault(seat, set()).update(hand.cards)
        for tiles in (event.ginny_o.rack_drawn, event.ginny_o.drew, event.ginny_o.exchanged):
            shown.setdefault(tiles.seat, set()).update(tiles.tiles)
    assert not view.pepper.revealed_hands
    assert not view.ginny_o.revealed_racks
    return {seat: cards for seat, cards in shown.items() if cards}


@pytest.mark.parametrize("ruleset", SHORT_RULES)
def test_a_watch_from_position_0_shows_no_hidden_card(server, ruleset):
    table = Table(server, ruleset, player_count=3, table_rules=SHORT_RULES[ruleset])
    end = table.finish().position
    for token, seats in [(table.tokens.spectator, set()), (table.tokens.host, set())] + [
        (token, {seat}) for seat, token in enumerate(table.tokens.seats)
    ]:
        updates = [reply.update for reply in table.watch(token)]
        assert [update.position for update in updates] == list(range(end + 1))
        assert {seat for update in updates[:-1] for seat in cards_shown(update)} == seats


def test_a_watcher_gets_what_the_player_got_as_it_happens_on_any_replica(server):
    table = Table(server, table_rules=SHORT_RULES["pepper"])
    with Server(server.data) as replica:
        watches = [
            table.watch(table.tokens.host, each.stub, from_position=1) for each in (server, replica)
        ]
        for _ in range(4):
            update = table.do(token=table.tokens.host)
            assert [next(watch).update for watch in watches] == [update, update]
        end = table.finish().position
        assert [len(list(watch)) for watch in watches] == [end - 4, end - 4]


def test_a_watch_that_is_never_read_delays_nobody_and_misses_nothing(server):
    table = Table(server, "ginny-o", player_count=4)
    options = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    with grpc.insecure_channel(server.address, options) as channel:
        stub = type(server.stub)(channel)
        stalled = table.watch(table.tokens.host, stub, include=pb.Include(seats=range(4)))
        stalled.initial_metadata()
        end = table.finish().position
        assert [reply.update.position for reply in stalled] == list(range(end + 1))


def test_a_watch_must_start_within_the_log(server):
    table = Table(server)
    table.do("resign")
    assert list(table.watch(from_position=2)) == []
    assert refusal(table.watch, from_position=3) == "DATA_LOSS LOG_LOST_ENTRIES"
    assert refusal(table.watch, from_position=-1) == "INVALID_ARGUMENT MALFORMED_REQUEST"
    assert refusal(table.watch, "forged") == "PERMISSION_DENIED BAD_TOKEN"


def test_a_watch_past_the_end_raises_no_alarm(tmp_path):
    [port] = free_ports(1)
    with Server(tmp_path, "--metrics-port", port) as server:
        assert refusal(Table(server).watch, from_position=2) == "DATA_LOSS LOG_LOST_ENTRIES"
        [line] = eventually(
            lambda: [each for each in log_lines(server) if each.get("method") == "WatchGame"]
        )
        assert (line["reason"], line["level"]) == ("WATCH_PAST_END", "info")
        counts = {name: value for name, value in metrics(port).items() if "_count{" in name}
        assert not any(value for name, value in counts.items() if "LOG_LOST_ENTRIES" in name)


def test_once_a_game_is_over_any_token_may_watch_every_seat(server):
    table, seats = Table(server), pb.Include(seats=range(4))
    table.do("resign")
    hosts = [reply.update.seat_views for reply in table.watch(table.tokens.host, include=seats)]
    for token in (table.tokens.spectator, table.tokens.seats[0]):
        assert [reply.update.seat_views for reply in table.watch(token, include=seats)] == hosts
        assert table.latest(token, include=seats).seat_views == hosts[-1]


def test_a_running_game_that_the_database_calls_finished_shows_no_seat(server):
    table = Table(server)
    table.do("pass")
    [(seed,)] = query(server, "SELECT seed FROM games WHERE game_id = ?", table.id)
    [(entry,)] = query(server, f"SELECT entry FROM entries WHERE {LAST_OF_TWO}", table.id)
    query(server, "UPDATE games SET seed = NULL WHERE game_id = ?", table.id)
    revealing = entry + Entry(seed=seed).SerializeToString()
    query(server, f"UPDATE entries SET entry = ? WHERE {LAST_OF_TWO}", revealing, table.id)
    watch = table.watch(include=pb.Include(seats=[0]))
    assert refusal(next, watch) == "DATA_LOSS LOG_LOST_ENTRIES"


def test_a_watch_cannot_name_another_seat(server):
    table = Table(server)
    named = refusal(table.watch, table.tokens.seats[0], include=pb.Include(seats=[1]))
    assert named == "PERMISSION_DENIED NOT_PERMITTED"


def test_watchers_are_limited_and_one_that_leaves_frees_its_place(tmp_path):
    with Server(tmp_path, "--max-streams", 2) as server:
        table = Table(server)
        watches = [table.watch(), table.watch()]
        assert [next(watch).update.position for watch in watches] == [0, 0]
        assert refusal(table.watch) == "RESOURCE_EXHAUSTED OVERLOADED"
        watches[0].cancel()
        eventually(lambda: any(line.get("reason") == "CANCELLED" for line in log_lines(server)))
        assert len(list(islice(table.watch(), 1))) == 1
