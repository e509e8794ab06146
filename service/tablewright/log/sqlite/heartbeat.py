"""The heartbeat in SQLite, and the downtimes that it shows."""

import sqlite3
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
from tablewright.log.sqlite.cells import NOW_MS
from tablewright.log.sqlite.database import SqliteDatabase

_TIMES: Final = f"""SELECT id, max(time_ms) FROM heartbeat
    WHERE typeof(id) = 'integer' AND typeof(time_ms) = 'integer'
    AND time_ms BETWEEN 0 AND {END_OF_BEATS_MS} GROUP BY id"""
_LATEST: Final = f"""SELECT start_ms, end_ms FROM downtimes
    WHERE typeof(start_ms) = 'integer' AND typeof(end_ms) = 'integer' AND start_ms < end_ms
    AND end_ms > ?1 AND end_ms <= ?2 + {LATEST_BEAT_MS} ORDER BY end_ms DESC LIMIT {DOWNTIMES_KEPT}"""


class SqliteHeartbeat(Part[SqliteDatabase], Heartbeat):
    def now_ms(self) -> int:
        return int(self._db.query(f"SELECT {NOW_MS}")[0][0])

    def beat(self, now_ms: int, gap_ms: int, known_ms: int, abilities: Sequence[int] = ()) -> Beats:
        if self._db.writer is not None and self._db.writer.has_failed:
            self._db.check()  # A beat is so small that it may fit where an entry does not.
        with self._db.writing() as writer:
            return _beat(writer, now_ms, gap_ms, known_ms, abilities)


def _beat(
    writer: sqlite3.Cursor, now_ms: int, gap_ms: int, known_ms: int, abilities: Sequence[int]
) -> Beats:
    """Call it in a transaction."""
    times_ms: dict[int, int] = dict(writer.execute(_TIMES).fetchall())
    last_ms = times_ms.get(ANY_SERVER, 0)
    goes_back = last_ms > now_ms + LATEST_BEAT_MS and not _is_anything_due(writer)
    beat_ms = now_ms if goes_back else max(now_ms, last_ms)
    times_ms |= dict.fromkeys([ANY_SERVER, *abilities], beat_ms)
    # An UPDATE that changed nothing would not reach the disk, and so could not fail.
    writer.execute("DELETE FROM heartbeat")
    writer.executemany("INSERT INTO heartbeat VALUES (?, ?)", times_ms.items())
    is_downtime = now_ms - last_ms > gap_ms
    if is_downtime:
        writer.execute("INSERT OR IGNORE INTO downtimes VALUES (?, ?)", (last_ms, now_ms))
    if is_downtime or goes_back:
        writer.execute(
            f"DELETE FROM downtimes WHERE (start_ms, end_ms) NOT IN ({_LATEST})", (0, now_ms)
        )
    rows = writer.execute(_LATEST, (known_ms, now_ms)).fetchall()
    return Beats(times_ms, [Downtime(*row) for row in reversed(rows)])


def _is_anything_due(writer: sqlite3.Cursor) -> bool:
    return bool(writer.execute("SELECT 1 FROM due LIMIT 1").fetchall())
