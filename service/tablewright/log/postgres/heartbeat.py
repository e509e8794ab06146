"""The heartbeat in PostgreSQL, and the downtimes that it shows."""

from collections.abc import Sequence
from typing import Final

from tablewright.log.database import Part
from tablewright.log.heartbeat import (
    ANY_SERVER,
    DOWNTIMES_KEPT,
    END_OF_BEATS_MS,
    LATEST_BEAT_MS,
    Beats,
    Downtime,
    Heartbeat,
)
from tablewright.log.postgres.cells import NOW_MS
from tablewright.log.postgres.database import AS_AN_APPEND, PostgresDatabase
from tablewright.log.postgres.schema import DURABLY

_NOW: Final = "%(now_ms)s::bigint"
_IS_A_TIME: Final = f"time_ms BETWEEN 0 AND {END_OF_BEATS_MS}"
_LATEST: Final = f"""SELECT start_ms, end_ms FROM tablewright.downtimes
    WHERE start_ms < end_ms AND end_ms <= {_NOW} + {LATEST_BEAT_MS}"""

# Beats take turns at the row for any server, and touch the other rows only once they have it.
_BEAT: Final = f"""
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

_AFTER_BEAT: Final = f"""
    SELECT id, NULL::bigint, time_ms FROM tablewright.heartbeat WHERE id IS NOT NULL AND {_IS_A_TIME}
    UNION ALL SELECT NULL, * FROM (
        {_LATEST} AND end_ms > %(known_ms)s::bigint ORDER BY end_ms DESC LIMIT {DOWNTIMES_KEPT}
    ) AS latest ORDER BY 3"""
"""The rows of the heartbeat, and with no id the downtimes. BEAT cannot see those that it has waited for."""


class PostgresHeartbeat(Part[PostgresDatabase], Heartbeat):
    def now_ms(self) -> int:
        return int(self._db.query(f"SELECT {NOW_MS}")[0][0])

    def beat(self, now_ms: int, gap_ms: int, known_ms: int, abilities: Sequence[int] = ()) -> Beats:
        if self._db.needs_probe:
            self._db.check()  # A beat takes no new space, so it may fit where an entry does not.
        times = {"now_ms": now_ms, "gap_ms": gap_ms, "known_ms": known_ms}
        server = {"log_id": self._db.identity.log_id, "abilities": list(abilities)}
        [(is_ours, _)] = self._db.write(_BEAT, times | server)
        if not is_ours:
            raise self._db.replaced()
        rows = self._db.query(_AFTER_BEAT, times)
        return Beats(
            {row: time_ms for row, _, time_ms in rows if row is not None},
            [Downtime(*span) for row, *span in rows if row is None],
        )
