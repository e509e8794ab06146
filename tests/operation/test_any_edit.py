"""After any few edits to a log's cells or rows, `audit` and `backup` report it or give what they gave.

Then the operator can end every game. TABLEWRIGHT_TEST_EDITS sets the number of trials on each store.
"""

import json
import os
import random
import sqlite3
from collections import Counter
from contextlib import suppress

import psycopg
import pytest

from tablewright.ledger.heads import new_origin
from tablewright.ledger.leaves import Restoration
from tablewright.record.snapshots import INTERVAL
from tablewright.referee.keys.keyring import Keyring, format_keys
from tablewright.v1.table_pb2 import Clock
from tests.ledger.leagues import (
    archive,
    export,
    finished,
    header_of,
    play,
    save_import,
    sign_leaves,
)
from tests.log.editing import edit, opened
from tests.operation.club import Club, all_of
from tests.replay.command_line import run
from tests.replay.signed_games import SERVER, Signed, save_keys, save_log, save_receipt

TRIALS = int(os.environ.get("TABLEWRIGHT_TEST_EDITS", "100"))
KEYS = {
    "entries": ["game_id", "position"],
    "games": ["game_id"],
    "due": ["game_id"],
    "snapshots": ["game_id", "position"],
    "public_keys": ["key_id"],
    "identity": [],
    "leaves": ["position"],
    "leaf_queue": ["game_id", "kind"],
    "imports": ["game_id"],
}
COLUMNS = {
    "entries": ["game_id", "position", "entry", "signature", "hash", "schema_version"],
    "games": ["game_id", "created_ms", "seed", "owner"],
    "due": ["game_id", "position", "duty", "time_ms", "held_until_ms"],
    "snapshots": ["game_id", "position", "content"],
    "public_keys": ["key_id", "public_key"],
    "identity": ["log_id", "salt"],
    "leaves": ["position", "game_id", "owner", "leaf", "hashes", "head"],
    "leaf_queue": ["game_id", "kind", "queued_ms"],
    "imports": ["game_id", "proof"],
}
ODD_VALUES = [None, 0, -1, 2**31 - 1, -(2**63), 0.5, -1e30, "", "5x", "f" * 32, b"", bytes(32)]


class Vandal:
    """Its values are those that the log holds, near misses of them, and values of other types."""

    def __init__(self, database, chance, seeds):
        self._database, self._chance, self._seeds = database, chance, seeds

    def edit(self):
        """One that the database refuses is no edit, so another is tried."""
        while True:
            with suppress(sqlite3.Error, psycopg.Error):
                return self._try_edit()

    def _try_edit(self):
        choose = self._chance.choice
        [table] = self._chance.choices(list(COLUMNS), [8, 5, 3, 3, 1, 1, 8, 2, 2])
        columns = COLUMNS[table]
        rows = self._database.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY 1, 2")
        if not rows:
            return None
        row, place = choose(rows), self._chance.randrange(len(columns))
        value = self._value(row[place], [each[place] for each in rows])
        where = " AND ".join(["true", *(f"{key} = ?" for key in KEYS[table])])
        key = row[: len(KEYS[table])]
        statement, *values = choose(
            [
                *[(f"UPDATE {table} SET {columns[place]} = ? WHERE {where}", value, *key)] * 4,
                (f"UPDATE {table} SET {columns[place]} = ? WHERE {columns[0]} = ?", value, row[0]),
                (f"DELETE FROM {table} WHERE {where}", *key),
                (
                    f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(row))})",
                    *(*row[:place], value, *row[place + 1 :]),
                ),
            ]
        )
        self._database.execute(statement, *values)
        return statement, values

    def _value(self, old, neighbours):
        near = [old]
        if isinstance(old, int):
            near = [min(old + 1, 2**62), max(old - 1, -(2**62)), f"{old}x", old + 0.5]
        elif isinstance(old, str):
            near = [old.upper(), old.encode(), old[:-1] + "0", old + " "]
        elif isinstance(old, bytes) and old:
            place = self._chance.randrange(len(old))
            near = [old[:place] + bytes([old[place] ^ 1]) + old[place + 1 :], old[:-1], old + b"\0"]
        pool = self._chance.choice([near, near, neighbours, ODD_VALUES, self._seeds])
        return self._chance.choice(pool)


def _fill(log, folder, games):
    """The ledger has a leaf of each kind, and the last two games are still queued for theirs."""
    imported, archived = finished(5), finished(6)
    play(folder / "elsewhere", imported)
    proof = header_of(export(folder / "elsewhere", imported, folder))["ledger"]
    save_import(log, imported, json.dumps(proof).encode())
    *_, head = play(log, archived, games[0])
    sign_leaves(log, Restoration(head.tree), origin=new_origin())
    archive(log, archived)
    play(log, games[1])
    save_log(log, *games[2:])
    games.append(imported)


class Trials:
    def __init__(self, folder, log):
        self.games = [
            Signed("pepper", 2, 1).play(4).act("resign", 0),
            Signed("pepper", 3, 2, clock=Clock(move_ms=1000), bots=[1]).play(INTERVAL + 1),
            Signed("ginny-o", 2, 3).act("resign", 1),
            Signed("ginny-o", 2, 4).act("leave"),
        ]
        _fill(log, folder, self.games)
        (folder / "keys.json").write_text(format_keys(Keyring([SERVER])))
        self.club, self._folder = Club(folder, log, folder / "keys.json"), folder
        self._pinned = ["--public-key", save_keys(folder / "pinned", SERVER)]
        self._receipts = [
            f"--receipt={save_receipt(folder / game.id, game.links[-1])}"
            for game in self.games
            if game.game.outcome is None
        ]
        self._rows = {table: edit(log, f"SELECT * FROM {table}") for table in COLUMNS}

    def audit(self, *, with_receipts):
        """The receipts are those of the running games. A finished one needs none."""
        proof = self._pinned + self._receipts * with_receipts
        result = run("audit", self.club.log, "--json", *proof)
        return result.exit_code, json.loads(result.stdout)

    def backup(self):
        """What it holds, or None if it has reported damage. Nothing vouches for an owner."""
        file = self._folder / "backup"
        file.unlink(missing_ok=True)
        if run("backup", file, "--log", self.club.log).exit_code:
            return None
        identity, keys, games = all_of(file)
        return identity, keys, {game._replace(owner=""): links for game, links in games.items()}

    def derived_in_backup(self):
        tables = "due", "snapshots"
        return [set(edit(self._folder / "backup", f"SELECT * FROM {each}")) for each in tables]

    def leaves_in_backup(self):
        return edit(self._folder / "backup", "SELECT position, game_id, leaf, hashes FROM leaves")

    def damage(self, seed):
        chance = random.Random(seed)
        with opened(self.club.log) as database:
            database.execute("BEGIN")
            for table, rows in self._rows.items():
                database.execute(f"DELETE FROM {table}")
                for row in rows:
                    database.insert(table, row)
            database.execute("COMMIT")
            vandal = Vandal(database, chance, [game.game.chance.reveal() for game in self.games])
            return [vandal.edit() for _ in range(chance.choice([1, 1, 2, 3, 4]))]

    def entries(self):
        """The bytes of all of them, whatever their type."""
        as_bytes = "entry" if self.club.log.startswith("postgres") else "CAST(entry AS BLOB)"
        return Counter(edit(self.club.log, f"SELECT {as_bytes} FROM entries"))


@pytest.fixture
def trials(tmp_path, log):
    return Trials(tmp_path, log)


def is_shortened(games, whole_games, seeds):
    """Whether some games are gone and others have lost their last entries, and no more than that."""
    wholes = {game.game_id: (game, links) for game, links in whole_games.items()}
    for game, links in games.items():
        whole, all_links = wholes[game.game_id]
        running = whole._replace(seed=seeds[game.game_id])
        if (game, links) != (whole if links == all_links else running, all_links[: len(links)]):
            return False
    return True


def test_audit_and_backup_report_any_edit_or_give_what_they_gave_before(trials):
    audit, (_, keys, games) = trials.audit(with_receipts=True), trials.backup()
    seeds = {game.id: game.game.chance.reveal() for game in trials.games}
    due, snapshots = trials.derived_in_backup()
    leaves = trials.leaves_in_backup()
    assert (audit[0], len(due), len(snapshots), len(leaves)) == (0, 2, 1, 8)
    outcomes = Counter()
    for seed in range(TRIALS):
        edits = seed, trials.damage(seed)
        code, report = trials.audit(with_receipts=True)
        assert code != 0 or (code, report) == audit, edits
        backup = trials.backup()
        if backup is not None:
            assert (backup[0].is_whole(), backup[1]) == (True, keys), edits
            assert is_shortened(backup[2], games, seeds), edits
            assert (backup[2] == games) == (code == 0), edits
            its_due, its_snapshots = trials.derived_in_backup()
            assert its_snapshots <= snapshots, edits
            assert trials.leaves_in_backup() == leaves, edits
            assert its_due == due or backup[2] != games, edits
        elif keys.items() <= public_keys(
            trials
        ):  # Or else the pinned key stands in, for the audit.
            assert trials.audit(with_receipts=False)[0] != 0, edits
        outcomes[code == 0, backup is not None] += 1
    assert outcomes[False, False] > TRIALS / 2
    assert outcomes[True, True] > 0


def public_keys(trials):
    return set(edit(trials.club.log, "SELECT key_id, public_key FROM public_keys"))


def test_after_any_edit_the_operator_can_end_every_game_and_no_forgery_becomes_sound(trials):
    true = {game["game_id"]: game for game in trials.audit(with_receipts=False)[1]["games"]}
    endings = Counter()
    for seed in range(TRIALS, TRIALS + TRIALS // 2):
        edits = seed, trials.damage(seed)
        games = trials.audit(with_receipts=False)[1]["games"]
        entries = trials.entries()
        for game in games:
            keys = "--keys-file", trials.club.keys_file
            result = run("abort", game["game_id"], "--log", trials.club.log, *keys)
            assert result.exit_code == 0 or "already over" in result.stderr, edits
            endings[result.stdout.partition(" ")[0]] += 1
        assert trials.entries() >= entries, edits
        assert not games or trials.club.running() == set(), edits
        for game in trials.audit(with_receipts=False)[1]["games"]:
            if not game["findings"] and game["ending"] != "aborted":
                assert game | {"number": 0} == true[game["game_id"]] | {"number": 0}, edits
    assert min(endings[ending] for ending in ["Aborted", "Mended", "Closed"]) > 0
