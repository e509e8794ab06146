"""What an audit has seen, kept until it can be compared with a ledger.

The games come first, so that the ledger is no older than any of them. There may be millions, so the notes
are in a temporary SQLite database, which goes to disk once it outgrows its cache.
"""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from typing import Any, Final, NamedTuple

from tablewright.audit.kept_heads import KeptHead
from tablewright.audit.verdict import Verdict
from tablewright.checks.leaves import Ends
from tablewright.ledger.heads import read_head
from tablewright.ledger.leaves import GameLeaf, Kind

_TABLES: Final = """
    CREATE TABLE games (
        game_id, source, may_lag, is_live, first_hash, last_hash, entries, event, is_over
    );
    CREATE INDEX games_by_id ON games (game_id);
    CREATE TABLE heads (size, note, place, PRIMARY KEY (size, note)) WITHOUT ROWID;
    CREATE TABLE leaves (kind, game_id, entry_hash, event);
    CREATE INDEX leaves_by_game ON leaves (game_id);
"""


class SoundGame(NamedTuple):
    source: str
    may_lag: bool
    """Whether some of its leaves were still queued."""
    is_live: bool
    ends: Ends


class Pairing(NamedTuple):
    game_id: str
    leaves: list[GameLeaf]
    copies: list[SoundGame]
    """Several sources may hold it, or none."""


class Notes:
    def __init__(self, tables: str) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(tables)

    def close(self) -> None:
        self._db.close()

    def _execute(self, statement: str, values: Any = ()) -> sqlite3.Cursor:
        try:
            return self._db.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise OSError(f"Cannot keep the audit's notes in a temporary file: {error}") from None


class Notebook(Notes):
    def __init__(self) -> None:
        super().__init__(_TABLES)

    def add_game(self, verdict: Verdict) -> None:
        """One that is unsound, or that nobody vouches for, is no evidence of anything."""
        if verdict.ends is not None and verdict.standing() == "sound":
            source = stored(verdict.source or "")
            row = verdict.game_id, source, verdict.is_queued, verdict.is_live, *verdict.ends
            self._execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def add_head(self, kept: KeptHead) -> None:
        row = kept.head.tree.size, stored(kept.head.note), stored(kept.place)
        self._execute("INSERT OR IGNORE INTO heads VALUES (?, ?, ?)", row)

    def heads(self) -> Iterator[KeptHead]:
        """In order of size."""
        for note, place in self._execute("SELECT note, place FROM heads ORDER BY size, note"):
            if head := read_head(text_of(note)):
                yield KeptHead(text_of(place), head)

    def forget_leaves(self) -> None:
        self._execute("DELETE FROM leaves")

    def add_leaf(self, leaf: GameLeaf, is_wanted: bool) -> None:
        """It is noted only if it is wanted, or if its game is."""
        self._execute(
            """INSERT INTO leaves SELECT :kind, :game_id, :entry_hash, :event
            WHERE :is_wanted OR EXISTS (SELECT 1 FROM games WHERE game_id = :game_id)""",
            leaf._asdict() | {"is_wanted": is_wanted},
        )

    def pairings(self) -> Iterator[Pairing]:
        """For each game or leaf that is noted, in order of id."""
        ids = "SELECT game_id FROM games UNION ALL SELECT game_id FROM leaves ORDER BY game_id"
        for (game_id,), _ in groupby(self._execute(ids)):
            leaves = self._execute("SELECT * FROM leaves WHERE game_id = ?", [game_id])
            games = self._execute("SELECT * FROM games WHERE game_id = ?", [game_id])
            yield Pairing(
                game_id,
                [GameLeaf(Kind(kind), *rest) for kind, *rest in leaves],
                [
                    SoundGame(text_of(source), may_lag, is_live, Ends(*ends))
                    for _, source, may_lag, is_live, *ends in games
                ],
            )


def stored(text: str) -> bytes:
    """A file's name may be no Unicode."""
    return text.encode(errors="surrogatepass")


def text_of(data: bytes) -> str:
    return data.decode(errors="surrogatepass")
