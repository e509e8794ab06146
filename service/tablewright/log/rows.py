"""A log's rows as they are, for the commands that must account for each. Any cell may hold anything."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from tablewright.ledger.leaves import GameLeaf, Kind, read_leaf
from tablewright.log.tables import Tables
from tablewright.record.chain import Link
from tablewright.record.snapshots import Snapshot


class Listing(NamedTuple):
    created_ms: int | None
    """None is a value of the wrong type."""
    seed: bytes | None
    owner: str


class DueRow(NamedTuple):
    """None is a value of the wrong type."""

    position: int | None
    duty: int | None
    time_ms: int | None


class GameRows:
    """All that a log holds under one id, as it stood at one moment. Nothing in it is believed."""

    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self.listings: list[Listing] = []
        """Its rows in `games`, of which a sound game has one."""
        self.links: list[Link] = []
        """Numbered by the order in which they came."""
        self.labels: list[tuple[int | None, bytes | None]] = []
        """The position and the hash that each is stored under. None is a value of the wrong type."""
        self.due: list[DueRow] = []
        """Its rows in `due`, of which a sound game has one at most."""
        self.snapshots: list[Snapshot] = []
        """In order. A position of the wrong type is given as -1."""
        self.leaves: list[tuple[int, bytes]] = []
        """Each with its position in the ledger, in any order."""
        self.queued: list[str] = []
        """The kinds of its leaves that are still in the queue."""
        self.imported_proof: bytes | None = None
        """None unless it has a row in `imports`."""

    @property
    def owner(self) -> str:
        return self.listings[0].owner if self.listings else ""

    @property
    def seed(self) -> bytes | None:
        return self.listings[0].seed if self.listings else None

    def leaves_by_kind(self) -> dict[Kind, GameLeaf]:
        """The first of each kind, among those that can be read and name this game."""
        leaves = (read_leaf(text) for _, text in sorted(self.leaves, reverse=True))
        return {
            leaf.kind: leaf
            for leaf in leaves
            if isinstance(leaf, GameLeaf) and leaf.game_id == self.game_id
        }

    def is_archived(self) -> bool:
        """Any entries that it still has are remains, which are about to be cleared."""
        return not self.listings and Kind.ARCHIVED in self.leaves_by_kind()

    def proof_to_keep(self) -> bytes | None:
        """Its row of `imports`, unless its leaves say that it should have none, or lacks one."""
        kinds = self.leaves_by_kind().keys() or self.queued
        if Kind.IMPORTED in kinds:
            return self.imported_proof or b""
        return None if kinds else self.imported_proof


class Source(IntEnum):
    """The table that a row of a store's one query is from."""

    ENTRIES = 0
    GAMES = 1
    DUE = 2
    SNAPSHOTS = 3
    LEAVES = 4
    LEAF_QUEUE = 5
    IMPORTS = 6


def game_rows(game_id: str, rows: Iterable[Any]) -> GameRows:
    """Each row is a Source, a position or a time, and then the cells that its table has."""
    game, entries = GameRows(game_id), Source.ENTRIES.value
    for source, number, data, signature, link_hash, owner, duty, time_ms in rows:
        if source == entries:
            game.links.append(Link(game_id, len(game.links), data, signature))
            game.labels.append((number, link_hash))
        elif source == Source.GAMES:
            game.listings.append(Listing(number, data, owner))
        elif source == Source.DUE:
            game.due.append(DueRow(number, duty, time_ms))
        elif source == Source.SNAPSHOTS:
            game.snapshots.append(Snapshot(-1 if number is None else number, data))
        elif source == Source.LEAVES:
            game.leaves.append((-1 if number is None else number, data))
        elif source == Source.LEAF_QUEUE:
            game.queued.append(data.decode(errors="replace"))
        else:
            game.imported_proof = data
    return game


class Strays(NamedTuple):
    """The rows that no walk through the games reaches."""

    unlisted: list[str]
    """The ids that have entries, but no row in `games`."""
    nameless_rows: int
    """How many have no game's id, or are kept beside a game under an id that no game has."""
    archived: Sequence[str] = ()
    """The archived games whose remains are not yet cleared. These are no fault."""


def starting_with(prefix: str) -> str:
    """A condition in SQL, for a prefix that has passed `is_id_prefix`."""
    return f"game_id >= '{prefix}' AND game_id < '{prefix}~'" if prefix else "true"


def statuses(running: bool | None) -> list[str]:
    """Conditions in SQL. Each has indexes of its own, so a list of games takes one scan for each."""
    conditions = {True: "seed IS NOT NULL", False: "seed IS NULL"}
    return list(conditions.values()) if running is None else [conditions[running]]


def strays_query(tables: Tables, is_id: str, says_archived: str, prefix: str) -> str:
    """One statement, so that a game which is created meanwhile is in all tables or in none."""

    def ids_in(table: str) -> str:
        return f"""(
            SELECT game_id, count(*) AS held FROM {table} AS counted
            WHERE {starting_with(prefix)} GROUP BY game_id
        ) AS ids"""

    def not_in(table: str) -> str:
        return f"NOT EXISTS (SELECT 1 FROM {table} AS other WHERE other.game_id = ids.game_id)"

    is_archived = f"""({is_id} AND EXISTS (
        SELECT 1 FROM {tables.leaves} AS leaves WHERE leaves.game_id = ids.game_id AND {says_archived}
    ))"""

    def is_remains(table: str) -> str:
        return is_archived if table == tables.snapshots else "false"

    return " UNION ALL ".join(
        [
            f"""SELECT CASE WHEN {is_id} THEN game_id END, held, {is_archived}
            FROM {ids_in(tables.entries)}
            WHERE NOT {is_id} OR {not_in(tables.games)}""",
            f"""SELECT NULL, count(*), false FROM {tables.games} AS games
            WHERE {starting_with(prefix)} AND NOT {is_id}""",
            *(
                f"""SELECT CASE WHEN {is_remains(table)} THEN game_id END, held, {is_remains(table)}
                FROM {ids_in(table)}
                WHERE NOT {is_id} OR ({not_in(tables.games)} AND {not_in(tables.entries)})"""
                for table in (tables.due, tables.snapshots, tables.leaf_queue, tables.imports)
            ),
        ]
    )


def strays_among(counts: Iterable[Any]) -> Strays:
    """From the rows of `strays_query`."""
    unlisted: list[str] = []
    archived: list[str] = []
    nameless_rows = 0
    for game_id, rows, is_archived in counts:
        if game_id is None:
            nameless_rows += rows
        else:
            (archived if is_archived else unlisted).append(game_id)
    return Strays(sorted(unlisted), nameless_rows, tuple(archived))
