"""A set's three games in which players sign: one over, one running, and one that waits for a cut."""

import json
from base64 import b64encode

from tablewright.record.snapshots import INTERVAL
from tablewright_client import Client, PlayerKey
from tests.servers import Server
from tests.signing import players

RULES = {"hand_limit": "3", "target_score": "100"}


def ids_in(files):
    """The first four sets have no such games."""
    path = files / "signing.json"
    games = json.loads(path.read_text()) if path.exists() else {}
    return {game["game_id"] for game in games.values()}


def play(folder, data):
    keys = [PlayerKey.generate() for _ in range(2)]
    for seat, key in enumerate(keys):
        key.save(folder / f"player{seat}.key.json")
    with Server(data) as server, Client(server.address) as client:
        _, finished = _begin(client, keys)
        while play_one(finished):
            pass
        finished[0].save_record(folder / "signing.record.jsonl")
        finished[0].save_receipt(folder / "signing.receipts.json")
        host, running = _begin(client, keys)
        while running[0].position <= INTERVAL:
            play_one(running)
        running[0].catch_up()
        games = {
            "finished": {"game_id": finished[0].id, "scores": finished[0].scores},
            "running": {
                "game_id": host.id,
                "invitations": host.tokens.seats,
                "token": running[0].token,
                "sealed": b64encode(running[0].state.sealed).decode(),
            },
            "undealt": _wait_for_a_cut(server.stub),
        }
    (folder / "signing.json").write_text(json.dumps(games, indent=2) + "\n")


def play_one(seats):
    """False once the game is over."""
    for seat in seats:
        seat.catch_up()
    if seats[0].turn is None:
        return False
    mover = seats[seats[0].turn]
    mover.apply(mover.suggest().text if mover.position % 2 else mover.suggest())
    return True


def _begin(client, keys):
    host = client.create_game(
        "pepper",
        2,
        table_rules=RULES,
        players_sign=True,
        player_keys=[keys[0].public_key, b""],
        hints="quick",
    )
    seats = [client.sit(host.id, host.tokens.seats[seat], key) for seat, key in enumerate(keys)]
    seats[0].catch_up()
    return host, seats


def _wait_for_a_cut(stub):
    created = players.create(stub, player_count=2)
    first, second = players.seated(stub, created)
    first.reveal()
    last_cut = b64encode(second.cutting().SerializeToString()).decode()
    return {"game_id": created.game_id, "last_cut": last_cut}
