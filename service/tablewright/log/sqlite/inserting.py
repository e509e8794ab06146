"""Writing games and entries to SQLite, with the rows that go with them.

A batch is one statement, since each costs a hand-over of the interpreter's lock. A statement can write to
several tables only through a trigger, so a batch with more than entries goes into a view that has one.
"""

import json
import sqlite3
from collections.abc import Sequence
from functools import cache
from typing import Final, NamedTuple

from tablewright.ledger.leaves import Kind
from tablewright.log.ledger import LeafRow
from tablewright.log.sqlite.cells import NOW_MS
from tablewright.log.sqlite.schema import SCHEMA_VERSION
from tablewright.log.values import Append, NewRows, entry_row
from tablewright.record.chain import Link
from tablewright.record.snapshots import Snapshot

ADD_PUBLIC_KEY: Final = "INSERT OR IGNORE INTO public_keys VALUES (?, ?)"

_ROWS_AT_ONCE: Final = 512
_ADD_SNAPSHOTS: Final = "REPLACE INTO snapshots VALUES {}"
_QUEUE: Final = f"""INSERT OR IGNORE INTO leaf_queue SELECT *, {NOW_MS} FROM (VALUES {{}})
    WHERE NOT EXISTS (
        SELECT 1 FROM leaves WHERE game_id = column1 AND CAST(leaf AS TEXT) GLOB column2 || ' *'
    )"""
_VIEW_COLUMNS: Final = (
    "game_id, position, entry, signature, hash, duty, time_ms, clears_due, snapshot, ends_game"
)
# They last as long as the connection, and are no part of the file.
_VIEW_AND_TRIGGER: Final = f"""
    CREATE TEMP VIEW appends ({_VIEW_COLUMNS}) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0;
    CREATE TEMP TRIGGER append INSTEAD OF INSERT ON appends
    WHEN NOT EXISTS (SELECT 1 FROM entries WHERE game_id = NEW.game_id AND position = NEW.position)
    BEGIN
        INSERT INTO entries VALUES (NEW.game_id, NEW.position, NEW.entry, NEW.signature, NEW.hash,
            {SCHEMA_VERSION});
        REPLACE INTO due SELECT NEW.game_id, NEW.position, NEW.duty, NEW.time_ms, 0 WHERE NEW.duty;
        DELETE FROM due WHERE NEW.clears_due AND game_id = NEW.game_id;
        REPLACE INTO snapshots SELECT NEW.game_id, NEW.position, NEW.snapshot
            WHERE typeof(NEW.snapshot) = 'blob';
        UPDATE games SET seed = NULL WHERE NEW.ends_game AND game_id = NEW.game_id;
        REPLACE INTO leaf_queue SELECT NEW.game_id, '{Kind.END}', {NOW_MS} WHERE NEW.ends_game;
    END"""
_NOTHING_ELSE: Final = (0, 0, 0, 0, 0)  # The sqlite3 module is slower to bind None and False.


class Batch(NamedTuple):
    statement: str
    values: list[object]
    most_changes: int
    """If it changes so many rows, then every entry has gone in."""


def prepare(connection: sqlite3.Connection) -> None:
    connection.executescript(_VIEW_AND_TRIGGER)


def batch_of(appends: Sequence[Append]) -> Batch:
    values: list[object] = []
    if not any(map(_has_more_than_its_entry, appends)):
        for each in appends:
            values += (each.previous_hash, *entry_row(each.link))
        return Batch(_compare_and_append(len(appends), entries_only=True), values, len(appends))
    most_changes = len(appends)
    for each in appends:
        values += (each.previous_hash, *entry_row(each.link))
        if _has_more_than_its_entry(each):
            due, clears_due = each.new_due(), each.clears_due()
            values += (int(due.duty), due.time_ms) if due else (0, 0)
            content = each.snapshot.content if each.snapshot else 0
            values += (int(clears_due), content, int(each.ends_game))
            most_changes += bool(due) + clears_due + bool(each.snapshot) + 2 * each.ends_game
        else:
            values += _NOTHING_ELSE
    return Batch(_compare_and_append(len(appends), entries_only=False), values, most_changes)


def are_in_log(writer: sqlite3.Cursor, links: Sequence[Link]) -> list[bool]:
    places = json.dumps([(link.game_id, link.position) for link in links])
    [(found,)] = writer.execute(
        """SELECT json_group_object(CAST(key AS TEXT), (
            SELECT hex(hash) FROM entries WHERE typeof(hash) = 'blob'
            AND game_id = json_extract(value, '$[0]') AND position = json_extract(value, '$[1]')
        )) FROM json_each(?)""",
        [places],
    ).fetchall()
    hashes = json.loads(found)
    return [hashes[str(turn)] == link.hash().hex().upper() for turn, link in enumerate(links)]


def insert_games(writer: sqlite3.Cursor, rows: NewRows, *, are_new: bool = False) -> bool:
    """Games that `are_new` may take no id that the ledger has. Any leaf that they lack is queued."""
    has_id = "EXISTS (SELECT 1 FROM {} WHERE game_id = value)".format
    is_taken = " OR ".join(map(has_id, ["games", "leaves"] if are_new else ["games"]))
    game_ids = json.dumps([game.game_id for game in rows.games])
    if writer.execute(
        f"SELECT 1 FROM json_each(?) WHERE {is_taken} LIMIT 1", [game_ids]
    ).fetchall():
        return False
    _insert(writer, "INSERT INTO games VALUES {}", rows.games)
    _insert(writer, _QUEUE, rows.leaf_queue)
    _insert(writer, "REPLACE INTO imports VALUES {}", rows.imports)
    _insert(
        writer, f"INSERT INTO entries SELECT *, {SCHEMA_VERSION} FROM (VALUES {{}})", rows.entries
    )
    _insert(writer, "REPLACE INTO due SELECT *, 0 FROM (VALUES {})", rows.due)
    _insert(writer, _ADD_SNAPSHOTS, rows.snapshots)
    return True


def insert_snapshots(writer: sqlite3.Cursor, game_id: str, snapshots: Sequence[Snapshot]) -> None:
    _insert(writer, _ADD_SNAPSHOTS, [(game_id, *snapshot) for snapshot in snapshots])


def insert_leaves(writer: sqlite3.Cursor, rows: Sequence[LeafRow]) -> None:
    _insert(writer, "INSERT INTO leaves VALUES {}", rows)


def _insert(writer: sqlite3.Cursor, statement: str, rows: Sequence[Sequence[object]]) -> None:
    """The statement has `{}` in place of the rows. `executemany` would hand over the lock for each."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        places = ", ".join([f"({', '.join('?' * len(some[0]))})"] * len(some))
        writer.execute(statement.format(places), [cell for row in some for cell in row])


@cache
def _compare_and_append(rows: int, *, entries_only: bool) -> str:
    """Each row of values is the previous hash, then the columns of `entries` or of the view."""
    width = 6 if entries_only else 11
    columns = ", ".join(f"column{number}" for number in range(2, width + 1))
    row = f"({', '.join('?' * width)})"
    insert = (
        f"INSERT OR IGNORE INTO entries SELECT {columns}, {SCHEMA_VERSION}"
        if entries_only
        else f"INSERT INTO appends SELECT {columns}"
    )
    return f"""{insert} FROM (VALUES {", ".join([row] * rows)})
        WHERE column1 = (SELECT hash FROM entries WHERE game_id = column2 AND position = column3 - 1)"""


def _has_more_than_its_entry(append: Append) -> bool:
    return bool(append.due or append.was_due or append.snapshot or append.ends_game)
