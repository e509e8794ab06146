"""The embedded store."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from tablewright.log.chain import Link
from tablewright.log.rows import (
    GameRows,
    Strays,
    game_rows,
    starting_with,
    strays_among,
    strays_query,
)
from tablewright.log.sqlite import file as sqlite_file
from tablewright.log.sqlite.writer import Writer
from tablewright.log.store import (
    NOTHING_DERIVED,
    PAGE,
    PROBE_BYTES,
    Append,
    Derived,
    Filling,
    Identity,
    LogUnavailable,
    LogUnreadable,
    Store,
    StoredGame,
    is_id_prefix,
    not_empty,
)


def _typed(**columns: str) -> str:
    """In a log that is damaged or tampered with, any column may hold any type, or NULL."""
    return ", ".join(f"CAST(ifnull({name}, '') AS {kind})" for name, kind in columns.items())


def _if_of_type(name: str, kind: str) -> str:
    """For a column that is compared, where a cast would hide why it never matches."""
    return f"CASE typeof({name}) WHEN '{kind}' THEN {name} END"


# A text's length stops at a NUL, and so does GLOB.
_IS_ID = """(typeof(game_id) = 'text' AND length(game_id) = 32
    AND length(CAST(game_id AS BLOB)) = 32 AND game_id NOT GLOB '*[^0-9a-f]*')"""
_IS_PLACED = "typeof(position) = 'integer'"
_LINKS = f"""SELECT position, {_typed(entry="BLOB", signature="BLOB")}
    FROM entries WHERE game_id = ? AND {_IS_PLACED}"""
_ROWS = f"""SELECT {_if_of_type("created_ms", "integer")}, CAST(seed AS BLOB), NULL, NULL
    FROM games WHERE game_id = ?1
    UNION ALL SELECT * FROM (
        SELECT {_if_of_type("position", "integer")}, {_typed(entry="BLOB", signature="BLOB")},
            {_if_of_type("hash", "blob")}
        FROM entries WHERE game_id = ?1 ORDER BY position LIMIT ?2
    )"""
_GAMES = f"SELECT {_typed(game_id='TEXT', created_ms='INTEGER')}, CAST(seed AS BLOB) FROM games"
_IDENTITY = f"SELECT {_typed(log_id='BLOB', salt='BLOB')} FROM identity"
_PUBLIC_KEYS = f"SELECT {_typed(key_id='TEXT', public_key='BLOB')} FROM public_keys"
_ADD_PUBLIC_KEY = "INSERT OR IGNORE INTO public_keys VALUES (?, ?)"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@cache
def _compare_and_append(rows: int) -> str:
    """One statement for a whole batch, since each costs a hand-over of the interpreter's lock."""
    return f"""INSERT OR IGNORE INTO entries
        SELECT column1, column2, column3, column4, column5
        FROM (VALUES {", ".join(["(?, ?, ?, ?, ?, ?)"] * rows)})
        WHERE column6 = (SELECT hash FROM entries WHERE game_id = column1 AND position = column2 - 1)"""


def _row(link: Link) -> tuple[str, int, bytes, bytes, bytes]:
    return link.game_id, link.position, link.entry, link.signature, link.hash()


def _insert_game(writer: sqlite3.Cursor, game: StoredGame, links: Sequence[Link]) -> bool:
    if not writer.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", game[:3]).rowcount:
        return False
    writer.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", map(_row, links))
    return True


class _Filling(Filling):
    def __init__(self, writer: sqlite3.Cursor) -> None:
        self._writer = writer

    def add_game(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> None:
        _insert_game(self._writer, game, links)

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        self._writer.execute(_ADD_PUBLIC_KEY, (key_id, public_key))


class SqliteStore(Store):
    def __init__(self, path: Path, *, writable: bool, even_if_moved: bool = False) -> None:
        self.location = str(path)
        self._read_lock = threading.Lock()
        self._writer: Writer | None = None
        self._reader: sqlite_file.Reader | None = None
        try:
            with self._translating_errors():
                self._writer = Writer(path, even_if_moved=even_if_moved) if writable else None
                # A connection of its own, so that reads never wait for a write's fsync.
                self._reader = sqlite_file.Reader(path)
            identities = self._query(_IDENTITY)
            if len(identities) != 1:
                raise LogUnreadable(f"The log {path} is damaged: it has lost its identity.")
            self.identity = Identity(*identities[0])
        except BaseException:
            self.close()
            raise

    def create(
        self, game: StoredGame, links: Sequence[Link], derived: Derived = NOTHING_DERIVED
    ) -> bool:
        with self._writing() as writer:
            return _insert_game(writer, game, links)

    def append(self, appends: Sequence[Append]) -> list[bool]:
        if not appends:
            return []
        statement = _compare_and_append(len(appends))
        values = [value for each in appends for value in (*_row(each.link), each.previous_hash)]
        endings = [each.link for each in appends if each.ends_game]
        with self._writing() if endings else self._writing(statement, values) as writer:
            inserted = (writer.execute(statement, values) if endings else writer).rowcount
            for link in endings:
                if self._holds(writer, link):
                    writer.execute(
                        "UPDATE games SET seed = NULL WHERE game_id = ?", (link.game_id,)
                    )
            return [inserted == len(appends) or self._holds(writer, each.link) for each in appends]

    def read(self, game_id: str, start: int, limit: int = PAGE) -> list[Link]:
        rows = self._query(
            f"{_LINKS} AND position >= ? ORDER BY position LIMIT ?", game_id, start, limit
        )
        return [Link(game_id, position, entry, signature) for position, entry, signature in rows]

    def last(self, game_id: str) -> Link | None:
        rows = self._query(f"{_LINKS} ORDER BY position DESC LIMIT 1", game_id)
        return Link(game_id, *rows[0]) if rows else None

    def ends(self, game_ids: Sequence[str]) -> list[Link]:
        firsts = [link for game_id in game_ids for link in self.read(game_id, 0, 1)]
        return [*firsts, *filter(None, map(self.last, game_ids))]

    def heads(self, game_ids: Sequence[str]) -> dict[str, int]:
        # One row, for the same reason as in _compare_and_append.
        [(heads,)] = self._query(
            f"""SELECT json_group_object(
                value, (SELECT max(position) FROM entries WHERE game_id = value AND {_IS_PLACED})
            ) FROM json_each(?)""",
            json.dumps(list(game_ids)),
        )
        return {game_id: head for game_id, head in json.loads(heads).items() if head is not None}

    def game(self, game_id: str) -> StoredGame | None:
        rows = self._query(f"{_GAMES} WHERE game_id = ?", game_id)
        return StoredGame(*rows[0]) if rows else None

    def games(self, prefix: str = "", running_only: bool = False) -> Iterator[StoredGame]:
        if not is_id_prefix(prefix):
            return
        # The + keeps SQLite from walking through all games by age to find those with a prefix.
        age = "+created_ms" if prefix else "created_ms"
        wanted = f"{_GAMES} WHERE {_IS_ID} AND {starting_with(prefix)}"
        wanted += " AND seed IS NOT NULL" if running_only else ""
        query = f"""{wanted} AND typeof(created_ms) = 'integer' AND ({age}, game_id) > (?, ?)
            ORDER BY {age}, game_id LIMIT {PAGE}"""
        after = (-(2**63), "")
        while page := [StoredGame(*row) for row in self._query(query, *after)]:
            if (page[-1].created_ms, page[-1].game_id) <= after:
                raise LogUnreadable(
                    f"The log {self.location} is damaged: its games are out of order."
                )
            yield from page
            after = page[-1].created_ms, page[-1].game_id
        undated = self._query(f"{wanted} AND typeof(created_ms) <> 'integer' ORDER BY +game_id")
        yield from map(StoredGame._make, undated)

    def count_games(self) -> int:
        # No index holds the seed, so this reads the table itself.
        return int(self._query(f"SELECT count(typeof(seed)) FROM games WHERE {_IS_ID}")[0][0])

    def strays(self, prefix: str = "") -> Strays:
        if not is_id_prefix(prefix):
            return Strays([], 0)
        return strays_among(self._query(strays_query("", _IS_ID, prefix)))

    def rows_of(self, game_id: str, limit: int = 2**62) -> GameRows:
        return game_rows(game_id, self._query(_ROWS, game_id, limit))

    def refile(self, game: StoredGame, links: Sequence[Link], entries_read: int) -> bool:
        with self._writing() as writer:
            writer.execute("DELETE FROM games WHERE game_id = ?", (game.game_id,))
            gone = writer.execute("DELETE FROM entries WHERE game_id = ?", (game.game_id,)).rowcount
            if gone == entries_read and _insert_game(writer, game, links):
                return True
            writer.connection.rollback()
            return False

    def add_public_key(self, key_id: str, public_key: bytes) -> None:
        with self._writing() as writer:
            writer.execute(_ADD_PUBLIC_KEY, (key_id, public_key))

    def public_keys(self) -> dict[str, bytes]:
        return dict(self._query(_PUBLIC_KEYS))

    @contextmanager
    def fill(self, identity: Identity) -> Iterator[Filling]:
        if self._query(f"{_GAMES} LIMIT 1"):  # The clearer of two refusals, for a log in service.
            raise not_empty(self.location)
        self._shut_others_out()
        with self._writing() as writer:
            if self._query(f"{_GAMES} LIMIT 1"):
                raise not_empty(self.location)
            writer.execute(
                "UPDATE identity SET log_id = ?, salt = ?", (identity.log_id, identity.salt)
            )
            yield _Filling(writer)
        self.identity = identity

    def mark_as_backup(self) -> None:
        """From then on it cannot be opened for writing."""
        with self._writing() as writer:
            writer.execute("UPDATE identity SET is_backup = 1")

    def check(self) -> None:
        if self._writer is not None:
            # Taking the lock shows that nobody else holds it, and writes nothing.
            with self._writing() as writer:
                if self._writer.has_failed:
                    writer.execute("INSERT INTO probe VALUES (randomblob(?))", (PROBE_BYTES,))
                    writer.execute("DELETE FROM probe")
                    writer.connection.commit()
                    self._writer.has_failed = False
        self._query("SELECT 1 FROM identity")

    def close(self) -> None:
        """The last to close folds the journal in, if it is the writer. A damaged one is kept out."""
        is_damaged = self._writer is not None and self._writer.is_overwritten()
        parts = [self._writer, self._reader] if is_damaged else [self._reader, self._writer]
        with self._read_lock:
            for part in filter(None, parts):
                part.close()

    def _shut_others_out(self) -> None:
        assert self._writer is not None, "the log was opened for reading"
        with self._read_lock, self._translating_errors():
            if self._reader is not None:
                self._reader.close()
                self._reader = None
            self._writer.shut_others_out()

    @staticmethod
    def _holds(writer: sqlite3.Cursor, link: Link) -> bool:
        query = "SELECT hash FROM entries WHERE game_id = ? AND position = ?"
        return writer.execute(query, (link.game_id, link.position)).fetchall() == [(link.hash(),)]

    def _query(self, query: str, *values: object) -> list[Any]:
        with self._read_lock, self._translating_errors():
            if self._reader is None:
                assert self._writer is not None  # It has shut all others out, the reader too.
                return self._writer.connection.execute(query, values).fetchall()
            try:
                return self._reader.execute(query, values)
            finally:
                if self._writer is not None:  # What a server reads, it tells.
                    self._writer.check_files()

    @contextmanager
    def _writing(self, *first: Any) -> Iterator[sqlite3.Cursor]:
        assert self._writer is not None, "the log was opened for reading"
        with self._translating_errors(), self._writer.writing(*first) as cursor:
            yield cursor

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise LogUnreadable(f"There is no log at {self.location}.") from None
        except OSError as error:
            raise LogUnavailable(
                f"Cannot open the log {self.location}: {error.strerror}."
            ) from None
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _DAMAGE:
                raise LogUnreadable(
                    f"The log {self.location} is cut off or damaged: {error}."
                ) from None
            raise LogUnavailable(f"The log {self.location} is unavailable: {error}.") from None
