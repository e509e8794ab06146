"""The PostgreSQL schema `tablewright`: recognising it, and bringing it up to date."""

import time
from contextlib import suppress
from itertools import product
from typing import Final

from psycopg import errors, sql

from tablewright.log.errors import LogUnavailable, LogUnreadable, newer_schema
from tablewright.log.postgres.pool import Connection
from tablewright.log.values import Identity, new_identity

_MIGRATION_LOCK: Final = int.from_bytes(b"TblW", "big")
_LOCK_SECONDS: Final = 10

# Item N takes the schema from version N to version N + 1. A released item never changes.
_MIGRATIONS: Final = [
    """
    CREATE TABLE tablewright.identity (
        log_id bytea NOT NULL, salt bytea NOT NULL, schema_version integer NOT NULL
    );
    CREATE TABLE tablewright.public_keys (key_id text PRIMARY KEY, public_key bytea NOT NULL);
    CREATE TABLE tablewright.games (
        game_id text COLLATE "C" PRIMARY KEY, created_ms bigint NOT NULL, seed bytea
    );
    CREATE INDEX games_by_age ON tablewright.games (created_ms, game_id);
    CREATE INDEX running_games ON tablewright.games (created_ms, game_id) WHERE seed IS NOT NULL;
    CREATE TABLE tablewright.entries (
        game_id text COLLATE "C" NOT NULL,
        position integer NOT NULL,
        entry bytea NOT NULL,
        signature bytea NOT NULL,
        hash bytea NOT NULL,
        PRIMARY KEY (game_id, position)
    );
    CREATE TABLE tablewright.probe (filler bytea NOT NULL);
    ALTER TABLE tablewright.probe ALTER filler SET STORAGE EXTERNAL;
    """,
    # The release of schema 1 leaves out the new columns of `entries` and `games`. With no default for
    # them its writes fail. Adding a column with a constant default rewrites no row.
    """
    ALTER TABLE tablewright.entries ADD COLUMN schema_version smallint NOT NULL DEFAULT 1;
    ALTER TABLE tablewright.entries ALTER schema_version DROP DEFAULT;
    ALTER TABLE tablewright.games ADD COLUMN owner text COLLATE "C" NOT NULL DEFAULT '';
    ALTER TABLE tablewright.games ALTER owner DROP DEFAULT;
    CREATE INDEX finished_games ON tablewright.games (created_ms, game_id) WHERE seed IS NULL;
    CREATE INDEX running_by_owner ON tablewright.games (owner, created_ms, game_id)
        WHERE seed IS NOT NULL;
    CREATE INDEX finished_by_owner ON tablewright.games (owner, created_ms, game_id)
        WHERE seed IS NULL;
    CREATE TABLE tablewright.due (
        game_id text COLLATE "C" PRIMARY KEY,
        position integer NOT NULL,
        duty integer NOT NULL,
        time_ms bigint NOT NULL,
        held_until_ms bigint NOT NULL DEFAULT 0
    );
    CREATE INDEX due_by_time ON tablewright.due (duty, time_ms);
    CREATE TABLE tablewright.checkpoints (
        game_id text COLLATE "C" NOT NULL,
        position integer NOT NULL,
        content bytea NOT NULL,
        PRIMARY KEY (game_id, position)
    );
    CREATE TABLE tablewright.heartbeat (id integer PRIMARY KEY, time_ms bigint NOT NULL);
    CREATE TABLE tablewright.downtimes (
        start_ms bigint NOT NULL, end_ms bigint NOT NULL, PRIMARY KEY (end_ms, start_ms)
    );
    """,
    """
    TRUNCATE tablewright.checkpoints;
    ALTER TABLE tablewright.checkpoints RENAME TO snapshots;
    ALTER INDEX IF EXISTS tablewright.checkpoints_pkey RENAME TO snapshots_pkey;
    """,
    """
    CREATE TABLE tablewright.leaves (
        position bigint PRIMARY KEY,
        game_id text COLLATE "C" NOT NULL,
        owner text COLLATE "C" NOT NULL,
        leaf bytea NOT NULL,
        hashes bytea NOT NULL,
        head text
    );
    CREATE INDEX leaves_by_game ON tablewright.leaves (game_id);
    CREATE TABLE tablewright.leaf_queue (
        game_id text COLLATE "C" NOT NULL,
        kind text COLLATE "C" NOT NULL,
        queued_ms bigint NOT NULL,
        PRIMARY KEY (game_id, kind)
    );
    CREATE INDEX leaf_queue_by_age ON tablewright.leaf_queue (queued_ms);
    CREATE TABLE tablewright.imports (game_id text COLLATE "C" PRIMARY KEY, proof bytea NOT NULL);
    INSERT INTO tablewright.leaf_queue
        SELECT game_id, kind, coalesce(created_ms, 0)
        FROM tablewright.games, unnest(ARRAY['start', 'end']) AS kind
        WHERE game_id IS NOT NULL AND (kind = 'start' OR seed IS NULL) ON CONFLICT DO NOTHING;
    """,
]
SCHEMA_VERSION: Final = len(_MIGRATIONS)
_NEW_TABLES: Final = [
    [],
    ["due", "snapshots", "heartbeat", "downtimes"],
    [],
    ["leaves", "leaf_queue", "imports"],
]
"""Those that each later migration adds, under today's names."""

# A CHECK would refuse the older rows too, when they are copied to a subscriber.
_STOP_OLD_SERVERS: Final = f"""
    CREATE OR REPLACE FUNCTION tablewright.stop_old_servers() RETURNS trigger LANGUAGE plpgsql
        AS $$BEGIN RAISE 'a later release has upgraded the log'; END$$;
    DROP TRIGGER IF EXISTS stop_old_servers ON tablewright.entries;
    CREATE TRIGGER stop_old_servers BEFORE INSERT ON tablewright.entries FOR EACH ROW
        WHEN (NEW.schema_version < {SCHEMA_VERSION}) EXECUTE FUNCTION tablewright.stop_old_servers()"""

IS_ID: Final = "coalesce(game_id ~ '^[0-9a-f]+$' AND length(game_id) = 32, false)"

DURABLY: Final = """CASE current_setting('synchronous_commit')
    WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"""
"""Every write selects this. Unlike a session's setting, it hides no later change to a stronger one."""

_COMMIT_SOMETHING: Final = f"SELECT {DURABLY} FROM tablewright.identity"
REPLICATED: Final = f"""(
    {_COMMIT_SOMETHING} WHERE current_setting('synchronous_standby_names') <> '' FOR KEY SHARE
)"""
"""Selecting this makes a statement wait, as a write does, until the standby has all that it saw.

A commit whose wait was cut short, as by a restart, is visible though no standby has it. A lock on a row
is the least that gives a statement a commit of its own, which comes after that one.
"""

FLUSH: Final = f"{_COMMIT_SOMETHING} FOR KEY SHARE"
"""A durable commit that changes no row."""


def read_schema(connection: Connection, location: str) -> tuple[int, Identity | None]:
    """The version and the identity, or 0 and None where there is no log yet."""
    [(columns,)] = connection.execute(
        """SELECT array_agg(relname || '.' || attname)
        FROM pg_namespace JOIN pg_class ON relnamespace = pg_namespace.oid
        JOIN pg_attribute ON attrelid = pg_class.oid WHERE nspname = 'tablewright'"""
    ).fetchall()
    if columns is None:
        return 0, None
    if "identity.schema_version" not in columns:
        raise LogUnreadable(
            f"The schema `tablewright` at {location} holds tables, but not a Tablewright log."
        )
    versions = connection.execute("SELECT schema_version FROM tablewright.identity").fetchall()
    if len(versions) != 1 or not isinstance(versions[0][0], int):
        raise LogUnreadable(f"The log {location} is damaged: it has lost its identity.")
    [(version,)] = versions
    if version > SCHEMA_VERSION:
        raise newer_schema(location, version, SCHEMA_VERSION)
    [identity] = connection.execute(
        "SELECT coalesce(log_id::bytea, ''), coalesce(salt::bytea, '') FROM tablewright.identity"
    ).fetchall()
    return version, Identity(*identity)


def migrate(connection: Connection, location: str) -> Identity:
    """Call it in a transaction. Of replicas that start together, one migrates while the others wait."""
    connection.execute(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK}), {DURABLY}")
    version, identity = read_schema(connection, location)
    if identity is not None:
        if version == SCHEMA_VERSION:
            return identity
        _lock_games(connection, location)
    # IF NOT EXISTS would need the right to create a schema even where one has been made for us.
    if not connection.execute("SELECT FROM pg_namespace WHERE nspname = 'tablewright'").rowcount:
        connection.execute("CREATE SCHEMA tablewright")
    for migration in _MIGRATIONS[version:]:
        connection.execute(migration)
    _keep_rights(connection, [table for tables in _NEW_TABLES[version:] for table in tables])
    if identity is None:
        identity = new_identity()
        connection.execute(
            "INSERT INTO tablewright.identity VALUES (%s, %s, 0)", (identity.log_id, identity.salt)
        )
    else:
        connection.execute(_STOP_OLD_SERVERS)
    allow_updating_identity(connection)
    connection.execute("UPDATE tablewright.identity SET schema_version = %s", (SCHEMA_VERSION,))
    return identity


def _lock_games(connection: Connection, location: str) -> None:
    """In short tries, so as neither to deadlock with an old server nor to hold it up behind pg_dump."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        with suppress(errors.LockNotAvailable, errors.DeadlockDetected), connection.transaction():
            connection.execute("SET LOCAL lock_timeout = '250ms'")
            connection.execute("LOCK tablewright.entries, tablewright.games")
            connection.execute("SET LOCAL lock_timeout = 0")
            return
    raise LogUnavailable(
        f"The log {location} is in use, so its schema cannot be upgraded. "
        "Stop its old servers, and let any pg_dump or audit finish."
    )


def _keep_rights(connection: Connection, new_tables: list[str]) -> None:
    """A game now takes more tables, and whoever could read or serve one before must still be able to."""
    rights = connection.execute(
        """SELECT rolname, privilege_type
        FROM pg_class, aclexplode(relacl) LEFT JOIN pg_roles ON pg_roles.oid = grantee
        WHERE pg_class.oid = 'tablewright.entries'::regclass
        AND privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE')"""
    ).fetchall()
    for (role, right), table in product(rights, new_tables):
        names = sql.Identifier("tablewright", table), sql.Identifier(role or "public")
        connection.execute(sql.SQL("GRANT {} ON {} TO {}").format(sql.SQL(right), *names))


def allow_updating_identity(connection: Connection) -> None:
    """The table has no key, without which a publication of all tables would refuse the update."""
    query = (
        "SELECT FROM pg_class WHERE oid = 'tablewright.identity'::regclass AND relreplident = 'd'"
    )
    if connection.execute(query).rowcount:
        connection.execute("ALTER TABLE tablewright.identity REPLICA IDENTITY FULL")
