import copy
import pickle
import random

import pytest

from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.pepper.reasons import PepperReason
from tablewright.games.refusal import Reason, Refusal
from tablewright.server.calls.statuses import status_of
from tablewright_client import Client, IllegalAction, InvalidRequest, card_name, pepper, resign
from tablewright_client._errors import from_rules
from tablewright_client.engine import LocalGame, step
from tests.clients.python.sheets import GINNY_O, PEPPER


def played(game, *actions):
    for action in actions:
        game.apply(action)
    return game


def test_legal_actions_are_their_notation():
    game = played(LocalGame.from_sheet(PEPPER), "bid 4")
    assert game.legal_actions() == ["pass", "bid 5", "bid small", "bid big"]
    assert game.legal_actions(limit=2) == ["pass", "bid 5"]
    played(game, "pass", "PASS", pepper.pass_turn(), "trump hearts", pepper.play("JD"))
    assert game.legal_actions() == ["play 9H", "play QH"]  # The left bower leads trumps.
    assert (game.turn, game.position, game.outcome) == (1, 6, None)
    assert [card_name(card) for card in game.view_of(0).pepper.hand] == [
        "9C",
        "JH",
        "KH",
        "AH",
        "AS",
    ]
    assert not game.view_of(None).pepper.hand


def test_a_ginny_o_play_scores_and_tells_why():
    game = played(LocalGame.from_sheet(GINNY_O), "play 7H@g8 8H@h8 9H@i8")
    assert game.scores == [24, 0]
    assert game.events[0].ginny_o.played.points == 24


def test_a_pass_in_ginny_o_is_not_peppers():
    with pytest.raises(IllegalAction) as refused:
        LocalGame.from_sheet(GINNY_O).apply("pass")
    assert refused.value.reason == "CANNOT_PASS"


@pytest.mark.parametrize(
    ("action", "seat", "error", "reason"),
    [
        ("bid 3", 2, IllegalAction, "NOT_YOUR_TURN"),
        ("bid 9", None, IllegalAction, "BID_OUT_OF_RANGE"),
        (pepper.bid(9), None, IllegalAction, "BID_OUT_OF_RANGE"),
        ("knock", None, InvalidRequest, "MALFORMED_ACTION"),
        ("resign", 4, InvalidRequest, "NO_SUCH_SEAT"),
    ],
)
def test_a_refused_action_changes_nothing(action, seat, error, reason):
    game = LocalGame.from_sheet(PEPPER)
    before = game.to_bytes(), game.sheet(), game.events
    with pytest.raises(error) as refused:
        game.apply(action, seat=seat)
    assert refused.value.reason == reason
    assert (game.to_bytes(), game.sheet(), game.events) == before


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: LocalGame("bridge"), "UNKNOWN_RULESET"),
        (lambda: LocalGame("pepper", 5), "BAD_PLAYERS"),
        (lambda: LocalGame("pepper", table_rules={"min_bid": 0}), "BAD_TABLE_RULE"),
        (lambda: LocalGame("pepper", script=[]), "SCRIPT_EXHAUSTED"),
        (lambda: LocalGame("pepper").view_of(-1), "NO_SUCH_SEAT"),
        (lambda: LocalGame.from_sheet(PEPPER + "North sings"), "UNREADABLE_LINE"),
        (lambda: LocalGame.from_state(b""), "IMPOSSIBLE_STATE"),
        (lambda: step(LocalGame("pepper").to_bytes()[:-3], "pass"), "MALFORMED_REQUEST"),
    ],
)
def test_bad_input_gets_the_servers_reason(attempt, reason):
    with pytest.raises(InvalidRequest) as refused:
        attempt()
    assert refused.value.reason == reason


def test_every_refusal_of_the_rules_has_the_status_that_a_server_gives_it():
    for reason in [*Reason, *PepperReason, *GinnyOReason]:
        assert from_rules(Refusal(reason, "No.")).code == status_of(reason)


@pytest.mark.parametrize(
    "branch", [LocalGame.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_goes_its_own_way(branch):
    game = played(LocalGame("pepper", seed=3), "bid 1")
    before = game.to_bytes(), game.sheet()
    twin = played(branch(game), "bid big")
    twin.scores.append(99)
    assert (game.to_bytes(), game.sheet()) == before
    game.apply("bid big")
    assert (twin.to_bytes(), twin.sheet()) == (game.to_bytes(), game.sheet())


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("ruleset", "rules"), [("pepper", {"hand_limit": 3}), ("ginny-o", {"idle_round_limit": 2})]
)
def test_a_game_is_the_same_in_place_by_bytes_and_from_its_sheet(ruleset, rules, players):
    game, chooser = LocalGame(ruleset, players, table_rules=rules, seed=5), random.Random(5)
    state = game.to_bytes()
    while game.turn is not None:
        action = chooser.choice(game.legal_actions(limit=30))
        game.apply(action)
        state = step(state, action)
        assert state == game.to_bytes()
    read_back = LocalGame.from_sheet(game.sheet())
    assert (read_back.scores, read_back.outcome) == (game.scores, game.outcome)
    assert game.legal_actions() == []
    with pytest.raises(IllegalAction, match="GAME_OVER"):
        game.suggest()


def test_a_check_gives_the_points_or_the_refusal_and_makes_no_move():
    game = LocalGame.from_sheet(GINNY_O)
    before = game.to_bytes()
    run = game.check("play 7h@g8 8h@h8 9h@i8")
    assert (run.text, run.points) == ("play 7H@g8 8H@h8 9H@i8", 7 + 8 + 9)
    with pytest.raises(IllegalAction, match="NOT_A_MELD"):
        game.check("play 7H@g8 8H@h8 2C@i8")
    assert game.to_bytes() == before
    assert played(game, run).scores == [24, 0]


def test_a_resignation_out_of_turn_is_on_the_sheet():
    game = played(LocalGame.from_sheet(PEPPER), "pass")
    game.apply(resign(), seat=2)
    assert game.sheet().splitlines()[-2:] == ["North pass", "South resign"]
    assert list(game.outcome.winners) == [1]


def test_the_first_events_of_a_game_are_a_script_that_deals_it_again():
    game = LocalGame("ginny-o", 3, seed=b"any")
    assert LocalGame("ginny-o", 3, script=game.events).sheet() == game.sheet()


def test_a_game_from_a_state_has_no_past_to_write():
    with pytest.raises(ValueError, match="score sheet"):
        LocalGame.from_state(LocalGame("pepper").to_state()).sheet()


def test_a_local_game_goes_on_from_the_state_of_an_open_game_on_a_server(server):
    with Client(server.address) as client:
        game = client.create_open_game("pepper", seed=b"seed")
        game.apply("bid 2")
        assert LocalGame.from_state(game.state).to_state() == game.state.open
        with pytest.raises(InvalidRequest, match="Only a server can read a refereed game"):
            LocalGame.from_state(client.create_game("pepper").state)
