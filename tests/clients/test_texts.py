"""What one client gives as text, every other gives alike and reads back."""

import itertools
import json
from contextlib import ExitStack

import pytest
from google.protobuf.json_format import Parse, ParseDict

from tablewright.v1.game_pb2 import State
from tablewright.v1.referee_pb2 import CreateGameRequest
from tests.clients.building import run
from tests.clients.drivers import DRIVERS, Driver, driver_command
from tests.plugins.installing import python_path
from tests.programs import require
from tests.servers import run_command

AWKWARD_NAMES = ["Zoë <&'=>", '北 "\\/ \N{LINE SEPARATOR}\x7f\N{PLAYING CARD ACE OF SPADES}']
NOT_STATES = [
    "",
    "game pepper",
    "null",
    "7",
    '"open"',
    "[]",
    "{}",
    '{"sealed": ""}',
    '{"sealed": "!!!!"}',
    '{"sealed": "AQID"',
    '{"sealed": "AQID"} {"sealed": "AQID"}',
    "{sealed: 'AQID'}",
    '{"sealed": "AQID", "open": {}}',
    '{"state": {"sealed": "AQID"}}',
    '{"open": 7}',
    '{"open": {"postion": 7}}',
    '{"open": {"position": "seven"}}',
    '{"open": {"outcome": {"ending": "ENDING_RAIN"}}}',
]


@pytest.fixture
def server(plugin_server):
    return plugin_server


@pytest.fixture
def clients(server):
    commands = {name: driver_command(name) for name in DRIVERS}
    with ExitStack() as stack:
        started = {name: stack.enter_context(Driver(each)) for name, each in commands.items()}
        for client in started.values():
            client.ask("connect", address=server.address)
        yield list(started.values())


def agreed_text(clients, kind):
    texts = [client.ask("text", game="table", kind=kind)["text"] for client in clients]
    for text in texts:
        assert text == texts[0]
    return text


def play_in_relay(clients, state, token=""):
    """Each move is another client's, from the last one's text. Returns the state at the end."""
    for mover in itertools.cycle(clients):
        for client in clients:
            update = client.ask("resume", game="table", text=state, token=token)["update"]
        assert agreed_text(clients, "state") == state
        if "outcome" in update:
            return state
        mover.ask("apply", game="table", action=mover.ask("suggest", game="table")["action"])
        state = mover.ask("text", game="table", kind="state")["text"]
    raise AssertionError("There are no clients.")


@pytest.mark.parametrize(
    ("ruleset", "table_rules"),
    [("pepper", {"hand_limit": "2"}), ("ginny-o", {}), ("brittle", {"top": "7"})],
)
def test_a_game_passes_from_client_to_client_as_text(
    clients, server, plugin_folders, tmp_path, ruleset, table_rules
):
    request = CreateGameRequest(ruleset=ruleset, players=AWKWARD_NAMES, table_rules=table_rules)
    table = server.stub.CreateGame(request)
    clients[0].ask("join", game="table", gameId=table.game_id, token=table.tokens.host)
    play_in_relay(clients, agreed_text(clients[:1], "state"), table.tokens.host)
    for kind in ("record", "receipt"):
        (tmp_path / kind).write_text(agreed_text(clients, kind))

    def replayed_state(*options):
        arguments = ["record", "--receipt=receipt", "--state=-", *options]
        env = {"PYTHONPATH": python_path(plugin_folders)}
        replay = run_command("replay", *arguments, cwd=tmp_path, env=env)
        assert replay.returncode == 0, replay.stderr
        return replay.stdout

    # The bots choose alike, so the open game from the record's seed ends as the sealed one did.
    ending = play_in_relay(clients, replayed_state("--move=0"))
    assert ending == replayed_state()
    assert json.loads(ending)["open"]["players"] == AWKWARD_NAMES


@pytest.mark.parametrize("kind", [{"open": {}}, {}], ids=["open", "sealed"])
def test_a_state_that_grpcurl_prints_is_read(clients, server, kind):
    request = json.dumps({"ruleset": "ginny-o", "players": AWKWARD_NAMES, **kind})
    method = "tablewright.v1.RefereeService/CreateGame"
    reply = json.loads(run(require("grpcurl"), "-plaintext", "-d", request, server.address, method))
    state, token = reply["update"]["state"], reply.get("tokens", {}).get("host", "")
    for client in clients:
        client.ask("resume", game="table", text=json.dumps(state), token=token)
    # Some releases of grpcurl spell the names as the proto files do.
    assert Parse(agreed_text(clients, "state"), State()) == ParseDict(state, State())


@pytest.mark.parametrize("name", DRIVERS)
def test_text_that_is_no_state_is_refused_before_any_call(name, server):
    with Driver(driver_command(name)) as client:
        client.ask("connect", address=server.address)
        for text in NOT_STATES:
            client.send({"do": "resume", "game": "table", "text": text})
            assert "text is not a state: " in client.answer()["error"]["message"], text
