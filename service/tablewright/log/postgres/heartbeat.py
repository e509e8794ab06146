"""The heartbeat in PostgreSQL, and the downtimes that it shows."""

from typing import Final

from tablewright.log.postgres.schema import DURABLY
from tablewright.log.store import ANY_SERVER, DOWNTIMES_KEPT, END_OF_BEATS_MS, LATEST_BEAT_MS

NOW_MS: Final = "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint"

AS_AN_APPEND: Final = ", ".join(
    [
        *(
            f"to_{table} AS (INSERT INTO tablewright.{table} "
            f"SELECT * FROM tablewright.{table} WHERE false)"
            for table in ("entries", "due", "snapshots")
        ),
        "to_games AS (UPDATE tablewright.games SET seed = NULL WHERE false)",
    ]
)
"""Parts of a WITH. They write nothing, but they need the locks and the rights that appends need."""

_NOW: Final = "%(now_ms)s::bigint"
_IS_A_TIME: Final = f"time_ms BETWEEN 0 AND {END_OF_BEATS_MS}"
_LATEST: Final = f"""SELECT start_ms, end_ms FROM tablewright.downtimes
    WHERE start_ms < end_ms AND end_ms <= {_NOW} + {LATEST_BEAT_MS}"""

# Beats take turns at the row for any server, and touch the other rows only once they have it.
BEAT: Final = f"""
    WITH {AS_AN_APPEND}, last AS (
        SELECT last_ms,
            last_ms > {_NOW} + {LATEST_BEAT_MS} AND NOT EXISTS (TABLE tablewright.due) AS goes_back
        FROM tablewright.identity, (
            SELECT coalesce(max(time_ms) FILTER (WHERE {_IS_A_TIME}), 0) AS last_ms
            FROM (SELECT time_ms FROM tablewright.heartbeat WHERE id = {ANY_SERVER} FOR UPDATE) AS locked
        ) AS latest WHERE log_id = %(log_id)b
    ), beaten AS (
        INSERT INTO tablewright.heartbeat
        SELECT id, CASE WHEN goes_back THEN {_NOW} ELSE greatest({_NOW}, last_ms) END
        FROM last, unnest({ANY_SERVER} || %(abilities)b::integer[]) AS id
        ON CONFLICT (id) DO UPDATE SET time_ms = excluded.time_ms RETURNING id
    ), recorded AS (
        INSERT INTO tablewright.downtimes SELECT last_ms, {_NOW} FROM last
        WHERE last_ms < {_NOW} - %(gap_ms)s::bigint AND EXISTS (TABLE beaten)
        ON CONFLICT DO NOTHING RETURNING end_ms
    ), forgotten AS (
        DELETE FROM tablewright.downtimes
        WHERE (EXISTS (TABLE recorded) OR EXISTS (SELECT FROM last WHERE goes_back))
        AND (start_ms, end_ms) NOT IN ({_LATEST} ORDER BY end_ms DESC LIMIT {DOWNTIMES_KEPT - 1})
    )
    SELECT EXISTS (TABLE last), {DURABLY}"""
"""Its one row tells whether the log has that identity. If not, it has written nothing."""

AFTER_BEAT: Final = f"""
    SELECT id, NULL::bigint, time_ms FROM tablewright.heartbeat WHERE id IS NOT NULL AND {_IS_A_TIME}
    UNION ALL SELECT NULL, * FROM (
        {_LATEST} AND end_ms > %(known_ms)s::bigint ORDER BY end_ms DESC LIMIT {DOWNTIMES_KEPT}
    ) AS latest ORDER BY 3"""
"""The rows of the heartbeat, and with no id the downtimes. BEAT cannot see those that it has waited for."""
