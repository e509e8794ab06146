"""The tables of a SQLite log, in each version of the schema."""

from typing import Final

# Item N takes the schema from version N to version N + 1. A released item never changes.
MIGRATIONS: Final = [
    [
        """CREATE TABLE identity (
            log_id BLOB NOT NULL,
            salt BLOB NOT NULL,
            is_backup INTEGER NOT NULL DEFAULT 0,
            moved_to TEXT,
            moved_over_log_id BLOB
        )""",
        "CREATE TABLE probe (filler BLOB NOT NULL)",
        "CREATE TABLE public_keys (key_id TEXT PRIMARY KEY, public_key BLOB NOT NULL) WITHOUT ROWID",
        """CREATE TABLE games (
            game_id TEXT PRIMARY KEY, created_ms INTEGER NOT NULL, seed BLOB
        ) WITHOUT ROWID""",
        "CREATE INDEX games_by_age ON games (created_ms, game_id)",
        "CREATE INDEX running_games ON games (created_ms, game_id) WHERE seed IS NOT NULL",
        """CREATE TABLE entries (
            game_id TEXT NOT NULL,
            position INTEGER NOT NULL,
            entry BLOB NOT NULL,
            signature BLOB NOT NULL,
            hash BLOB NOT NULL,
            PRIMARY KEY (game_id, position)
        ) WITHOUT ROWID""",
    ],
    [
        # The release of schema 1 inserts by position, so one more column in each table stops its writes.
        "ALTER TABLE entries ADD COLUMN schema_version INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE games ADD COLUMN owner TEXT NOT NULL DEFAULT ''",
        "CREATE INDEX finished_games ON games (created_ms, game_id) WHERE seed IS NULL",
        "CREATE INDEX running_by_owner ON games (owner, created_ms, game_id) WHERE seed IS NOT NULL",
        "CREATE INDEX finished_by_owner ON games (owner, created_ms, game_id) WHERE seed IS NULL",
        """CREATE TABLE due (
            game_id TEXT PRIMARY KEY,
            position INTEGER NOT NULL,
            duty INTEGER NOT NULL,
            time_ms INTEGER NOT NULL,
            held_until_ms INTEGER NOT NULL DEFAULT 0
        ) WITHOUT ROWID""",
        "CREATE INDEX due_by_time ON due (duty, time_ms)",
        """CREATE TABLE checkpoints (
            game_id TEXT NOT NULL,
            position INTEGER NOT NULL,
            content BLOB NOT NULL,
            PRIMARY KEY (game_id, position)
        )""",
        "CREATE TABLE heartbeat (id INTEGER PRIMARY KEY, time_ms INTEGER NOT NULL)",
        """CREATE TABLE downtimes (
            start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, PRIMARY KEY (end_ms, start_ms)
        ) WITHOUT ROWID""",
    ],
    [
        "DROP TABLE checkpoints",
        """CREATE TABLE snapshots (
            game_id TEXT NOT NULL,
            position INTEGER NOT NULL,
            content BLOB NOT NULL,
            PRIMARY KEY (game_id, position)
        )""",
        """CREATE TRIGGER stop_old_servers BEFORE INSERT ON entries WHEN NEW.schema_version < 3
        BEGIN SELECT RAISE(ABORT, 'a later release has upgraded the log'); END""",
    ],
    [
        """CREATE TABLE leaves (
            position INTEGER PRIMARY KEY,
            game_id TEXT NOT NULL,
            owner TEXT NOT NULL,
            leaf BLOB NOT NULL,
            hashes BLOB NOT NULL,
            head TEXT
        )""",
        "CREATE INDEX leaves_by_game ON leaves (game_id)",
        """CREATE TABLE leaf_queue (
            game_id TEXT NOT NULL,
            kind TEXT NOT NULL,
            queued_ms INTEGER NOT NULL,
            PRIMARY KEY (game_id, kind)
        ) WITHOUT ROWID""",
        "CREATE INDEX leaf_queue_by_age ON leaf_queue (queued_ms)",
        "CREATE TABLE imports (game_id TEXT PRIMARY KEY, proof BLOB NOT NULL)",
        """INSERT OR IGNORE INTO leaf_queue SELECT game_id, 'start', ifnull(created_ms, 0) FROM games
        UNION ALL SELECT game_id, 'end', ifnull(created_ms, 0) FROM games WHERE seed IS NULL""",
        "DROP TRIGGER IF EXISTS stop_old_servers",
        """CREATE TRIGGER stop_old_servers BEFORE INSERT ON entries WHEN NEW.schema_version < 4
        BEGIN SELECT RAISE(ABORT, 'a later release has upgraded the log'); END""",
    ],
]
SCHEMA_VERSION: Final = len(MIGRATIONS)

# With a rowid, entries go at the end of their table, and a write costs a quarter less. An older log
# keeps its own layout, which every query reads too, since changing it would copy the whole log.
FOR_A_NEW_LOG: Final = [
    "DROP TABLE entries",
    """CREATE TABLE entries (
        game_id TEXT NOT NULL,
        position INTEGER NOT NULL,
        entry BLOB NOT NULL,
        signature BLOB NOT NULL,
        hash BLOB NOT NULL,
        schema_version INTEGER NOT NULL DEFAULT 1,
        PRIMARY KEY (game_id, position)
    )""",
]
