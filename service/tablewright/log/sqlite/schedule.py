"""The table `due` in SQLite. Its queries pass over a row that has no game's id, or no time."""

import json
from typing import Final

from tablewright.log.schedule import LONGEST_HOLD_MS, Job, Schedule
from tablewright.log.sqlite.cells import IS_ID, in_one_row, typed
from tablewright.log.sqlite.database import Database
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
"""For a time, and what _CLAIMABLE gave."""

_HOLD: Final = f"UPDATE due SET held_until_ms = ? WHERE game_id = ? AND {_POSITION} = ?"


class SqliteSchedule(Schedule):
    def __init__(self, database: Database) -> None:
        self._database = database

    def soonest(self) -> dict[Duty, int]:
        [times] = self._database.query(_soonest(self._database.tables.due))
        return {duty: ms for duty, ms in zip(Duty, times, strict=True) if ms is not None}

    def claim(
        self, duty: Duty, due_by_ms: int, now_ms: int, until_ms: int, limit: int
    ) -> list[Job]:
        wanted = int(duty), due_by_ms, now_ms
        if self._database.query(_CLAIMABLE, *wanted, 1) == [("[]",)]:
            return []
        with self._database.writing() as writer:
            [(rows,)] = writer.execute(_CLAIMABLE, (*wanted, limit)).fetchall()
            writer.execute(_HOLD_CLAIMED, (until_ms, rows))
        return [Job(game_id, position) for _, game_id, position in sorted(json.loads(rows))]

    def hold(self, job: Job, until_ms: int) -> None:
        with self._database.writing() as writer:
            writer.execute(_HOLD, (until_ms, *job))

    def timed_games(self, after_id: str) -> list[str]:
        [(rows,)] = self._database.query(_timed_games(self._database.tables.due), after_id)
        return sorted(game_id for (game_id,) in json.loads(rows))


def _soonest(due: str) -> str:
    """One row, with a column for each duty."""
    return "SELECT " + ", ".join(
        f"""(SELECT time_ms FROM {due} AS due WHERE duty = {duty.value} AND {_IS_USABLE}
        ORDER BY time_ms LIMIT 1)"""
        for duty in Duty
    )


def _timed_games(due: str) -> str:
    # The + keeps SQLite from sorting all the time-outs for each page.
    return in_one_row(
        "game_id",
        f"""SELECT game_id FROM {due} AS due
        WHERE game_id > ? AND +duty = {Duty.TIME_OUT.value} AND {IS_ID} ORDER BY game_id LIMIT {PAGE}""",
    )
