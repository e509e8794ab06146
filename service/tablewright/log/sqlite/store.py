"""The embedded store."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path

from tablewright.log.listening import Audience
from tablewright.log.sqlite.catalogue import SqliteCatalogue
from tablewright.log.sqlite.cells import IS_PLACED, typed
from tablewright.log.sqlite.database import SqliteDatabase
from tablewright.log.sqlite.heartbeat import SqliteHeartbeat
from tablewright.log.sqlite.inserting import ADD_PUBLIC_KEY, are_in_log, batch_of, insert_games
from tablewright.log.sqlite.ledger import SqliteLedger
from tablewright.log.sqlite.listener import listen
from tablewright.log.sqlite.maintenance import SqliteMaintenance
from tablewright.log.sqlite.schedule import SqliteSchedule
from tablewright.log.sqlite.snapshots import SqliteSnapshots
from tablewright.log.store import Store
from tablewright.log.values import PAGE, Append, StoredGame, WholeGame, rows_of
from tablewright.record.chain import Link

_LINKS = f"""SELECT position, {typed(entry="BLOB", signature="BLOB")}
    FROM entries WHERE game_id = ? AND {IS_PLACED}"""
_PUBLIC_KEYS = f"SELECT {typed(key_id='TEXT', public_key='BLOB')} FROM public_keys"


class SqliteStore(Store):
    _db: SqliteDatabase

    def __init__(self, path: Path, *, writable: bool, to_move: bool = False) -> None:
        self._db = database = SqliteDatabase(path, writable=writable, to_move=to_move)
        self.catalogue = SqliteCatalogue(database)
        self.heartbeat = SqliteHeartbeat(database)
        self.ledger = SqliteLedger(database)
        self.maintenance = SqliteMaintenance(database)
        self.schedule = SqliteSchedule(database)
        self.snapshots = SqliteSnapshots(database)

    def create_all(self, games: Sequence[WholeGame]) -> bool:
        assert self._db.writer is not None, "the log was opened for reading"
        rows = rows_of(games)
        self._db.writer.make_room(sum(len(entry) for _, _, entry, *_ in rows.entries))
        with self._db.writing() as writer:
            return insert_games(writer, rows, are_new=True)

    def append(self, appends: Sequence[Append]) -> list[bool]:
        if not appends:
            return []
        batch = batch_of(appends)
        with self._db.writing(batch.statement, batch.values) as writer:
            assert self._db.writer is not None
            if self._db.writer.changes() == batch.most_changes:
                return [True] * len(appends)
            return are_in_log(writer, [each.link for each in appends])

    def read(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        rows = self._db.query(
            f"{_LINKS} AND position >= ? ORDER BY position LIMIT ?", game_id, start, limit
        )
        return [Link(game_id, position, entry, signature) for position, entry, signature in rows]

    def last(self, game_id: str) -> Link | None:
        rows = self._db.query(f"{_LINKS} ORDER BY position DESC LIMIT 1", game_id)
        return Link(game_id, *rows[0]) if rows else None

    def ends(self, game_ids: Sequence[str]) -> list[Link]:
        firsts = [link for game_id in game_ids for link in self.read(game_id, 0, 1)]
        return [*firsts, *filter(None, map(self.last, game_ids))]

    def heads(self, game_ids: Sequence[str]) -> dict[str, int]:
        # One row, since each costs a hand-over of the interpreter's lock.
        [(heads,)] = self._db.query(
            f"""SELECT json_group_object(
                value, (SELECT max(position) FROM entries WHERE game_id = value AND {IS_PLACED})
            ) FROM json_each(?)""",
            json.dumps(list(game_ids)),
        )
        return {game_id: head for game_id, head in json.loads(heads).items() if head is not None}

    def _running_among(self, game_ids: Sequence[str]) -> set[str]:
        [(found,)] = self._db.query(
            """SELECT json_group_array(value) FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM games WHERE game_id = value AND seed IS NOT NULL)""",
            json.dumps(list(game_ids)),
        )
        return set(json.loads(found))

    def listen(self, audience: Audience, stop: threading.Event) -> None:
        assert self._db.writer is not None, "the log was opened for reading"
        listen(self._db.writer, audience, stop)

    def game(self, game_id: str) -> StoredGame | None:
        rows = self._db.query(f"{self._db.games} WHERE game_id = ?", game_id)
        return StoredGame(*rows[0]) if rows else None

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        with self._db.writing() as writer:
            writer.execute(ADD_PUBLIC_KEY, (key_id, public_key))

    def public_keys(self) -> dict[str, bytes]:
        return dict(self._db.query(_PUBLIC_KEYS))

    def mark_as_backup(self) -> None:
        """From then on it cannot be opened for writing."""
        with self._db.writing() as writer:
            writer.execute("UPDATE identity SET is_backup = 1")
