"""The queries on `due` in PostgreSQL. They pass over a row that has no game's id, or no time."""

from typing import Final

from tablewright.log.postgres.schema import IS_ID
from tablewright.log.store import LONGEST_HOLD_MS, PAGE
from tablewright.match.duties import Duty

_NOT_DURABLY: Final = "set_config('synchronous_commit', 'off', true)"

_CLAIMABLE: Final = f"""SELECT game_id FROM tablewright.due
    WHERE duty = %(duty)s::integer AND time_ms <= %(due_by_ms)s::bigint AND {IS_ID}
    AND coalesce(held_until_ms, 0)
        NOT BETWEEN %(now_ms)s::bigint + 1 AND %(now_ms)s::bigint + {LONGEST_HOLD_MS}
    ORDER BY time_ms"""

ANY_CLAIMABLE: Final = f"{_CLAIMABLE} LIMIT 1"

CLAIM: Final = f"""WITH claimed AS (
        UPDATE tablewright.due SET held_until_ms = %(until_ms)s::bigint
        WHERE game_id = ANY (ARRAY ({_CLAIMABLE} LIMIT %(limit)s::bigint FOR UPDATE SKIP LOCKED))
        RETURNING game_id, position, time_ms
    )
    SELECT game_id, coalesce(position, 0), {_NOT_DURABLY} FROM claimed ORDER BY time_ms, game_id"""

HOLD: Final = f"""UPDATE tablewright.due SET held_until_ms = %s::bigint
    WHERE game_id = %s AND coalesce(position, 0) = %s::bigint RETURNING {_NOT_DURABLY}"""


def soonest(due: str) -> str:
    """One row, with a column for each duty."""
    return "SELECT " + ", ".join(
        f"""(SELECT time_ms FROM {due} AS due WHERE duty = {duty.value} AND {IS_ID}
        ORDER BY time_ms LIMIT 1)"""
        for duty in Duty
    )


def timed_games(due: str) -> str:
    # The + keeps PostgreSQL from sorting all the time-outs for each page.
    return f"""SELECT game_id FROM {due} AS due
        WHERE game_id > %s AND +duty = {Duty.TIME_OUT.value} AND {IS_ID} ORDER BY game_id LIMIT {PAGE}"""
