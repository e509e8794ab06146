"""Mending a game's rows, and filling an empty log, in PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tablewright.log.database import Part
from tablewright.log.errors import not_empty
from tablewright.log.ledger import LeafRow
from tablewright.log.maintenance import Filling, Maintenance
from tablewright.log.postgres.database import PostgresDatabase
from tablewright.log.postgres.inserting import ADD_LEAVES, ADD_PUBLIC_KEY, creation, leaf_columns
from tablewright.log.postgres.pool import Connection
from tablewright.log.postgres.schema import DURABLY, allow_updating_identity
from tablewright.log.tables import BY_POSITION, OF_A_GAME, anything_in, next_remains
from tablewright.log.values import NOTHING_DERIVED, Derived, Identity, StoredGame, WholeGame
from tablewright.record.chain import Link


class PostgresMaintenance(Part[PostgresDatabase], Maintenance):
    def refile(
        self,
        game: StoredGame,
        links: Sequence[Link],
        entries_read: int,
        derived: Derived = NOTHING_DERIVED,
    ) -> bool:
        with self._db.pool.long_transaction() as connection:
            connection.execute("LOCK tablewright.entries IN EXCLUSIVE MODE")
            count = "SELECT count(*) FROM tablewright.entries WHERE game_id = %s"
            if connection.execute(count, [game.game_id]).fetchall() != [(entries_read,)]:
                return False
            for table in OF_A_GAME:
                connection.execute(
                    f"DELETE FROM tablewright.{table} WHERE game_id = %s", [game.game_id]
                )
            [(is_ours, *_)] = connection.execute(
                *creation(self._db.identity, [WholeGame(game, links, derived)])
            )
            if not is_ours:
                raise self._db.replaced()
        return True

    def clear_remains(self, game_id: str) -> bool:
        return any(
            self._db.write(
                f"DELETE FROM {table} WHERE {next_remains(table, '%(id)s')} RETURNING true",
                {"id": game_id},
            )
            for table in (f"tablewright.{name}" for name in BY_POSITION)
        )

    @contextmanager
    def fill(self, identity: Identity) -> Iterator[Filling]:
        # Before the lock, which holds up servers.
        if self._db.query(anything_in(self._db.tables)):
            raise not_empty(self._db.location)
        with self._db.pool.long_transaction() as connection:
            connection.execute("LOCK tablewright.games IN EXCLUSIVE MODE")
            if connection.execute(anything_in(self._db.tables)).rowcount:
                raise not_empty(self._db.location)
            allow_updating_identity(connection)
            if not connection.execute(
                "UPDATE tablewright.identity SET log_id = %s, salt = %s WHERE log_id = %s",
                (identity.log_id, identity.salt, self._db.identity.log_id),
            ).rowcount:
                raise self._db.replaced()
            connection.execute("DELETE FROM tablewright.heartbeat")
            connection.execute("DELETE FROM tablewright.downtimes")
            connection.execute(f"SELECT {DURABLY}")
            yield _Filling(connection, identity)
        self._db.identity = identity


class _Filling(Filling):
    def __init__(self, connection: Connection, identity: Identity) -> None:
        self._connection = connection
        self._identity = identity

    def add_leaves(self, rows: Sequence[LeafRow]) -> None:
        self._connection.execute(ADD_LEAVES, leaf_columns(rows))

    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None:
        self._connection.execute(*creation(self._identity, [WholeGame(game, links, derived)]))

    def remove_game(self, game_id: str) -> bool:
        removals = [f"DELETE FROM tablewright.{table} WHERE game_id = %s" for table in OF_A_GAME]
        return sum(self._connection.execute(each, [game_id]).rowcount for each in removals) > 0

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._connection.execute(ADD_PUBLIC_KEY, (key_id, public_key))
