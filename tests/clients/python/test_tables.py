"""What is this client's own at a table. The conformance suite checks what it shares with the others."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tablewright.v1.game_pb2 import Action
from tablewright.v1.table_pb2 import TableAction
from tablewright_client import Client, Clock, InvalidRequest
from tablewright_client.engine import LocalGame
from tests.clients.proxy import Fault


def test_a_handle_tells_the_clocks_the_deadline_the_bots_and_a_pause(client):
    host = client.create_game("pepper", clock=Clock(move_ms=600_000, bank_ms=5000))
    assert host.deadline_ms == host.update.time_ms + 605_000
    assert [clock.bank_ms for clock in host.clocks] == [5000] * 4
    assert (host.paused, host.bot_seats) == (False, [])
    host.pause()
    host.leave(2)
    assert (host.paused, host.deadline_ms, host.bot_seats) == (True, None, [2])


def test_a_repeated_table_action_gives_its_own_position_and_the_handle_stays_ahead(proxy, server):
    with (
        Client(proxy.address) as client,
        Client(server.address) as other,
        ThreadPoolExecutor(1) as pool,
    ):
        host = client.create_game("pepper")
        second_host = other.join_game(host.id, host.token)
        proxy.faults["Apply"].append(Fault("hang", after="forwarding"))
        pausing = pool.submit(host.pause)
        assert next(second_host.watch(1)).paused
        second_host.resume()
        host.catch_up()
        proxy.relay.cut()
        assert (pausing.result().position, pausing.result().paused) == (1, True)
    assert (host.position, host.paused, host.receipt.position) == (2, False, 2)


@pytest.mark.parametrize(
    ("options", "reason", "expected"),
    [
        (
            {"clock": Clock(move_ms=1000, on_timeout="lose")},
            "BAD_CLOCK",
            "'bot_moves' or 'forfeit'",
        ),
        ({"bots": {1: "fast"}}, "BAD_BOT", "no level 'fast'. Expected 'quick'"),
    ],
)
def test_a_mistyped_word_is_named(client, options, reason, expected):
    with pytest.raises(InvalidRequest, match=expected) as refusal:
        client.create_game("pepper", **options)
    assert refusal.value.reason == reason


def test_the_only_token_with_a_name_is_the_hosts(client):
    with pytest.raises(ValueError, match="a seat's number, 'host', or None"):
        client.create_game("pepper").replace_token("spectator")


def test_a_slow_reply_does_not_give_the_host_a_void_token(proxy):
    with Client(proxy.address) as client, ThreadPoolExecutor(1) as pool:
        host = client.create_game("pepper")
        proxy.faults["ReplaceToken"].append(Fault("hang", after="forwarding"))
        slow = pool.submit(host.replace_token, "host")
        assert next(host.watch(1)).table_action.token_replaced.host
        second, third = host.token, host.replace_token("host")
        proxy.relay.cut()
        assert slow.result() == second
    assert host.token == host.tokens.host == third != second


def test_bots_are_seats_and_not_a_count(client):
    with pytest.raises(TypeError, match="lists the seats"):
        client.create_game("pepper", bots=3)


def test_a_list_fetches_a_page_only_when_it_is_needed(connect, proxy):
    client = connect(proxy.address)
    client.create_game("pepper"), client.create_game("pepper")
    next(client.list_games(page_size=1))
    assert len(proxy.requests["ListGames"]) == 1
    with pytest.raises(InvalidRequest, match="'running' or 'finished'"):
        next(client.list_games(status="over"))


def test_a_local_game_takes_no_table_action():
    with pytest.raises(InvalidRequest) as refusal:
        LocalGame("pepper").apply(Action(table=TableAction(pause=TableAction.Pause())))
    assert refusal.value.reason == "REFEREED_GAMES_ONLY"
