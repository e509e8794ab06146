"""Logs whose games have their leaves, for the audit's tests."""

import json

from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.log.location import open_log
from tablewright.log.tables import OF_A_GAME
from tablewright.log.values import Derived, StoredGame
from tablewright.referee.keys.sequencer import NewLeaf, Sequencer
from tests.log.editing import edit
from tests.replay.command_line import run, run_json
from tests.replay.signed_games import SERVER, Signed, entry_of, save_log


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


def save_import(log, game, proof=b""):
    with open_log(str(log), writable=True) as store:
        row = StoredGame(game.id, entry_of(game.links[0]).time_ms, None)
        store.create(row, game.links, Derived(imported_proof=proof))
    add_leaves(log)
    return log


def sign_leaves(log, *leaves, removed=(), origin=None):
    """Add whatever the holder of the key likes."""
    with open_log(str(log), writable=True) as store:
        tip = Sequencer(store).tip()
        rows = tip._replace(origin=origin or tip.origin).grow(list(map(NewLeaf, leaves)), SERVER)
        assert store.ledger.extend(rows, [], removed)
        return store.ledger.head()


def archive(log, game, event=""):
    leaf = GameLeaf(Kind.ARCHIVED, game.id, game.links[-1].hash(), event)
    return sign_leaves(log, leaf, removed=[game.id])


def delete(log, game_id):
    for table in OF_A_GAME:
        edit(log, f"DELETE FROM {table} WHERE game_id = ?", game_id)


def rebuild_ledger(log, key=SERVER):
    """For the games that are left, in their old order, as a dishonest operator would."""
    leaves = edit(log, "SELECT game_id, leaf FROM leaves ORDER BY position")
    edit(log, "DELETE FROM leaves")
    for order, (game_id, leaf) in enumerate(leaves):
        if edit(log, "SELECT 1 FROM games WHERE game_id = ?", game_id):
            kind = leaf.split()[0].decode()
            edit(log, "INSERT INTO leaf_queue VALUES (?, ?, ?)", game_id, kind, order)
    return add_leaves(log, key)


def findings(*arguments, **options):
    """An audit's exit code, and the reasons of its games' findings and then of the others."""
    code, report = run_json("audit", *arguments, **options)
    of_games = [finding for game in report["games"] for finding in game["findings"]]
    return code, [finding["reason"] for finding in of_games + report["log_findings"]]


def export(log, game, folder):
    path = folder / f"{game.id}.record.jsonl"
    assert run("export", log, "--game", game.id, "--output", path, "--force").exit_code == 0
    return path


def header_of(record):
    return json.loads(record.read_text().partition("\n")[0])


def change_header(record, header):
    record.write_text(json.dumps(header) + "\n" + record.read_text().partition("\n")[2])
    return record
