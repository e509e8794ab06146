"""The store that many replicas share. Each write is one statement, and so one round trip."""

import threading
from collections.abc import Sequence
from typing import Final

from tablewright.log.listening import Audience
from tablewright.log.postgres.catalogue import PostgresCatalogue
from tablewright.log.postgres.cells import SIGNED
from tablewright.log.postgres.database import PostgresDatabase
from tablewright.log.postgres.heartbeat import PostgresHeartbeat
from tablewright.log.postgres.inserting import ADD_PUBLIC_KEY, compare_and_append, creation
from tablewright.log.postgres.ledger import PostgresLedger
from tablewright.log.postgres.listener import listen
from tablewright.log.postgres.maintenance import PostgresMaintenance
from tablewright.log.postgres.schedule import PostgresSchedule
from tablewright.log.postgres.snapshots import PostgresSnapshots
from tablewright.log.store import Store
from tablewright.log.values import PAGE, Append, StoredGame, WholeGame
from tablewright.record.chain import Link

_LINKS: Final = f"SELECT game_id, position, {SIGNED} FROM tablewright.entries"


class PostgresStore(Store):
    _db: PostgresDatabase

    def __init__(self, url: str, *, writable: bool) -> None:
        self._db = database = PostgresDatabase(url, writable=writable)
        self.catalogue = PostgresCatalogue(database)
        self.heartbeat = PostgresHeartbeat(database)
        self.ledger = PostgresLedger(database)
        self.maintenance = PostgresMaintenance(database)
        self.schedule = PostgresSchedule(database)
        self.snapshots = PostgresSnapshots(database)

    def create_all(self, games: Sequence[WholeGame]) -> bool:
        [(is_ours, created, *_)] = self._db.write(*creation(self._db.identity, games, are_new=True))
        if not is_ours:
            raise self._db.replaced()
        return bool(created)

    def append(self, appends: Sequence[Append]) -> list[bool]:
        return list(self._db.write(*compare_and_append(appends))[0][0]) if appends else []

    def read(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        return self._links(
            f"{_LINKS} WHERE game_id = %s AND position >= %s::bigint ORDER BY position LIMIT %s::bigint",
            game_id,
            start,
            limit,
        )

    def last(self, game_id: str) -> Link | None:
        links = self._links(
            f"{_LINKS} WHERE game_id = %s AND position >= 0 ORDER BY position DESC LIMIT 1", game_id
        )
        return links[0] if links else None

    def ends(self, game_ids: Sequence[str]) -> list[Link]:
        end = f"{_LINKS} WHERE game_id = id AND position >= 0 ORDER BY position"
        return self._links(
            f"""SELECT ends.* FROM unnest(%b::text[]) AS id,
            LATERAL (({end} LIMIT 1) UNION ALL ({end} DESC LIMIT 1)) AS ends""",
            list(game_ids),
        )

    def heads(self, game_ids: Sequence[str]) -> dict[str, int]:
        rows = self._db.query(
            """SELECT id, (SELECT max(position) FROM tablewright.entries WHERE game_id = id)
            FROM unnest(%b::text[]) AS id""",
            [list(game_ids)],
        )
        return {game_id: head for game_id, head in rows if head is not None}

    def _running_among(self, game_ids: Sequence[str]) -> set[str]:
        # One row, even if none runs, since that is what must be known to be durable.
        [(found,)] = self._db.durable_rows(
            """SELECT ARRAY (SELECT id FROM unnest(%b::text[]) AS id WHERE (
                SELECT bool_or(seed IS NOT NULL) FROM tablewright.games WHERE game_id = id
            ))""",
            [list(game_ids)],
        )
        return set(found)

    def listen(self, audience: Audience, stop: threading.Event) -> None:
        listen(self._db.pool, audience, stop)

    def game(self, game_id: str) -> StoredGame | None:
        rows = self._db.query(f"{self._db.games} WHERE game_id = %s", [game_id])
        return StoredGame(*rows[0]) if rows else None

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._db.write(ADD_PUBLIC_KEY, [key_id, public_key])

    def public_keys(self) -> dict[str, bytes]:
        columns = "coalesce(key_id::text, ''), coalesce(public_key::bytea, '')"
        return dict(self._db.query(f"SELECT {columns} FROM tablewright.public_keys"))

    def _links(self, query: str, *values: object) -> list[Link]:
        return [Link(*row) for row in self._db.durable_rows(query, values)]
