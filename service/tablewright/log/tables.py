"""The tables to read from, in SQL that both stores share. It lets one query read either schema."""

from typing import NamedTuple


class Tables(NamedTuple):
    """Each can follow FROM, and must be given a name with AS."""

    games: str
    entries: str
    due: str
    snapshots: str


def tables_of(prefix: str, schema_version: int) -> Tables:
    """An older schema reads as if no game had an owner, and the later tables were empty."""
    tables = Tables(*(prefix + name for name in Tables._fields))
    no_rows = f"FROM {prefix}entries WHERE false"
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
