"""Clocks, bots and the entries that are no move, as sentences of `wording.py`. They suit any game."""

from typing import Final

from tablewright.facade.rules import GiveTime, Outage, TableAction
from tablewright_replay.output.times import duration
from tablewright_replay.renderers.wording import player

_FOR_A_SEAT: Final = {
    "leave": "{} leaves, and the bot takes the seat.",
    "come_back": "{} returns, and takes the seat back.",
}
_BY_THE_HOST: Final = {
    "leave": "The host hands {}'s seat to the bot.",
    "come_back": "The host gives {} the seat back.",
    "pause": "The host pauses the game.",
    "resume": "The host resumes the game.",
    "token_replaced": "The host replaces {}'s token. The old one no longer works.",
}


def tell(action: TableAction, seat: int | None, sender: str | None) -> str:
    who = "the spectator" if seat is None else player(seat)
    if isinstance(action, GiveTime):
        return f"The host gives {who} {duration(action.time_ms)} more."
    if isinstance(action, Outage):
        return f"The service was down for {duration(action.time_ms)}. No clock counts that time."
    return (_BY_THE_HOST if sender == "host" else _FOR_A_SEAT)[action.kind].format(who)


def handed_over(seat: int) -> str:
    return f"After two time-outs in a row, the bot takes {player(seat)}'s seat."


def clock_rules(move_ms: int, bank_ms: int, increment_ms: int, forfeits: bool) -> str:
    """
    >>> clock_rules(30_000, 300_000, 0, False)
    '30 s a turn, then a reserve of 5 min. On a time-out, the bot moves'
    """
    parts = [f"{duration(move_ms)} a turn"] if move_ms else []
    if bank_ms or increment_ms:
        size = f" of {duration(bank_ms)}" if bank_ms else ""
        growth = f" that gains {duration(increment_ms)} a turn" if increment_ms else ""
        parts.append(f"a reserve{size}{growth}")
    result = "A time-out loses the game" if forfeits else "On a time-out, the bot moves"
    return f"{', then '.join(parts)}. {result}"
