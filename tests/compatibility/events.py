"""A set's games of one event: one archived, one over and one running. A fourth has been imported."""

import json
import shutil
from datetime import UTC, datetime
from itertools import islice

from tablewright_client import Client
from tests.servers import Server, run_command

EVENT = "spring league"


def ids_in(files):
    """The first five sets have no such games."""
    path = files / "events.json"
    return set(json.loads(path.read_text())["games"].values()) if path.exists() else set()


def play(folder, data):
    """Before any other game, since `archive` takes all that are over."""
    with Server(data) as server, Client(server.address) as client:
        archived = _finished(client, folder / "archived.record.jsonl")
        archive = "--until", datetime.now(UTC).isoformat(), "--to", folder / "archive.sqlite"
        run_command("archive", "--data", data, *archive, check=True)
        finished = _finished(client, folder / "event.record.jsonl")
        running = client.create_game("pepper", 2, event=EVENT)
        places = [reply.place for reply in islice(client.watch_games(), 5)]
    (elsewhere := data.with_name("elsewhere")).mkdir()
    shutil.copy(data / "keys.json", elsewhere)
    with Server(elsewhere) as server, Client(server.address) as client:
        imported = _finished(client, folder / "imported.record.jsonl")
    run_command("import", folder / "imported.record.jsonl", "--data", data, check=True)
    header = json.loads((folder / "event.record.jsonl").read_text().splitlines()[0])
    (folder / "ledger.head.txt").write_text(header["ledger"]["head"], encoding="utf-8")
    games = {"archived": archived, "finished": finished, "running": running, "imported": imported}
    saved = {
        "games": {name: game.id for name, game in games.items()},
        "host_tokens": {name: game.tokens.host for name, game in games.items()},
        "place_of_first_end": places[1],
    }
    (folder / "events.json").write_text(json.dumps(saved, indent=2) + "\n")


def _finished(client, record):
    game = client.create_game("pepper", 2, table_rules={"hand_limit": "1"}, event=EVENT)
    while game.outcome is None:
        game.apply(game.suggest())
    game.save_record(record)
    return game
