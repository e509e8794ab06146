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
from tablewright.log.values import Append, Derived, Identity, StoredGame, leaves_due
from tablewright.record.chain import Link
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

_ITS_LEAVES: Final = "SELECT FROM tablewright.leaves WHERE leaves.game_id = %(game_id)s::text"
_ITS_ROW: Final = "SELECT FROM tablewright.games WHERE games.game_id = %(game_id)s::text"
_CREATE: Final = f"""
    WITH ours AS (SELECT FROM tablewright.identity WHERE log_id = %(log_id)b),
    game AS (
        INSERT INTO tablewright.games
        SELECT %(game_id)s::text, %(created_ms)s::bigint, %(seed)b::bytea, %(owner)s::text
        FROM ours WHERE (NOT %(is_new)s OR NOT EXISTS ({_ITS_LEAVES})) AND NOT EXISTS ({_ITS_ROW})
        ON CONFLICT DO NOTHING RETURNING game_id
    ), queued AS (
        INSERT INTO tablewright.leaf_queue
        SELECT game_id, kind, {NOW_MS} FROM game, unnest(%(kinds)b::text[]) AS kind
        WHERE NOT EXISTS ({_ITS_LEAVES} AND position(convert_to(kind || ' ', 'UTF8') IN leaf) = 1)
        ON CONFLICT DO NOTHING
    ), entries AS (
        INSERT INTO tablewright.entries SELECT *, {SCHEMA_VERSION} FROM game, unnest(
            %(positions)b::integer[], %(entries)b::bytea[], %(signatures)b::bytea[], %(hashes)b::bytea[]
        )
    )"""
_CREATE_DUE: Final = f""", due AS (
        INSERT INTO tablewright.due
        SELECT game_id, %(position)s::integer, %(duty)s::integer, %(time_ms)s::bigint, 0 FROM game
        {_REPLACING_DUE}
    )"""
_CREATE_SNAPSHOTS: Final = f""", snapshots AS (
        INSERT INTO tablewright.snapshots
        SELECT * FROM game, unnest(%(snapshot_positions)b::integer[], %(contents)b::bytea[])
        {_REPLACING_SNAPSHOT}
    )"""
_CREATE_IMPORT: Final = """, imported AS (
        INSERT INTO tablewright.imports SELECT game_id, %(proof)b::bytea FROM game
        ON CONFLICT (game_id) DO UPDATE SET proof = excluded.proof
    )"""
_CREATED: Final = f"""
    SELECT EXISTS (TABLE ours), EXISTS (TABLE game), {DURABLY},
        CASE WHEN NOT EXISTS (TABLE game) THEN {REPLICATED} END"""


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
    identity: Identity,
    game: StoredGame,
    links: Sequence[Link],
    derived: Derived,
    *,
    is_new: bool = False,
) -> tuple[str, dict[str, object]]:
    """Its one row tells whether the log has that identity, and whether the game went in.

    A game that `is_new` may not take an id that the ledger has. Any leaf that it lacks is queued.
    """
    statement = _CREATE
    values: dict[str, object] = game._asdict() | {
        "log_id": identity.log_id,
        "is_new": is_new,
        "kinds": [kind.value for kind in leaves_due(game, derived)],
        "positions": [link.position for link in links],
        "entries": [link.entry for link in links],
        "signatures": [link.signature for link in links],
        "hashes": [link.hash() for link in links],
    }
    if due := derived.due:
        statement += _CREATE_DUE
        values |= {"position": links[-1].position, "duty": int(due.duty), "time_ms": due.time_ms}
    if derived.snapshots:
        statement += _CREATE_SNAPSHOTS
        values["snapshot_positions"], values["contents"] = _columns_of(derived.snapshots)
    if derived.imported_proof is not None:
        statement += _CREATE_IMPORT
        values["proof"] = derived.imported_proof
    return statement + _CREATED, values


def leaf_columns(rows: Sequence[LeafRow]) -> dict[str, object]:
    """The values of GIVEN_LEAVES."""
    return {name: [getattr(row, name) for row in rows] for name in LeafRow._fields}


def compare_and_append(appends: Sequence[Append]) -> tuple[str, list[object]]:
    """Its one row starts with an array, which tells for each entry whether it is in the log.

    It sends one notification of the entries that went in: GAME_ID:POSITION, joined by spaces.
    """
    rows = [
        (link.game_id, link.position, link.entry, link.signature, link.hash(), previous)
        for link, previous, *_ in appends
    ]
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
