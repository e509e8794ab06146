"""SQL for reading a cell. In a log that is damaged or tampered with, any may hold any type, or NULL."""

from typing import Final

# A text's length stops at a NUL, and so does GLOB.
IS_ID: Final = """(typeof(game_id) = 'text' AND length(game_id) = 32
    AND length(CAST(game_id AS BLOB)) = 32 AND game_id NOT GLOB '*[^0-9a-f]*')"""
IS_PLACED: Final = "typeof(position) = 'integer'"
SAYS_ARCHIVED: Final = "CAST(leaf AS TEXT) GLOB 'archived *'"

NOW_MS: Final = "CAST(round((julianday('now') - julianday('1970-01-01')) * 864e5) AS INTEGER)"

OWNER: Final = """CASE WHEN typeof(owner) = 'text' AND length(owner) <= 256
    AND NOT instr(CAST(owner AS BLOB), x'00') THEN owner ELSE '' END"""
"""What can be no key's name is nobody's. PostgreSQL would refuse a copy of it."""


def typed(**columns: str) -> str:
    return ", ".join(f"CAST(ifnull({name}, '') AS {kind})" for name, kind in columns.items())


def if_of_type(name: str, kind: str) -> str:
    """For a column that is compared, where a cast would hide why it never matches."""
    return f"CASE typeof({name}) WHEN '{kind}' THEN {name} END"


def in_one_row(columns: str, rows: str) -> str:
    """A JSON array of arrays, in any order. Each row of a result costs a hand-over of Python's lock."""
    return f"SELECT json_group_array(json_array({columns})) FROM ({rows})"
