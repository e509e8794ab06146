"""What only the Python client has, at tables where players sign. The scenarios cover the rest."""

import pickle
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablewright.v1.table_pb2 import HINTS_ANY, HINTS_NONE, HINTS_QUICK
from tablewright_client import (
    Client,
    DataLoss,
    Include,
    InvalidRequest,
    PermissionDenied,
    PlayerKey,
    Unavailable,
)
from tests.clients.proxy import Fault, Forgery

ANN, BO = PlayerKey.generate(), PlayerKey.generate()


def table_for_one(client):
    """The first sitting closes its roster, and its bot never moves."""
    return client.create_game("pepper", 2, bots=[1], players_sign=True, start_paused=True)


def sit(client, host, seat=0, key=ANN, **options):
    return client.sit(host.id, host.tokens.seats[seat], key, **options)


def test_a_key_shows_only_its_fingerprint(tmp_path):
    path = tmp_path / "key.json"
    path.write_text(
        '{"format": "tablewright-player-key", "version": 1, '
        '"public_key": "iojj3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1w=", '
        f'"private_key": "{b64encode(bytes([1]) * 32).decode()}"}}',
        encoding="utf-16",  # As PowerShell redirects it.
    )
    key = PlayerKey.load(path)
    assert f"{key}" == repr(key) == "<PlayerKey 34750f98bd59fcfc>"  # The id in docs/records.md.
    with pytest.raises(TypeError, match="does not pickle"):
        pickle.dumps(key)


def test_named_keys_come_as_a_list_or_by_seat(client):
    def named(players, keys):
        host = client.create_game("pepper", players, players_sign=True, player_keys=keys)
        return host.setup.player_keys

    assert named(3, [None, BO.public_key, b""]) == [b"", BO.public_key, b""]
    assert named(["Ann", "Bo"], {1: BO}) == [b"", BO.public_key]
    assert named(None, {0: ANN.public_key}) == [ANN.public_key, b"", b"", b""]
    with pytest.raises(InvalidRequest, match=r"BAD_PLAYER_KEY: .* 0 to 1"):
        named(2, {2: BO})
    with pytest.raises(InvalidRequest, match="UNKNOWN_RULESET"):
        client.create_game("whist", players_sign=True, player_keys={0: ANN})
    for wrong in (ANN, ANN.public_key, [b64encode(ANN.public_key).decode(), None]):
        with pytest.raises(TypeError, match="`player_keys`"):
            named(2, wrong)


def test_hints_are_a_word_or_a_value(client):
    def stored(hints):
        return client.create_game("pepper", players_sign=True, hints=hints).setup.hints

    assert [*map(stored, [None, "quick", HINTS_ANY])] == [HINTS_NONE, HINTS_QUICK, HINTS_ANY]
    for wrong in ("strong", False):
        with pytest.raises(InvalidRequest, match="Expected 'none' or 'quick' or 'any'"):
            stored(wrong)


def test_only_the_handle_that_sat_down_acts_for_its_seat(client):
    host = table_for_one(client)
    assert repr(host).endswith(f"Game pepper {host.id} at position 0>")
    with pytest.raises(TypeError, match="`key` is a PlayerKey, not bytes"):
        sit(client, host, key=ANN.public_key)
    game = sit(client, host)
    assert game.roster.dealt
    assert client.create_game("pepper").roster is None
    with pytest.raises(PermissionDenied, match="only an invitation"):
        host.relay(0, "resign")
    with pytest.raises(PermissionDenied, match="UNSIGNED_ACTION"):
        client.resume_game(game.state, game.token).leave()


def test_a_sitting_that_could_not_join_is_repeated_with_the_cut_that_it_promised(connect, proxy):
    client = connect(proxy.address, retry_for=0)
    host = table_for_one(client)
    proxy.faults["GetGame"] += [None, Fault("UNAVAILABLE")]
    with pytest.raises(Unavailable):
        sit(client, host)
    game = sit(client, host)
    assert (game.position, game.roster.dealt) == (2, True)


def test_a_mistake_in_what_to_include_does_not_cost_the_cut(client):
    host = table_for_one(client)
    with pytest.raises(PermissionDenied):
        sit(client, host, include=Include(seats=[1]))
    assert sit(client, host, include=Include(seats=[0])).update.seat_views[0].view.pepper.hand


def test_a_handle_that_has_stopped_signing_fails_only_its_own_move_in_a_batch(connect, proxy):
    client = connect(proxy.address)
    host = client.create_game("pepper", 2, players_sign=True)
    sit(client, host)
    other_hash = b64encode(bytes(32)).decode()
    proxy.forgeries["Apply"].append(Forgery(replies={"update.roster.places.0.cutHash": other_hash}))
    game = sit(client, host, 1, BO)

    refusal, update = client.apply_batch(
        [(game, "leave"), (sit(client, table_for_one(client)), "leave")]
    )
    assert isinstance(refusal, DataLoss)
    assert update.bot_seats == [0, 1]


def test_threads_that_share_a_handle_cut_once_and_sign_the_state_that_they_send(server):
    with Client(server.address) as client, ThreadPoolExecutor(4) as threads:
        # While it is paused, no bot moves for a seat that has left.
        host = client.create_game("pepper", 2, players_sign=True, start_paused=True)
        game = sit(client, host)
        sit(client, host, 1, BO)
        watched = threads.submit(lambda: [update.position for update in game.watch(0)])
        caught_up = [threads.submit(game.catch_up) for _ in range(3)]
        assert [each.result().position for each in caught_up] == [4, 4, 4]

        # The host's entries move the handle while it signs. Any refusal would be raised.
        hosting = threads.submit(lambda: [host.replace_token(None) for _ in range(40)])
        for _ in range(2):
            game.leave()
            game.come_back()
        hosting.result()
        game.apply("resign")
        assert watched.result() == list(range(4 + 40 + 4 + 2))


def test_a_named_key_whose_token_is_replaced_is_told_to_sit_again(client):
    host = client.create_game("pepper", 2, players_sign=True, player_keys=[ANN, None])
    ann, bo = sit(client, host), sit(client, host, 1, BO)
    ann.catch_up()
    for seat, game, advice in [(0, ann, "Sit down again"), (1, bo, "Ask the host")]:
        host.replace_token(seat)
        with pytest.raises(PermissionDenied, match=f"has been replaced. {advice}"):
            game.catch_up()
    assert client.sit(host.id, ann.token, ANN).view.pepper.hand
