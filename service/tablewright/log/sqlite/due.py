"""The queries on `due` in SQLite. They pass over a row that has no game's id, or no time."""

from typing import Final

from tablewright.log.sqlite.cells import IS_ID, in_one_row, typed
from tablewright.log.store import LONGEST_HOLD_MS, PAGE
from tablewright.match.duties import Duty

_IS_USABLE: Final = f"typeof(time_ms) = 'integer' AND {IS_ID}"
_POSITION: Final = typed(position="INTEGER")

CLAIMABLE: Final = in_one_row(
    f"time_ms, game_id, {_POSITION}",
    f"""SELECT * FROM due WHERE duty = ?1 AND time_ms <= ?2 AND {_IS_USABLE}
    AND ifnull(held_until_ms, 0) NOT BETWEEN ?3 + 1 AND ?3 + {LONGEST_HOLD_MS}
    ORDER BY time_ms LIMIT ?4""",
)
"""For a duty, the time that it is due by, the time now and a limit."""

HOLD_CLAIMED: Final = """UPDATE due SET held_until_ms = ?
    WHERE game_id IN (SELECT json_extract(value, '$[1]') FROM json_each(?))"""
"""For a time, and what CLAIMABLE gave."""

HOLD: Final = f"UPDATE due SET held_until_ms = ? WHERE game_id = ? AND {_POSITION} = ?"


def soonest(due: str) -> str:
    """One row, with a column for each duty."""
    return "SELECT " + ", ".join(
        f"""(SELECT time_ms FROM {due} AS due WHERE duty = {duty.value} AND {_IS_USABLE}
        ORDER BY time_ms LIMIT 1)"""
        for duty in Duty
    )


def timed_games(due: str) -> str:
    # The + keeps SQLite from sorting all the time-outs for each page.
    return in_one_row(
        "game_id",
        f"""SELECT game_id FROM {due} AS due
        WHERE game_id > ? AND +duty = {Duty.TIME_OUT.value} AND {IS_ID} ORDER BY game_id LIMIT {PAGE}""",
    )
