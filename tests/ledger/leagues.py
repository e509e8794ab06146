"""Logs whose games have their leaves, for the audit's tests."""

import json

from tablewright.log.location import open_log
from tablewright.referee.keys.sequencer import Sequencer
from tests.replay.command_line import run
from tests.replay.signed_games import SERVER, Signed, save_log


def finished(seed, **options):
    return Signed("pepper", 2, seed, **options).play(2).act("resign", 0)


def add_leaves(log, key=SERVER):
    """Take the queue, as a server would. Return the latest head."""
    with open_log(str(log), writable=True) as store:
        store.add_public_key(key.key_id, key.public_key)
        Sequencer(store).take_queue(key)
        return store.ledger.head()


def play(log, *games, owner=""):
    """Each game gets a head of its own. Return those."""
    return [add_leaves(save_log(log, game, owner=owner)) for game in games]


def export(log, game, folder):
    path = folder / f"{game.id}.record.jsonl"
    assert run("export", log, "--game", game.id, "--output", path, "--force").exit_code == 0
    return path


def header_of(record):
    return json.loads(record.read_text().partition("\n")[0])


def change_header(record, header):
    record.write_text(json.dumps(header) + "\n" + record.read_text().partition("\n")[2])
    return record
