"""A set's two rounds, each with a table at which players sign. One is over, and one has an early end."""

import json
from base64 import b64encode

from tablewright.record.snapshots import INTERVAL
from tablewright_client import Client, NewGame, PlayerKey, abort
from tests.compatibility.signing import RULES, play_one
from tests.servers import Server


def ids_in(files):
    """The first six sets have no such games."""
    path = files / "rounds.json"
    saved = json.loads(path.read_text()) if path.exists() else {}
    return {game["game_id"] for games in saved.values() for game in games.values()}


def play(folder, data):
    """After `signing.play`, whose players sit down again."""
    keys = [PlayerKey.load(folder / f"player{seat}.key.json") for seat in range(2)]
    with Server(data) as server, Client(server.address) as client:
        (plain, signing), seats = _begin(client, keys, 1)
        while plain.outcome is None:
            plain.apply(plain.suggest())
        while play_one(seats):
            pass
        finished = {}
        for name, game in [("plain", plain), ("signing", seats[0])]:
            game.save_record(folder / f"round-{name}.record.jsonl")
            finished[name] = {"game_id": game.id, "scores": game.scores}

        (early, plain, signing), seats = _begin(client, keys, 2)
        early.apply(abort())
        while plain.position <= INTERVAL:
            plain.apply(plain.suggest())
        while seats[0].position <= INTERVAL:
            play_one(seats)
        seats[0].catch_up()
        running = {
            "early": _held(early) | {"spectator": early.tokens.spectator},
            "plain": _held(plain) | {"spectator": plain.tokens.spectator},
            "signing": _held(seats[0]) | {"invitations": signing.tokens.seats},
        }
    saved = {"finished": finished, "running": running}
    (folder / "rounds.json").write_text(json.dumps(saved, indent=2) + "\n")


def _begin(client, keys, plain_tables):
    plain = NewGame("pepper", 2, table_rules=RULES)
    signing = NewGame("pepper", 2, table_rules=RULES, players_sign=True, hints="quick")
    hosts = client.create_games([*[plain] * plain_tables, signing], same_deals=True)
    last = hosts[-1]
    return hosts, [client.sit(last.id, last.tokens.seats[at], key) for at, key in enumerate(keys)]


def _held(game):
    sealed = b64encode(game.state.sealed).decode()
    return {"game_id": game.id, "token": game.token, "sealed": sealed}
