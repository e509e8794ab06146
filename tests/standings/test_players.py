"""Whose row a seat goes into."""

import pytest

from tablewright.v1.log_pb2 import SENDER_HOST
from tablewright.v1.table_pb2 import Clock
from tests.replay.command_line import run, run_json
from tests.replay.signed_games import Signed
from tests.replay.signing_games import ANN, BO, CY, EVE, Signing, fingerprint
from tests.standings.duplicate import records, rows_of


@pytest.fixture
def standings(tmp_path):
    return lambda *games: run_json("standings", *records(tmp_path, *games))[1]


def won_by(name, key, seed):
    return Signing(players=[name, "Bo"], seed=seed).deal(key, BO).act("resign", 1)


def test_without_keys_a_name_is_one_player_however_it_is_typed(standings):
    games = [Signed("pepper", [name, "Bo"]).act("resign", 1) for name in ["O’NEIL", "O'Neil"]]
    assert rows_of(standings(*games), "player", "wins") == [("O'Neil", 2), ("Bo", 0)]


def test_namesakes_with_other_keys_or_none_are_other_players(standings, tmp_path):
    keyless = Signed("pepper", ["Ann", "Cy"]).act("resign", 1)
    games = keyless, won_by("Ann", ANN, 1), won_by("Ann", ANN, 2), won_by("ann", EVE, 3)
    document = standings(*games)
    ann, eve = fingerprint(ANN), fingerprint(EVE)
    assert set(rows_of(document, "fingerprint", "wins")[:3]) == {(ann, 2), (eve, 1), (None, 1)}
    assert document["remarks"] == [
        f"The name ann has played with no key and key {ann} and key {eve}."
    ]
    text = run("standings", *records(tmp_path, *games)).stdout
    assert all(label in text for label in (f"Ann (key {ann})", "Ann (no key)"))


def test_one_key_under_two_names_is_one_player(standings):
    document = standings(won_by("Ann", ANN, 1), won_by("Annie", ANN, 2))
    assert rows_of(document, "player", "wins") == [("Annie", 2), ("Bo", 0)]
    assert document["remarks"] == [f"The key {fingerprint(ANN)} has played as Ann and as Annie."]


@pytest.mark.parametrize(("own_moves", "wins"), [(2, 1), (1, 0)])
def test_a_seat_earns_nothing_if_another_key_made_most_of_its_moves(standings, own_moves, wins):
    game = Signing().deal(ANN, BO)
    for moves in (own_moves, 4):
        while len(game.moves_of(0)) < moves:
            game.play(1)
        if moves == own_moves:
            game.take_over(0, EVE)
    document = standings(game.act("resign", 1))
    ann, bo = rows_of(document, "fingerprint", "wins", "own_moves", "moves")
    assert (ann, bo[1]) == ((fingerprint(ANN), wins, own_moves, 4), 0)
    assert len(document["absences"]) == 1 - wins
    assert fingerprint(EVE) in document["remarks"][0]


def test_a_no_show_goes_into_their_keys_row_and_wins_nothing(standings):
    missed = Signing(players=["Cy", "Ann"], seed=2).sit(0, CY).act("leave", 1, SENDER_HOST)
    document = standings(won_by("Ann", ANN, 1), missed.cut(0).act("resign", 0))
    assert rows_of(document, "fingerprint", "games", "wins")[0] == (fingerprint(ANN), 2, 1)
    assert (len(document["standings"]), document["remarks"]) == (3, [])


def test_moves_on_a_time_out_are_the_bots_and_a_forfeit_is_not(standings):
    slow = Signed("pepper", ["A", "B"], clock=Clock(move_ms=1000))
    sleeper = slow.game.turn()
    slow.time_out().act("resign", 1 - sleeper)
    strict = Signed(
        "pepper", ["C", "D"], clock=Clock(move_ms=1000, on_timeout="ON_TIMEOUT_FORFEIT")
    )
    document = standings(slow, strict.time_out())
    assert [(each["game_id"], each["seat"]) for each in document["absences"]] == [
        (slow.id, sleeper)
    ]
    assert sum(row["wins"] for row in document["standings"]) == 1


def test_a_site_that_sends_its_players_moves_as_host_does_not_make_them_absent(standings):
    game = Signed("pepper", ["Ann", "Bo"], hand_limit="1")
    document = standings(game.act("pass", sender=SENDER_HOST).act("pass", sender=SENDER_HOST))
    assert (rows_of(document, "wins", "own_share"), document["absences"]) == ([(1, 0)] * 2, [])
