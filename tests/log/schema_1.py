"""A log of schema 1, and the statements with which its release wrote to it."""

from tablewright.log.postgres import schema as postgres_schema
from tablewright.log.sqlite import schema as sqlite_schema
from tablewright.log.values import Identity
from tests.log.chains import SEED, game_id, link

IDENTITY = Identity(b"i" * 16, b"s" * 32)

_POSTGRES_CREATE = """
    WITH game AS (
        INSERT INTO tablewright.games SELECT ?::text, 0::bigint, ?::bytea
        ON CONFLICT DO NOTHING RETURNING game_id
    )
    INSERT INTO tablewright.entries SELECT * FROM game, unnest(
        ?::integer[], ?::bytea[], ?::bytea[], ?::bytea[]
    )"""
_POSTGRES_APPEND = """INSERT INTO tablewright.entries
    SELECT game_id, position, entry, signature, hash
    FROM unnest(?::text[], ?::integer[], ?::bytea[], ?::bytea[], ?::bytea[], ?::bytea[])
        AS batch (game_id, position, entry, signature, hash, previous)
    WHERE previous = (
        SELECT hash FROM tablewright.entries WHERE game_id = batch.game_id AND position = batch.position - 1
    ) ON CONFLICT DO NOTHING"""
_SQLITE_APPEND = """INSERT OR IGNORE INTO entries
    SELECT column1, column2, column3, column4, column5 FROM (VALUES (?, ?, ?, ?, ?, ?))
    WHERE column6 = (SELECT hash FROM entries WHERE game_id = column1 AND position = column2 - 1)"""


def make_tables(database):
    if database.is_postgres:
        database.execute(f"CREATE SCHEMA tablewright; {postgres_schema._MIGRATIONS[0]}")
        database.insert("identity", (IDENTITY.log_id, IDENTITY.salt, 1))
        return
    for statement in sqlite_schema.MIGRATIONS[0]:
        database.execute(statement)
    database.insert("identity", (IDENTITY.log_id, IDENTITY.salt, 0, None, None))
    database.execute(f"PRAGMA application_id = {int.from_bytes(b'TblW')}")
    database.execute("PRAGMA user_version = 1")


def create(database, number):
    row = _row(link(number, 0))
    if database.is_postgres:
        database.execute(_POSTGRES_CREATE, game_id(number), SEED, *([cell] for cell in row[1:]))
    else:
        database.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", game_id(number), 0, SEED)
        database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", *row)


def append(database, number, position):
    row = (*_row(link(number, position)), link(number, position - 1).hash())
    if database.is_postgres:
        database.execute(_POSTGRES_APPEND, *([cell] for cell in row))
    else:
        database.execute(_SQLITE_APPEND, *row)


def _row(each):
    return each.game_id, each.position, each.entry, each.signature, each.hash()
