"""The statements that write games and entries to PostgreSQL, with the rows that go with them.

Each has only the parts that its values need, since a part costs time even when it writes nothing.
"""

from collections.abc import Sequence
from functools import cache
from typing import Final, NamedTuple

from tablewright.ledger.leaves import Kind
from tablewright.log.ledger import LeafRow
from tablewright.log.postgres.cells import NOW_MS
from tablewright.log.postgres.listener import CHANNEL
from tablewright.log.postgres.schema import DURABLY, REPLICATED, SCHEMA_VERSION
from tablewright.log.values import Append, Identity, WholeGame, entry_row, rows_of
from tablewright.record.snapshots import Snapshot

ADD_PUBLIC_KEY: Final = f"""
    WITH added AS (INSERT INTO tablewright.public_keys VALUES (%s, %b) ON CONFLICT DO NOTHING)
    SELECT {DURABLY}"""

GIVEN_LEAVES: Final = """SELECT * FROM unnest(
    %(position)b::bigint[], %(game_id)b::text[], %(owner)b::text[], %(leaf)b::bytea[],
    %(hashes)b::bytea[], %(head)b::text[]
) AS given (position, game_id, owner, leaf, hashes, head)"""
ADD_LEAVES: Final = f"INSERT INTO tablewright.leaves {GIVEN_LEAVES}"

_REPLACING_DUE: Final = """ON CONFLICT (game_id) DO UPDATE SET position = excluded.position,
    duty = excluded.duty, time_ms = excluded.time_ms, held_until_ms = 0"""
_REPLACING_SNAPSHOT: Final = (
    "ON CONFLICT (game_id, position) DO UPDATE SET content = excluded.content"
)

_TYPES: Final = {
    "games": "text bigint bytea text",
    "entries": "text integer bytea bytea bytea",
    "leaf_queue": "text text",
    "due": "text integer integer bigint",
    "snapshots": "text integer bytea",
    "imports": "text bytea",
}
"""Of the columns of `NewRows`."""
_GO_IN: Final = "EXISTS (TABLE first)"
# The first game's row settles a race with another replica, which may be adding more games or fewer.
_ADD_GAMES: Final = f"""
    WITH ours AS (SELECT FROM tablewright.identity WHERE log_id = %(log_id)b),
    given AS (SELECT * FROM {{}} WITH ORDINALITY AS given (id, created_ms, seed, owner, turn)),
    first AS (
        INSERT INTO tablewright.games SELECT id, created_ms, seed, owner FROM given, ours
        WHERE turn = 1 AND NOT EXISTS (SELECT FROM given WHERE
            (SELECT true FROM tablewright.games WHERE game_id = id LIMIT 1)
            OR %(are_new)s AND (SELECT true FROM tablewright.leaves WHERE game_id = id LIMIT 1)
        ) ON CONFLICT DO NOTHING RETURNING game_id
    ), others AS (
        INSERT INTO tablewright.games SELECT id, created_ms, seed, owner FROM given
        WHERE turn > 1 AND {_GO_IN}
    )"""
_ADD_WITH_GAMES: Final = {
    "entries": f"SELECT *, {SCHEMA_VERSION} FROM {{}} WHERE {_GO_IN}",
    "leaf_queue": f"""SELECT *, {NOW_MS} FROM {{}} AS due (id, kind) WHERE {_GO_IN} AND (
        SELECT true FROM tablewright.leaves
        WHERE game_id = id AND position(convert_to(kind || ' ', 'UTF8') IN leaf) = 1 LIMIT 1
    ) IS NULL ON CONFLICT DO NOTHING""",
    "due": f"SELECT *, 0 FROM {{}} WHERE {_GO_IN} {_REPLACING_DUE}",
    "snapshots": f"SELECT * FROM {{}} WHERE {_GO_IN} {_REPLACING_SNAPSHOT}",
    "imports": f"""SELECT * FROM {{}} WHERE {_GO_IN}
        ON CONFLICT (game_id) DO UPDATE SET proof = excluded.proof""",
}
_CREATED: Final = f"""
    SELECT EXISTS (TABLE ours), {_GO_IN}, {DURABLY},
        CASE WHEN NOT {_GO_IN} THEN {REPLICATED} END"""


class _Part(NamedTuple):
    """Of an append: the columns that it adds to the batch, and what it writes."""

    columns: tuple[str, ...]
    write: str


# IS TRUE has the hashes looked up in a hash table, where a join might compare every pair.
_WENT_IN: Final = "(hash IN (SELECT hash FROM inserted)) IS TRUE"

# An insert waits for another replica's insert at the same position. All insert in one order, so no two
# can wait for each other. Only the one that has inserted a game's entry goes on to lock the game's other
# rows. For those it may wait for a claim, which waits for nothing.
#
# A place that is seen to be taken is not tried: the insert would wait for a game's removal, and go in.
_ENTRIES: Final = _Part(
    (
        "game_id text",
        "position integer",
        "entry bytea",
        "signature bytea",
        "hash bytea",
        "previous bytea",
    ),
    f"""inserted AS (
        INSERT INTO tablewright.entries
        SELECT game_id, position, entry, signature, hash, {SCHEMA_VERSION} FROM batch
        WHERE previous = (
            SELECT hash FROM tablewright.entries
            WHERE game_id = batch.game_id AND position BETWEEN batch.position - 1 AND batch.position
            ORDER BY position DESC LIMIT 1
        )
        ORDER BY game_id COLLATE "C", position, turn
        ON CONFLICT DO NOTHING RETURNING game_id, position, hash
    )""",
)
_ENDINGS: Final = _Part(
    ("ends_game boolean",),
    f"""ended AS (
        UPDATE tablewright.games SET seed = NULL
        WHERE game_id = ANY (ARRAY (SELECT game_id FROM batch WHERE ends_game AND {_WENT_IN}))
        RETURNING game_id
    ), queued AS (
        INSERT INTO tablewright.leaf_queue SELECT game_id, '{Kind.END}', {NOW_MS} FROM ended
        ON CONFLICT DO NOTHING
    )""",
)
_CLEARED_DUE: Final = _Part(
    ("clears_due boolean",),
    f"""cleared AS (
        DELETE FROM tablewright.due
        WHERE game_id = ANY (ARRAY (SELECT game_id FROM batch WHERE clears_due AND {_WENT_IN}))
    )""",
)
# A batch may hold an entry twice, and no statement may replace a row twice.
_NEW_DUE: Final = _Part(
    ("duty integer", "time_ms bigint"),
    f"""due AS (
        INSERT INTO tablewright.due
        SELECT DISTINCT ON (game_id COLLATE "C") game_id, position, duty, time_ms, 0 FROM batch
        WHERE duty IS NOT NULL AND {_WENT_IN} ORDER BY game_id COLLATE "C", position DESC, turn
        {_REPLACING_DUE}
    )""",
)
_SNAPSHOTS: Final = _Part(
    ("snapshot bytea",),
    f"""snapshots AS (
        INSERT INTO tablewright.snapshots
        SELECT DISTINCT ON (game_id, position) game_id, position, snapshot FROM batch
        WHERE snapshot IS NOT NULL AND {_WENT_IN} ORDER BY game_id, position, turn
        {_REPLACING_SNAPSHOT}
    )""",
)


def creation(
    identity: Identity, games: Sequence[WholeGame], *, are_new: bool = False
) -> tuple[str, dict[str, object]]:
    """Its one row tells whether the log has that identity, and whether the games went in.

    Games that `are_new` may take no id that the ledger has. Any leaf that they lack is queued.
    """
    tables = {name: rows for name, rows in rows_of(games)._asdict().items() if rows}
    values: dict[str, object] = {"log_id": identity.log_id, "are_new": are_new}
    for name, rows in tables.items():
        for number, column in enumerate(zip(*rows, strict=True)):
            values[f"{name}_{number}"] = list(column)
    return _creation_statement(*tables), values


def leaf_columns(rows: Sequence[LeafRow]) -> dict[str, object]:
    """The values of GIVEN_LEAVES."""
    return {name: [getattr(row, name) for row in rows] for name in LeafRow._fields}


def compare_and_append(appends: Sequence[Append]) -> tuple[str, list[object]]:
    """Its one row starts with an array, which tells for each entry whether it is in the log.

    It sends one notification of the entries that went in: GAME_ID:POSITION, joined by spaces.
    """
    rows = [(*entry_row(each.link), each.previous_hash) for each in appends]
    parts = [_ENTRIES]
    columns: list[object] = [list(column) for column in zip(*rows, strict=True)]
    if any(endings := [each.ends_game for each in appends]):
        parts.append(_ENDINGS)
        columns.append(endings)
    if any(cleared := [each.clears_due() for each in appends]):
        parts.append(_CLEARED_DUE)
        columns.append(cleared)
    if any(dues := [each.new_due() for each in appends]):
        parts.append(_NEW_DUE)
        columns.append([int(due.duty) if due else None for due in dues])
        columns.append([due.time_ms if due else None for due in dues])
    if any(snapshots := [each.snapshot for each in appends]):
        parts.append(_SNAPSHOTS)
        columns.append([each.content if each else None for each in snapshots])
    return _append_statement(*parts), columns


def adding_snapshots(game_id: str, snapshots: Sequence[Snapshot]) -> tuple[str, list[object]]:
    statement = f"""INSERT INTO tablewright.snapshots
        SELECT game_id, given.*
        FROM (SELECT game_id FROM tablewright.games WHERE game_id = %s LIMIT 1) AS game,
            unnest(%b::integer[], %b::bytea[]) AS given {_REPLACING_SNAPSHOT}"""
    return statement, [game_id, *_columns_of(snapshots)]


def _columns_of(snapshots: Sequence[Snapshot]) -> tuple[list[int], list[bytes]]:
    """In order and once each, so that two replicas which add the same ones cannot deadlock."""
    contents = dict(snapshots)
    positions = sorted(contents)
    return positions, [contents[position] for position in positions]


@cache
def _creation_statement(*tables: str) -> str:
    def rows(table: str) -> str:
        kinds = enumerate(_TYPES[table].split())
        return f"unnest({', '.join(f'(SELECT %({table}_{n})b::{kind}[])' for n, kind in kinds)})"

    parts = [
        f"new_{table} AS (INSERT INTO tablewright.{table} {select.format(rows(table))})"
        for table, select in _ADD_WITH_GAMES.items()
        if table in tables
    ]
    return ", ".join([_ADD_GAMES.format(rows("games")), *parts]) + _CREATED


@cache
def _append_statement(*parts: _Part) -> str:
    """A subquery hides each array's length. Seeing it, PostgreSQL would plan every small batch anew."""
    columns = [column.split() for part in parts for column in part.columns]
    return f"""
    WITH batch AS (
        SELECT * FROM unnest({", ".join(f"(SELECT %b::{kind}[])" for _, kind in columns)})
        WITH ORDINALITY AS batch ({", ".join(name for name, _ in columns)}, turn)
    ), {", ".join(part.write for part in parts)}
    SELECT ARRAY (
        SELECT {_WENT_IN} OR hash IS NOT DISTINCT FROM (
            SELECT hash FROM tablewright.entries WHERE game_id = batch.game_id AND position = batch.position
        ) FROM batch ORDER BY turn
    ), {DURABLY}, CASE WHEN NOT EXISTS (TABLE inserted) THEN {REPLICATED} END, (
        SELECT pg_notify('{CHANNEL}', string_agg(game_id || ':' || position, ' '))::text
        FROM inserted HAVING count(*) > 0
    )"""
