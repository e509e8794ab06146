"""The table `due` in PostgreSQL. Its queries pass over a row that has no game's id, or no time."""

from typing import Final

from tablewright.log.database import Part
from tablewright.log.postgres.database import PostgresDatabase
from tablewright.log.postgres.schema import IS_ID
from tablewright.log.schedule import LONGEST_HOLD_MS, Job, Schedule, soonest_in, soonest_query
from tablewright.log.values import PAGE
from tablewright.match.duties import Duty

_NOT_DURABLY: Final = "set_config('synchronous_commit', 'off', true)"

_WAITING: Final = f"""SELECT game_id FROM tablewright.due
    WHERE duty = %(duty)s::integer AND time_ms <= %(due_by_ms)s::bigint AND {IS_ID}
    AND coalesce(held_until_ms, 0)
        NOT BETWEEN %(now_ms)s::bigint + 1 AND %(now_ms)s::bigint + {LONGEST_HOLD_MS}
    ORDER BY time_ms"""

_ANY_CLAIMABLE: Final = f"{_WAITING} LIMIT 1"

_CLAIM: Final = f"""WITH claimed AS (
        UPDATE tablewright.due SET held_until_ms = %(until_ms)s::bigint
        WHERE game_id = ANY (ARRAY ({_WAITING} LIMIT %(limit)s::bigint FOR UPDATE SKIP LOCKED))
        RETURNING game_id, position, time_ms
    )
    SELECT game_id, coalesce(position, 0), {_NOT_DURABLY} FROM claimed ORDER BY time_ms, game_id"""

_HOLD: Final = f"""UPDATE tablewright.due SET held_until_ms = %s::bigint
    WHERE game_id = %s AND coalesce(position, 0) = %s::bigint RETURNING {_NOT_DURABLY}"""


class PostgresSchedule(Part[PostgresDatabase], Schedule):
    def soonest(self) -> dict[Duty, int]:
        return soonest_in(self._db.query(soonest_query(self._db.tables.due, IS_ID))[0])

    def claim(
        self, duty: Duty, due_by_ms: int, now_ms: int, until_ms: int, limit: int
    ) -> list[Job]:
        wanted = {"duty": int(duty), "due_by_ms": due_by_ms, "now_ms": now_ms}
        if not self._db.query(_ANY_CLAIMABLE, wanted):
            return []
        rows = self._db.write(_CLAIM, wanted | {"until_ms": until_ms, "limit": limit})
        return [Job(game_id, position) for game_id, position, _ in rows]

    def hold(self, job: Job, until_ms: int) -> None:
        self._db.write(_HOLD, [until_ms, *job])

    def timed_games(self, after_id: str) -> list[str]:
        # The + keeps PostgreSQL from sorting all the time-outs for each page.
        query = f"""SELECT game_id FROM {self._db.tables.due} AS due WHERE game_id > %s
            AND +duty = {Duty.TIME_OUT.value} AND {IS_ID} ORDER BY game_id LIMIT {PAGE}"""
        return [game_id for (game_id,) in self._db.query(query, [after_id])]
