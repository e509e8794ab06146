import secrets

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.plugins.installing import install, install_hearts, python_path
from tests.server.calls import Table, log_lines
from tests.servers import Server
from tests.signing.players import Player, create

EVERYTHING = pb.Include(seats=[0, 1], legal_actions=True)
NOWHERE = f"tablewright/ledger/{0:032}:0:{0:016}"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """No API key, one listed origin, Hearts, and a plug-in that fails on request."""
    games = tmp_path_factory.mktemp("games")
    folders = install_hearts(games) + install(games, {"pebbles": "tests.server.brittle:Brittle"})
    arguments = ["--http-port", 0, "--allow-origin", "https://club.example"]
    with Server(
        tmp_path_factory.mktemp("http"), *arguments, env={"PYTHONPATH": python_path(folders)}
    ) as running:
        yield running
    assert [line for line in running.stderr().splitlines() if not line.startswith("{")] == []
    assert [line for line in log_lines(running) if line.get("reason") == "INTERNAL_ERROR"] == []


@pytest.fixture(scope="module")
def requests(server):
    """One for each call. Each is safe to repeat, and so has only one right reply."""
    label = {"room": secrets.token_hex(8)}
    creation = {"players": ["Žofie", 'Bo "B" \\ 🂡'], "request_id": secrets.token_hex(16)}
    table, ended = Table(server, **creation), Table(server, "ginny-o", labels=label)
    ended.do()
    ended.do("resign")
    hearts = Table(server, "hearts", open={})
    seated, move = {"state": table.state, "token": table.mover}, table.request(include=EVERYTHING)
    move.token = table.tokens.host
    finished = {"game_id": ended.id, "token": ended.tokens.spectator}
    each = [
        pb.ListRulesetsRequest(),
        pb.CreateGameRequest(ruleset="pepper", **creation),
        pb.CreateGamesRequest(
            requests=[{"ruleset": "pepper"}] * 2, request_id=secrets.token_hex(16), same_deals=True
        ),
        Player(server.stub, create(server.stub), 0).sitting(),
        move,
        pb.ApplyBatchRequest(requests=[hearts.request(), hearts.request("play QS"), {}]),
        pb.GetViewRequest(**seated),
        pb.ListLegalActionsRequest(page_size=2, **seated),
        pb.CheckActionRequest(action=move.action, **seated),
        pb.SuggestActionRequest(**seated),
        pb.GetGameRequest(include=EVERYTHING, **finished),
        pb.WatchGameRequest(**finished),
        pb.GetRecordRequest(**finished),
        pb.GetPublicKeysRequest(),
        pb.ReplaceTokenRequest(game_id=table.id, token=table.tokens.host, request_id="again"),
        pb.ListGamesRequest(labels=label, created_from_ms=2**40),
        # No such place, so that it ends.
        pb.WatchGamesRequest(after=NOWHERE, event="spring", ruleset="pepper", labels=label),
    ]
    return {request.DESCRIPTOR.name.removesuffix("Request"): request for request in each}
