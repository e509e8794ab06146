"""Makes the files that this release writes, for all later releases to be tested on.

    python -m tests.compatibility.make v9

Run it whenever a format or the API gains something, with `RULES` set to games that use what is new.
A set that has been released never changes. Its keys and tokens guard nothing.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf import json_format

from tablewright.v1.game_pb2 import State
from tablewright_client import Client
from tests.compatibility import events, knuckles, pebbles, rounds, signing, tables
from tests.deploy.tables import SHORT_GAMES
from tests.plugins.installing import install, python_path
from tests.postgres import shared_postgres
from tests.programs import ROOT, require
from tests.servers import Server, run_command

SETS = Path(__file__).parent
PLAYERS = ["Ann", "Bo Bo", "Žofie"]
_ROLES = ("seats", "spectator", "host")
RULES = {
    "pepper": {"hand_limit": "3"},
    "ginny-o": SHORT_GAMES["ginny-o"],
    "pebbles": {},
    "knuckles": {},
}


def with_plugins(folder):
    """The environment of a command that finds the sets' plug-ins."""
    games = pebbles.ENTRY_POINT | knuckles.ENTRY_POINT
    return {"PYTHONPATH": python_path(install(folder / "plug-ins", games))}


def stored_log(files, store):
    """The log in a copy of a set, or a new database that holds it."""
    if store == "sqlite":
        return files / "log.sqlite"
    url = shared_postgres().new_database()
    psql = [require("psql"), "-X", "--quiet", "--set=ON_ERROR_STOP=1"]
    subprocess.run([*psql, "-f", files / "log.sql", url], check=True)
    return url


def make(target):
    if target.exists():
        sys.exit(f"{target} already exists. Give a new version's name.")
    with tempfile.TemporaryDirectory() as scratch:
        folder, data = Path(scratch, "set"), Path(scratch, "data")
        folder.mkdir()
        events.play(folder, data)
        games = _play(folder, data)
        tables.play(folder, data)
        signing.play(folder, data)
        rounds.play(folder, data)
        for name in ("log.sqlite", "keys.json"):
            shutil.copy(data / name, folder)
        _dump(folder, Path(scratch))
        with (
            Server(data, env=with_plugins(data.parent)) as server,
            Client(server.address) as client,
        ):
            for ruleset, game in games.items():
                _save_running_games(client, folder, ruleset, game)
        (folder / "games.json").write_text(json.dumps(games, indent=2) + "\n")
        build = [require("buf"), "build", "--exclude-source-info", "-o", folder / "api.binpb"]
        subprocess.run(build, cwd=ROOT, check=True)
        shutil.copytree(folder, target)


def _play(folder, data):
    """Finish one game of each kind, and leave one running. The keys rotate in the middle of those."""
    games = {}
    with Server(data, env=with_plugins(data.parent)) as server, Client(server.address) as client:
        for ruleset, rules in RULES.items():
            finished, running = (
                client.create_game(ruleset, PLAYERS, table_rules=rules, labels={"room": "7"})
                for _ in range(2)
            )
            finished.apply(finished.suggest(), note="timed out")
            if ruleset == "knuckles":
                for game in (finished, running):
                    game.apply("resign", seat=2)
            _play_out(finished)
            finished.save_record(folder / f"{ruleset}.record.jsonl")
            finished.save_receipt(folder / f"{ruleset}.receipt.json")
            games[ruleset] = {
                "finished": {"game_id": finished.id, "scores": finished.scores},
                "running": {
                    "game_id": running.id,
                    "tokens": {role: getattr(running.tokens, role) for role in _ROLES},
                },
            }
    key_id = _succeed("keys", "add", "--data", data).strip()
    _succeed("keys", "activate", key_id, "--data", data)
    with Server(data, env=with_plugins(data.parent)) as server, Client(server.address) as client:
        client.save_public_keys(folder / "public-keys.json")
        for ruleset, game in games.items():
            running = client.join_game(
                game["running"]["game_id"], game["running"]["tokens"]["host"]
            )
            running.apply(running.suggest())
            (folder / f"{ruleset}.sealed").write_bytes(running.state.sealed)
            record = folder / f"{ruleset}.record.jsonl"
            sheet = _succeed("export", "--format", "sheet", record, env=with_plugins(data.parent))
            (folder / f"{ruleset}.sheet.txt").write_text(sheet, encoding="utf-8")
    return games


def _save_running_games(client, folder, ruleset, game):
    """Note how they go on, which depends on every later deal and draw."""
    running = game["running"]
    running |= _play_out(client.join_game(running["game_id"], running["tokens"]["host"]))
    replay = "replay", folder / f"{ruleset}.record.jsonl", "--move", 4, "--state", "-"
    state = _succeed(*replay, env=with_plugins(folder.parent))
    opened = client.resume_game(json_format.Parse(state, State()))
    (folder / f"{ruleset}.open.binpb").write_bytes(opened.state.open.SerializeToString())
    (folder / f"{ruleset}.open.json").write_text(
        json_format.MessageToJson(opened.state.open) + "\n"
    )
    game["open"] = _play_out(opened)


def _play_out(game):
    moves = []
    while game.outcome is None:
        moves.append(game.suggest().text)
        game.apply(moves[-1])
    return {"moves": "; ".join(moves), "scores": game.scores}


def _dump(folder, scratch):
    url = shared_postgres().new_database()
    _succeed("move-log", "--log", shutil.copy(folder / "log.sqlite", scratch), "--to", url)
    dump = subprocess.check_output([require("pg_dump"), "--no-owner", "--no-acl", url], text=True)
    # An older psql does not know these commands.
    lines = [
        line for line in dump.splitlines() if not line.startswith(("\\restrict", "\\unrestrict"))
    ]
    (folder / "log.sql").write_text("\n".join(lines).strip() + "\n")


def _succeed(*arguments, env=None):
    done = run_command(*arguments, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    make(SETS / sys.argv[1])
