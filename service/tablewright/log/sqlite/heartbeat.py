"""The heartbeat in SQLite, and the downtimes that it shows."""

import sqlite3
from typing import Final

from tablewright.log.store import DOWNTIMES_KEPT, FURTHEST_AHEAD_MS, Downtime

NOW_MS: Final = (
    "SELECT CAST(round((julianday('now') - julianday('1970-01-01')) * 864e5) AS INTEGER)"
)

_LATEST: Final = f"""SELECT start_ms, end_ms FROM downtimes
    WHERE typeof(start_ms) = 'integer' AND typeof(end_ms) = 'integer' AND start_ms < end_ms
    AND end_ms > ?1 AND end_ms <= ?2 + {FURTHEST_AHEAD_MS} ORDER BY end_ms DESC LIMIT {DOWNTIMES_KEPT}"""


def beat(writer: sqlite3.Cursor, now_ms: int, gap_ms: int, known_ms: int) -> list[Downtime]:
    """Call it in a transaction."""
    [(last_ms,)] = writer.execute(
        "SELECT ifnull(max(time_ms), 0) FROM heartbeat WHERE typeof(time_ms) = 'integer' AND time_ms > 0"
    ).fetchall()
    is_overtaken = now_ms < last_ms <= now_ms + FURTHEST_AHEAD_MS
    # An UPDATE that changed nothing would not reach the disk, and so could not fail.
    writer.execute("DELETE FROM heartbeat")
    writer.execute("INSERT INTO heartbeat VALUES (1, ?)", [last_ms if is_overtaken else now_ms])
    if now_ms - last_ms > gap_ms:
        writer.execute("INSERT OR IGNORE INTO downtimes VALUES (?, ?)", (last_ms, now_ms))
        writer.execute(
            f"DELETE FROM downtimes WHERE (start_ms, end_ms) NOT IN ({_LATEST})", (0, now_ms)
        )
    rows = writer.execute(_LATEST, (known_ms, now_ms)).fetchall()
    return [Downtime(*row) for row in reversed(rows)]
