import json
from contextlib import ExitStack

from tablewright.v1.referee_pb2 import CreateGameRequest
from tests.clients.drivers import Driver, driver_command
from tests.servers import run_command

LANGUAGES = ["blocking", "go", "typescript", "java"]


def test_four_languages_play_at_one_table_and_their_files_audit(server, tmp_path):
    """Each is a process that knows only the game's id and its own token, and follows the watch."""
    commands = [driver_command(language) for language in LANGUAGES]
    table = server.stub.CreateGame(
        CreateGameRequest(ruleset="pepper", players=LANGUAGES, table_rules={"hand_limit": "4"})
    )
    with ExitStack() as stack:
        players = [stack.enter_context(Driver(command)) for command in commands]
        for player, token in zip(players, table.tokens.seats, strict=True):
            player.ask("connect", address=server.address)
            player.ask("join", game="table", gameId=table.game_id, token=token)
            player.send({"do": "play", "game": "table"})
        endings = [player.answer()["update"] for player in players]
        for seat, player in enumerate(players):
            player.ask("save", game="table", kind="record", path=f"{tmp_path}/{seat}.record.jsonl")
            player.ask("save", game="table", kind="receipt", path=f"{tmp_path}/{seat}.receipt.json")
        players[0].ask("save_public_keys", path=f"{tmp_path}/public-keys.json")

    assert [ending["view"]["seat"] for ending in endings] == [0, 1, 2, 3]
    assert len({path.read_bytes() for path in tmp_path.glob("*.record.jsonl")}) == 1
    receipts = [f"--receipt={seat}.receipt.json" for seat in range(4)]
    audit = run_command(
        "audit",
        "--json",
        "--public-key=public-keys.json",
        *receipts,
        "0.record.jsonl",
        cwd=tmp_path,
    )
    assert audit.returncode == 0, audit.stdout + audit.stderr
    [game] = json.loads(audit.stdout)["games"]
    assert game["finished"]
    for ending in endings:
        assert (ending["scores"], ending["outcome"]["winners"]) == (game["scores"], game["winners"])
