"""A clock as a player types it."""

import re
from decimal import Decimal
from typing import Final

from tablewright.facade.rules import LONGEST_MS, quote
from tablewright_client import Clock
from tablewright_replay.errors import BadInput

_SHORTEST_MS: Final = 1000
_UNITS_MS: Final = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1000),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60_000),
    **dict.fromkeys(["h", "hr", "hour", "hours"], 3_600_000),
}
_FACE: Final = r"[0-9]{1,9}:[0-5][0-9]"
_AMOUNT: Final = rf"([0-9]{{1,9}}(?:\.[0-9]{{1,3}})?)({'|'.join(_UNITS_MS)})?"
_TIME: Final = re.compile(f"{_FACE}|{_AMOUNT}")
_CLOCK: Final = re.compile(
    r"(?:(?P<move>[^/+|,]+)/(?:move|turn)(?:[,+](?=.)|$))?(?:(?P<bank>[^/+|,]+)(?:[+|](?P<gain>.+))?)?"
)
_FORMS: Final = (
    "Write 30s/move for each turn, 5+3 for 5 minutes a game and 3 seconds more a turn, "
    "or both: 30s/move,5+3."
)


def read_clock(text: str | None, on_timeout: str | None) -> Clock | None:
    """As in chess, a bare reserve is in minutes. Any other bare number is in seconds.

    >>> clock = read_clock("30/move, 5+3", None)
    >>> clock.move_ms, clock.bank_ms, clock.increment_ms
    (30000, 300000, 3000)
    """
    if text is None:
        if on_timeout is not None:
            raise BadInput("--on-timeout needs --clock.")
        return None
    typed = re.sub(r"(?<![0-9\s])\s+|\s+(?![0-9\s])", "", text[:200].strip().lower())
    parts = _CLOCK.fullmatch(typed) if typed else None
    if parts is None or not all(_TIME.fullmatch(part) for part in parts.groups() if part):
        raise BadInput(f"--clock cannot read {quote(text)}. {_FORMS}")
    if parts["bank"] == typed and not re.search("[a-z:]", typed):
        raise BadInput(
            f"--clock {typed} could mean two things. "
            f"Write {typed}s/move for each turn, or {typed}m for the whole game."
        )
    move_ms, bank_ms = _time_ms(parts["move"], "s"), _time_ms(parts["bank"], "m")
    increment_ms = _time_ms(parts["gain"], "s")
    if move_ms + bank_ms < _SHORTEST_MS:
        raise BadInput("--clock must leave at least 1 second for the first turn.")
    if max(move_ms, bank_ms, increment_ms) > LONGEST_MS:
        raise BadInput("No time in --clock may be over 14 days.")
    # If no time ever comes back, the first time-out would be followed by one at every turn.
    forfeits = on_timeout == "forfeit" if on_timeout else not (move_ms or increment_ms)
    return Clock(
        move_ms=move_ms,
        bank_ms=bank_ms,
        increment_ms=increment_ms,
        on_timeout="forfeit" if forfeits else "bot_moves",
    )


def _time_ms(text: str | None, usual_unit: str) -> int:
    if text is None:
        return 0
    if amount := re.fullmatch(_AMOUNT, text):
        return int(Decimal(amount[1]) * _UNITS_MS[amount[2] or usual_unit])
    minutes, seconds = text.split(":")
    return (int(minutes) * 60 + int(seconds)) * 1000
