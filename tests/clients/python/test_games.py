"""What Python's clients add to the conformance suite: builders, batches, paging and the handle."""

import inspect
import pickle

import pytest

from tablewright.games import cards
from tablewright.v1.game_pb2 import ENDING_ABORTED
from tablewright.v1.referee_pb2 import Include
from tablewright_client import (
    AsyncClient,
    AsyncGame,
    Client,
    Game,
    IllegalAction,
    InvalidRequest,
    LimitExceeded,
    NotFound,
    PermissionDenied,
    StaleState,
    abort,
    card_name,
    ginny_o,
    pepper,
    resign,
)
from tablewright_client.engine import LocalGame
from tablewright_client.ginny_o import joker, tile
from tests.clients.python.sheets import GINNY_O, PEPPER


def last_lines(game, count):
    return game.sheet().splitlines()[-count:]


def test_peppers_builders_say_what_the_notation_says(client):
    game = client.create_open_game(sheet=PEPPER)
    for action in [pepper.bid(4), pepper.pass_turn(), pepper.bid("small"), pepper.bid("big")]:
        game.apply(action)
    game.apply(pepper.trump("none"))
    game.apply(pepper.play("10♦"))
    game.apply(pepper.play(game.view_of(0).pepper.hand[1]))
    game.apply(resign(), seat=2)
    assert last_lines(game, 8) == [
        "North bid 4",
        "East pass",
        "South bid small",
        "West bid big",
        "West trump none",
        "West play TD",
        "North play JD",
        "South resign",
    ]
    assert list(game.outcome.winners) == [1]
    assert game.turn is None


def test_a_bid_of_eight_is_not_taken_for_the_eighth_bid(client):
    with pytest.raises(IllegalAction) as refused:
        client.create_open_game(sheet=PEPPER).apply(pepper.bid(8))
    assert refused.value.reason == "BID_OUT_OF_RANGE"


def test_ginny_os_builders_say_what_the_notation_says(client):
    game = client.create_open_game(sheet=GINNY_O, seed=1)
    [passing] = game.try_actions([ginny_o.pass_turn()])
    assert passing.reason == "CANNOT_PASS"
    game.apply(ginny_o.play(tile("8H", "h8"), tile("7H", "g8"), joker("9H", "i8")))
    game.apply(ginny_o.exchange("4S", "3C"))
    game.apply(abort())
    assert {"North play 7H@g8 8H@h8 JK=9H@i8", "South exchange 3C 4S"} < {*last_lines(game, 9)}
    assert game.outcome.ending == ENDING_ABORTED


def test_done_ends_a_turn_of_several_plays(client):
    game = client.create_open_game(sheet=GINNY_O.replace("first", "rule several_plays true\nfirst"))
    assert game.apply("play 7H@g8 8H@h8 9H@i8").turn == 0
    assert game.apply(ginny_o.done()).turn == 1
    assert "North done" in last_lines(game, 4)


def test_every_card_has_the_name_that_the_rules_give_it():
    for card in (*cards.DECK, cards.JOKER):
        assert card_name(card) == cards.card_name(card)
        assert tile(card_name(card), "h8").card == tile(card_name(card).lower(), "h8").card == card


def test_what_is_no_card_is_refused_before_any_call():
    with pytest.raises(InvalidRequest, match="'1X' is no card"):
        pepper.play("1X")
    with pytest.raises(ValueError, match="0 is no card"):
        card_name(0)


def test_legal_actions_are_the_same_whatever_the_page(client):
    game = client.create_open_game(sheet=GINNY_O)
    listed = game.legal_actions()
    assert len(listed) > 255  # Eight different tiles give that many exchanges.
    assert game.legal_actions(page_size=60) == listed
    assert game.legal_actions(limit=70, page_size=60) == listed[:70]
    assert game.legal_actions(limit=0) == game.legal_actions(seat=1) == []
    game.apply(listed[0])
    assert game.scores == [listed[0].points, 0]


def test_trying_actions_takes_none_of_them(client):
    game = client.create_open_game(sheet=PEPPER)
    bid, card = game.try_actions(["bid 3", "play JH"])
    assert (bid.position, bid.turn) == (1, 1)
    assert isinstance(card, IllegalAction)
    assert card.reason == "WRONG_PHASE"
    assert game.position == 0
    assert game.try_actions([]) == []
    with pytest.raises(LimitExceeded):
        game.try_actions(["pass"] * 1025)


@pytest.mark.parametrize("create", ["create_game", "create_open_game"])
def test_a_batch_moves_each_game_once_and_refuses_the_rest(client, create):
    one, other = getattr(client, create)("pepper"), getattr(client, create)("pepper")
    results = client.apply_batch([(one, "bid 1"), (other, "nonsense"), (one, "bid 2")])
    assert results[0] == one.update
    assert [type(result) for result in results[1:]] == [InvalidRequest, StaleState]
    assert (one.position, other.position) == (1, 0)


def test_a_seed_gives_the_same_game_on_a_server_and_in_this_process(client):
    settings = {"table_rules": {"hand_limit": 2, "stick_the_dealer": True}, "seed": 7}
    game = client.create_open_game("pepper", ["Ann", "Bo"], **settings)
    local = LocalGame("pepper", ["Ann", "Bo"], **settings)
    while local.turn is not None:
        assert game.suggest().text == local.suggest()
        game.apply(local.suggest())
        local.apply(local.suggest())
        assert list(game.events) == local.events
    assert game.state.open == local.to_state()
    assert game.sheet() == local.sheet()
    assert client.resume_game(local.to_state()).outcome == local.outcome


def test_the_host_sees_a_seats_cards_only_on_request(client):
    host = client.create_game("pepper", 2)
    assert host.seat is None
    assert not host.view.pepper.hand
    update = host.apply("pass", note="timed out", include=Include(seats=[1]))
    seat = client.join_game(host.id, host.tokens.seats[1])
    assert seat.seat == 1
    assert len(seat.view.pepper.hand) == 8
    assert update.seat_views[0].view == host.view_of(1) == seat.view
    assert seat.view_of(None) == host.view
    with pytest.raises(PermissionDenied):
        seat.view_of(0)


def test_what_a_kind_of_game_lacks_is_said_plainly(client, tmp_path):
    refereed, open_game = client.create_game("pepper"), client.create_open_game("pepper")
    for ask in [open_game.watch, open_game.catch_up, open_game.record]:
        with pytest.raises(ValueError, match="open game is in no log"):
            ask()
    with pytest.raises(ValueError, match="no receipt"):
        open_game.save_receipt(tmp_path / "receipt")
    with pytest.raises(ValueError, match="Only an open game"):
        refereed.save_sheet(tmp_path / "sheet")
    with pytest.raises(ValueError, match="Only an open game"):
        refereed.try_actions(["pass"])
    assert not list(tmp_path.iterdir())


def test_doubtful_arguments_never_start_a_game(client):
    with pytest.raises(TypeError, match="not one string"):
        client.create_game("pepper", "Ann")
    with pytest.raises(InvalidRequest, match="needs players"):
        client.create_game("pepper", 0)
    with pytest.raises(ValueError, match="not both"):
        client.create_open_game("pepper", seed=1, script=[])


def test_no_secret_shows_in_a_repr_or_an_error(connect, server):
    client = connect(server.address, api_key="hush-hush")
    game = client.create_game("pepper")
    with pytest.raises(NotFound) as swapped:
        client.join_game(game.token, game.id)
    with pytest.raises(ValueError, match="API key") as bad_key:
        connect(server.address, api_key="hush\nhush")
    shown = repr([client, game, game.tokens, swapped.value, bad_key.value])
    assert game.id in shown
    assert "hush" not in shown
    assert "tw1." not in shown


def test_a_refusal_survives_the_trip_from_a_worker_process(client):
    with pytest.raises(IllegalAction) as refused:
        client.create_open_game("pepper").apply("trump H")
    twin = pickle.loads(pickle.dumps(refused.value))
    assert (type(twin), twin.reason, twin.code) == (
        IllegalAction,
        "WRONG_PHASE",
        refused.value.code,
    )


@pytest.mark.parametrize(("blocking", "asyncio"), [(Client, AsyncClient), (Game, AsyncGame)])
def test_both_clients_take_the_same_arguments(blocking, asyncio):
    def methods(kind):
        return {
            name: [(p.name, p.kind, p.default) for p in inspect.signature(m).parameters.values()]
            for name, m in inspect.getmembers(kind, inspect.isfunction)
            if name == "__init__" or not name.startswith("_")
        }

    assert methods(blocking) == methods(asyncio)
