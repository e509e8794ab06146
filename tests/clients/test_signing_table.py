"""Four players in Python, Go, Java and a browser sit down with their own keys, and check the record."""

import json
from contextlib import ExitStack
from functools import partial
from urllib.parse import urlsplit

import pytest

from tablewright_client import Client, PlayerKey, Unauthenticated
from tests.clients.drivers import Driver, driver_command
from tests.clients.go.toolchain import verify
from tests.clients.typescript.chromium import SITE
from tests.clients.typescript.toolchain import chromium_driver_command
from tests.postgres import new_log
from tests.servers import Server, run_command

API_KEY = "the-key-that-only-the-host-has"
NAMES = ["Python", "Go", "Java", "Chromium"]


@pytest.fixture(params=["sqlite", "postgres"])
def guarded_server(request, tmp_path):
    folder = tmp_path / "server"
    folder.mkdir()
    log, keys = new_log(request.param, folder), folder / "keys.json"
    run_command("keys", "init", "--keys-file", keys, check=True)
    settings = ["--log", log, "--keys-file", keys, "--api-key", API_KEY, "--admit-tokens"]
    with Server(folder, *settings, "--http-port", 0, "--allow-origin", SITE) as running:
        yield running


def play(server, folder):
    """Each player is a process with only its key and its invitation. Returns their last updates."""
    commands = [*map(driver_command, ["blocking", "go", "java"]), chromium_driver_command()]
    addresses = [*[server.address] * 3, urlsplit(server.url).netloc]
    with ExitStack() as stack:
        players = {n: stack.enter_context(Driver(c)) for n, c in zip(NAMES, commands, strict=True)}
        for (name, player), address in zip(players.items(), addresses, strict=True):
            player.ask("connect", address=address)
            player.ask("new_key", key="own")
            player.ask("save_key", key="own", path=f"{folder}/{name}.key.json")

        host = stack.enter_context(Client(server.address, api_key=API_KEY)).create_game(
            "pepper",
            NAMES,
            table_rules={"hand_limit": 2},
            players_sign=True,
            player_keys={1: PlayerKey.load(folder / "Go.key.json").public_key},
            hints="quick",
        )
        for player, invitation in zip(players.values(), host.tokens.seats, strict=True):
            player.ask("sit", game="table", gameId=host.id, token=invitation, key="own")
            player.send({"do": "play", "game": "table"})

        endings = [player.answer()["update"] for player in players.values()]
        for name, player in players.items():
            player.ask("save", game="table", kind="record", path=f"{folder}/{name}.record.jsonl")
            player.ask("save", game="table", kind="receipt", path=f"{folder}/{name}.receipts.json")
            player.ask("save_public_keys", path=f"{folder}/{name}.public-keys.json")
    return endings


def test_four_players_sign_a_game_and_each_checks_its_record(guarded_server, tmp_path):
    with Client(guarded_server.address) as guest, pytest.raises(Unauthenticated):
        guest.create_game("pepper")
    endings = play(guarded_server, tmp_path)

    assert len({path.read_bytes() for path in tmp_path.glob("*.record.jsonl")}) == 1
    for seat, name in enumerate(NAMES):
        files = [
            f"{name}.record.jsonl",
            f"--public-key={name}.public-keys.json",
            f"--receipt={name}.receipts.json",
            f"--player-key={name}={name}.key.json",
        ]
        for check in (partial(run_command, "audit"), verify):
            result = check("--json", *files, cwd=tmp_path)
            assert result.returncode == 0, result.stdout + result.stderr
            [game] = json.loads(result.stdout)["games"]
            [own] = game["player_keys"]
            assert (game["finished"], game["scores"]) == (True, endings[seat]["scores"])
            assert (own["seat"], own["signed_every_move"], own["cut"]) == (seat, True, "in_deals")
            # One for the sitting, one for the cut, one for each move, and the last.
            assert game["receipts_checked"] == own["moves"] + 3
