"""The heartbeat in PostgreSQL, and the downtimes that it shows."""

from typing import Final

from tablewright.log.postgres.schema import DURABLY
from tablewright.log.store import DOWNTIMES_KEPT, FURTHEST_AHEAD_MS

NOW_MS: Final = "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint"

_NOW: Final = "%(now_ms)s::bigint"
_LATEST: Final = f"""SELECT start_ms, end_ms FROM tablewright.downtimes
    WHERE start_ms < end_ms AND end_ms <= {_NOW} + {FURTHEST_AHEAD_MS}"""

# The first part writes nothing, but it needs the lock and the right that an append needs. Beats take turns
# at the one row of `heartbeat`, and touch `downtimes` only once they have it.
BEAT: Final = f"""
    WITH as_an_append AS (
        INSERT INTO tablewright.entries SELECT * FROM tablewright.entries WHERE false
    ), last AS (
        SELECT greatest(max(time_ms), 0) AS last_ms
        FROM (SELECT time_ms FROM tablewright.heartbeat WHERE id = 1 FOR UPDATE) AS locked
    ), beaten AS (
        INSERT INTO tablewright.heartbeat SELECT 1, {_NOW} FROM last
        ON CONFLICT (id) DO UPDATE SET time_ms = CASE
            WHEN heartbeat.time_ms BETWEEN {_NOW} AND {_NOW} + {FURTHEST_AHEAD_MS}
            THEN heartbeat.time_ms ELSE {_NOW} END
        RETURNING id
    ), recorded AS (
        INSERT INTO tablewright.downtimes SELECT last_ms, {_NOW} FROM last, beaten
        WHERE last_ms < {_NOW} - %(gap_ms)s::bigint ON CONFLICT DO NOTHING RETURNING end_ms
    ), forgotten AS (
        DELETE FROM tablewright.downtimes WHERE EXISTS (TABLE recorded)
        AND (start_ms, end_ms) NOT IN ({_LATEST} ORDER BY end_ms DESC LIMIT {DOWNTIMES_KEPT - 1})
    )
    SELECT {DURABLY}"""

DOWNTIMES: Final = f"""{_LATEST} AND end_ms > %(known_ms)s::bigint
    ORDER BY end_ms DESC LIMIT {DOWNTIMES_KEPT}"""
"""A statement of its own, since BEAT cannot see a downtime from the beat that it has waited for."""
