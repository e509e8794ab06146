"""The table `due` in SQLite. Its queries pass over a row that has no game's id, or no time."""

import json
from typing import Final

from tablewright.log.database import Part
from tablewright.log.schedule import LONGEST_HOLD_MS, Job, Schedule, soonest_in, soonest_query
from tablewright.log.sqlite.cells import IS_ID, in_one_row, typed
from tablewright.log.sqlite.database import SqliteDatabase
from tablewright.log.values import PAGE
from tablewright.match.duties import Duty

_IS_USABLE: Final = f"typeof(time_ms) = 'integer' AND {IS_ID}"
_POSITION: Final = typed(position="INTEGER")

_CLAIMABLE: Final = in_one_row(
    f"time_ms, game_id, {_POSITION}",
    f"""SELECT * FROM due WHERE duty = ?1 AND time_ms <= ?2 AND {_IS_USABLE}
    AND ifnull(held_until_ms, 0) NOT BETWEEN ?3 + 1 AND ?3 + {LONGEST_HOLD_MS}
    ORDER BY time_ms LIMIT ?4""",
)
"""For a duty, the time that it is due by, the time now and a limit."""

_HOLD_CLAIMED: Final = """UPDATE due SET held_until_ms = ?
    WHERE game_id IN (SELECT json_extract(value, '$[1]') FROM json_each(?))"""
"""For a time, and what `_CLAIMABLE` gave."""

_HOLD: Final = f"UPDATE due SET held_until_ms = ? WHERE game_id = ? AND {_POSITION} = ?"


class SqliteSchedule(Part[SqliteDatabase], Schedule):
    def soonest(self) -> dict[Duty, int]:
        return soonest_in(self._db.query(soonest_query(self._db.tables.due, _IS_USABLE))[0])

    def claim(
        self, duty: Duty, due_by_ms: int, now_ms: int, until_ms: int, limit: int
    ) -> list[Job]:
        wanted = int(duty), due_by_ms, now_ms
        if self._db.query(_CLAIMABLE, *wanted, 1) == [("[]",)]:
            return []
        with self._db.writing() as writer:
            [(rows,)] = writer.execute(_CLAIMABLE, (*wanted, limit)).fetchall()
            writer.execute(_HOLD_CLAIMED, (until_ms, rows))
        return [Job(game_id, position) for _, game_id, position in sorted(json.loads(rows))]

    def hold(self, job: Job, until_ms: int) -> None:
        with self._db.writing() as writer:
            writer.execute(_HOLD, (until_ms, *job))

    def timed_games(self, after_id: str) -> list[str]:
        # The + keeps SQLite from sorting all the time-outs for each page.
        query = f"""SELECT game_id FROM {self._db.tables.due} AS due WHERE game_id > ?
            AND +duty = {Duty.TIME_OUT.value} AND {IS_ID} ORDER BY game_id LIMIT {PAGE}"""
        [(rows,)] = self._db.query(in_one_row("game_id", query), after_id)
        return sorted(game_id for (game_id,) in json.loads(rows))
