"""Mending a game's rows, and filling an empty log, in SQLite."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tablewright.log.database import Part
from tablewright.log.errors import not_empty
from tablewright.log.ledger import LeafRow
from tablewright.log.maintenance import Filling, Maintenance
from tablewright.log.sqlite.database import SqliteDatabase
from tablewright.log.sqlite.inserting import ADD_PUBLIC_KEY, insert_games, insert_leaves
from tablewright.log.tables import BY_POSITION, OF_A_GAME, anything_in, next_remains
from tablewright.log.values import (
    NOTHING_DERIVED,
    Derived,
    Identity,
    StoredGame,
    WholeGame,
    rows_of,
)
from tablewright.record.chain import Link


class SqliteMaintenance(Part[SqliteDatabase], Maintenance):
    def refile(
        self,
        game: StoredGame,
        links: Sequence[Link],
        entries_read: int,
        derived: Derived = NOTHING_DERIVED,
    ) -> bool:
        with self._db.writing() as writer:
            gone = writer.execute("DELETE FROM entries WHERE game_id = ?", (game.game_id,)).rowcount
            for table in OF_A_GAME:
                writer.execute(f"DELETE FROM {table} WHERE game_id = ?", (game.game_id,))
            if gone == entries_read and insert_games(
                writer, rows_of([WholeGame(game, links, derived)])
            ):
                return True
            writer.connection.rollback()
            return False

    def clear_remains(self, game_id: str) -> bool:
        with self._db.writing() as writer:
            return any(
                writer.execute(
                    f"DELETE FROM {table} WHERE {next_remains(table, '?1')}", [game_id]
                ).rowcount
                for table in BY_POSITION
            )

    @contextmanager
    def fill(self, identity: Identity) -> Iterator[Filling]:
        # The clearer of two refusals, for a log in service.
        if self._db.query(anything_in(self._db.tables)):
            raise not_empty(self._db.location)
        self._db.shut_others_out()
        with self._db.writing() as writer:
            if self._db.query(anything_in(self._db.tables)):
                raise not_empty(self._db.location)
            writer.execute(
                "UPDATE identity SET log_id = ?, salt = ?", (identity.log_id, identity.salt)
            )
            writer.execute("DELETE FROM heartbeat")
            writer.execute("DELETE FROM downtimes")
            yield _Filling(writer)
        self._db.identity = identity


class _Filling(Filling):
    def __init__(self, writer: sqlite3.Cursor) -> None:
        self._writer = writer

    def add_leaves(self, rows: Sequence[LeafRow]) -> None:
        insert_leaves(self._writer, rows)

    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None:
        insert_games(self._writer, rows_of([WholeGame(game, links, derived)]))

    def remove_game(self, game_id: str) -> bool:
        removals = [f"DELETE FROM {table} WHERE game_id = ?" for table in OF_A_GAME]
        return sum(self._writer.execute(each, [game_id]).rowcount for each in removals) > 0

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._writer.execute(ADD_PUBLIC_KEY, (key_id, public_key))
