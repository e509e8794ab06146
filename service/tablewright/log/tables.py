"""The tables to read from, in SQL that both stores share. It lets one query read either schema."""

from typing import Final, NamedTuple

OF_A_GAME: Final = ("games", "entries", "due", "snapshots", "leaf_queue", "imports")
"""The tables that hold nothing of a game once it is removed. Its leaves stay."""
BY_POSITION: Final = ("entries", "snapshots")
REMOVED_AT_ONCE: Final = 256
"""The positions of a game that one write removes, so that it holds up no move for long."""


class Tables(NamedTuple):
    """Each can follow FROM, and must be given a name with AS."""

    games: str
    entries: str
    due: str
    snapshots: str
    leaves: str
    leaf_queue: str
    imports: str


def tables_of(prefix: str, schema_version: int) -> Tables:
    """An older schema reads as if no game had an owner, and the later tables were empty."""
    tables = Tables(*(prefix + name for name in Tables._fields))
    no_rows = f"FROM {prefix}entries WHERE false"
    if schema_version < 4:
        text = "CAST('' AS text)"
        tables = tables._replace(
            leaves=f"""(SELECT position, game_id, {text} AS owner, entry AS leaf, hash AS hashes,
                {text} AS head {no_rows})""",
            leaf_queue=f"(SELECT game_id, {text} AS kind, 0 AS queued_ms {no_rows})",
            imports=f"(SELECT game_id, entry AS proof {no_rows})",
        )
    if schema_version < 3:
        tables = tables._replace(
            snapshots=f"(SELECT game_id, position, entry AS content {no_rows})"
        )
    if schema_version < 2:
        tables = tables._replace(
            games=f"(SELECT game_id, created_ms, seed, CAST('' AS text) AS owner FROM {prefix}games)",
            due=f"(SELECT game_id, position, 0 AS duty, 0 AS time_ms {no_rows})",
        )
    return tables


def removed_first(table: str) -> str:
    """A condition for the rows that go with a game's `archived` leaf. The others are its remains."""
    return f"position < {REMOVED_AT_ONCE}" if table in BY_POSITION else "true"


def next_remains(table: str, game_id: str) -> str:
    """A condition. The earliest go first, so no place behind an entry is ever free for another."""
    return f"""game_id = {game_id} AND position <= (SELECT max(position) FROM (
        SELECT position FROM {table} WHERE game_id = {game_id} ORDER BY position LIMIT {REMOVED_AT_ONCE}
    ) AS earliest)"""


def anything_in(tables: Tables) -> str:
    """A query that gives a row unless the log is empty. One whose games are all archived is not."""
    return f"""SELECT 1 WHERE EXISTS (SELECT 1 FROM {tables.games} AS games)
        OR EXISTS (SELECT 1 FROM {tables.leaves} AS leaves)"""
