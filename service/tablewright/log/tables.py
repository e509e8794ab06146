"""The tables to read from, in SQL that both stores share. It lets one query read either schema."""

from typing import NamedTuple


class Tables(NamedTuple):
    """Each can follow FROM, and must be given a name with AS."""

    games: str
    entries: str
    due: str
    checkpoints: str


def tables_of(prefix: str, keeps_derived: bool) -> Tables:
    """Schema 1 reads as if no game had an owner, and the later tables were empty."""
    if keeps_derived:
        return Tables(*(prefix + name for name in Tables._fields))
    no_rows = f"FROM {prefix}entries WHERE false"
    return Tables(
        games=f"(SELECT game_id, created_ms, seed, CAST('' AS text) AS owner FROM {prefix}games)",
        entries=f"{prefix}entries",
        due=f"(SELECT game_id, position, 0 AS duty, 0 AS time_ms {no_rows})",
        checkpoints=f"(SELECT game_id, position, entry AS content {no_rows})",
    )
