"""A plug-in's game from Python: on a server, in this process, and alike in both."""

import copy
import json
import pickle

import pytest

from tablewright.v1.game_pb2 import Action
from tablewright.v1.plugin_pb2 import PluginAction
from tablewright_client import (
    Client,
    IllegalAction,
    InvalidRequest,
    ServerFault,
    TablewrightError,
    plugin_data,
    resign,
)
from tablewright_client.engine import LocalGame, sample, sample_games, step
from tests.clients.plugins import AWKWARD_DATA
from tests.clients.python.sheets import HEARTS
from tests.plugins.installing import in_this_process


@pytest.fixture(scope="module")
def client(plugin_server):
    with Client(plugin_server.address) as connected:
        yield connected


def raised_by(call, *arguments):
    with pytest.raises(TablewrightError) as raised:
        call(*arguments)
    return raised.value


def told(error):
    return type(error), error.code, error.reason, error.message


def test_data_comes_back_as_the_plugin_wrote_it(client):
    game = client.create_open_game("brittle")
    # As text, since 1.0 == 1 == True.
    assert json.dumps(plugin_data(game.view.plugin.data)["notes"]) == json.dumps(
        AWKWARD_DATA, sort_keys=True
    )
    assert repr(game) == "<Game brittle open at position 0>"


@pytest.mark.usefixtures("installed")
def test_hearts_is_the_same_in_place_by_bytes_and_on_a_server(client):
    local, remote = (
        LocalGame.from_sheet(HEARTS, seed=1),
        client.create_open_game(sheet=HEARTS, seed=1),
    )
    state = local.to_bytes()
    while local.turn is not None:
        action = local.suggest()
        assert action == remote.suggest().text
        assert action in local.legal_actions()
        local.apply(action)
        remote.apply(action)
        state = step(state, action)
        assert (state, local.to_state()) == (local.to_bytes(), remote.state.open)
    assert (local.scores, list(local.outcome.winners)) == ([0, 26, 26, 26], [0])
    assert local.outcome.plugin_ending == "TARGET_REACHED"
    assert local.sheet() == remote.sheet()
    assert LocalGame.from_sheet(local.sheet()).outcome == local.outcome


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    "branch", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_of_hearts_goes_its_own_way(branch):
    game = LocalGame("hearts", seed=3)
    game.apply(game.suggest())
    before, action = (game.to_bytes(), game.sheet()), game.legal_actions()[0]
    twin = branch(game)
    twin.apply(Action(plugin=PluginAction(verb="pass", words=action.split()[1:])))
    assert (game.to_bytes(), game.sheet()) == before
    game.apply(action)
    assert (twin.to_bytes(), twin.sheet()) == (game.to_bytes(), game.sheet())
    twin.apply(resign(), seat=0)
    assert twin.sheet().splitlines()[-1] == "North resign"


def test_a_pickled_game_names_the_plugin_that_it_lacks(plugin_folders):
    with in_this_process(plugin_folders):
        pickled = pickle.dumps(LocalGame("hearts"))
    with pytest.raises(InvalidRequest, match=r"UNKNOWN_RULESET.*'hearts'"):
        pickle.loads(pickled)


@pytest.mark.usefixtures("installed")
def test_a_sample_of_hearts_keeps_what_the_seat_knows_and_varies_the_rest(client):
    view = client.create_open_game(sheet=HEARTS + "East play 2C\nSouth play AD\n").view_of(0)
    guesses = [LocalGame.from_state(sample(view, seed)) for seed in range(5)]
    assert all(guess.view_of(0) == view for guess in guesses)
    hands = [plugin_data(guess.to_state().plugin.data)["hands"] for guess in guesses]
    assert all({"2D", "3D", "4D"} <= set(east) for _, east, _, _ in hands)  # North passed them.
    assert not any(
        "3C" in south for _, _, south, _ in hands
    )  # South has shown that it has no club.
    assert len({json.dumps(each) for each in hands}) > 1


@pytest.mark.usefixtures("installed")
def test_a_sample_of_hearts_is_played_to_the_end_of_its_hand():
    [game] = sample_games(LocalGame("hearts", seed=1).view_of(0), 1, seed=1)
    game.play_out("random", seed=1)
    assert (game.position, game.outcome) == (4 + 52, None)  # The passes, and the cards.


@pytest.mark.usefixtures("installed")
def test_a_plugin_need_not_sample():
    with pytest.raises(InvalidRequest, match="Brittle cannot sample"):
        sample(LocalGame("brittle").view_of(0))


def brittle(breaks):
    return f"game brittle\nplayers A B\nrule breaks {breaks}\ndeal A 1\ndeal B 2\n"


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("sheet", "action", "kind", "reason"),
    [
        (HEARTS, "play 3C", IllegalAction, "MUST_LEAD_TWO_OF_CLUBS"),
        (HEARTS, "play AS", IllegalAction, "CARD_NOT_HELD"),
        (HEARTS, "play 1C", InvalidRequest, "MALFORMED_ACTION"),
        (brittle("never"), "swap 7", IllegalAction, "ILLEGAL_ACTION"),
        (brittle("move"), "roll", ServerFault, "PLUGIN_FAULT"),
        (brittle("deal"), "roll", ServerFault, "PLUGIN_FAULT"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_an_action_fails_alike_alone_in_a_batch_and_locally(client, sheet, action, kind, reason):
    local, remote = LocalGame.from_sheet(sheet), client.create_open_game(sheet=sheet)
    before = local.to_bytes(), local.sheet(), local.turn
    error = raised_by(remote.apply, action)
    assert (type(error), error.reason) == (kind, reason)
    for other in [
        *remote.try_actions([action]),
        *client.apply_batch([(remote, action)]),
        raised_by(local.apply, action),
        raised_by(step, local.to_bytes(), action),
    ]:
        assert told(other) == told(error)
    assert (local.to_bytes(), local.sheet(), local.turn) == before


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("breaks", "ask"),
    [
        ("list", lambda game: game.legal_actions()),
        ("bot", lambda game: game.suggest()),
        ("view", lambda game: [game.apply("roll"), game.view_of(1)]),
    ],
)
def test_a_question_fails_alike_and_locally_shows_the_plugins_exception(client, breaks, ask):
    local = raised_by(ask, LocalGame.from_sheet(brittle(breaks)))
    assert (type(local), local.reason) == (ServerFault, "PLUGIN_FAULT")
    assert told(raised_by(ask, client.create_open_game(sheet=brittle(breaks)))) == told(local)
    assert isinstance(local.__cause__, KeyError)
