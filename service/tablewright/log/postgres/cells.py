"""SQL for reading a cell. Whoever can write to the log may have dropped its tables' constraints."""

from typing import Final

SIGNED: Final = "coalesce(entry::bytea, ''), coalesce(signature::bytea, '')"
NOW_MS: Final = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
OWNER: Final = "coalesce(owner::text, '')"
GAME: Final = f"game_id, coalesce(created_ms, 0), seed::bytea, {OWNER}"
SAYS_ARCHIVED: Final = "position('archived '::bytea IN leaf::bytea) = 1"
