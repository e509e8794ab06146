"""Clocks, bots and the entries that are no move, as sentences of `wording.py`. They suit any game."""

from typing import Final

from tablewright.games.telling.wording import BOT_SEAT, player
from tablewright.match.deeds import BY_BOT, BY_CLOCK, BY_SEAT, SENDERS, Deed
from tablewright.match.match import Match
from tablewright.match.roster import fingerprint
from tablewright.match.table_actions import (
    HOST_TOKEN_REPLACED,
    Cut,
    GiveTime,
    Outage,
    Sit,
    TableAction,
    TokenReplaced,
)
from tablewright.wording import duration

_FOR_A_SEAT: Final = {
    "leave": "{} leaves, and the bot takes the seat.",
    "return": "{} returns, and takes the seat back.",
}
_BY_THE_HOST: Final = {
    "leave": "The host hands {}'s seat to the bot.",
    "return": "The host gives {} the seat back.",
    "pause": "The host pauses the game.",
    "resume": "The host resumes the game.",
    "token_replaced": "The host replaces {}'s token. A link with the old one no longer works.",
    HOST_TOKEN_REPLACED: "The host's own token is replaced. A link with the old one no longer works.",
}


def sender_of(match: Match) -> str | None:
    """Of the latest entry, as `wording.mover` takes it."""
    if match.sender == BY_BOT and match.actor in match.seating.levels:
        return BOT_SEAT
    return None if match.sender == BY_SEAT else SENDERS.get(match.sender)


def news(match: Match) -> list[str]:
    """The sentence of an entry that is no move, or of the time-out that hands a seat over."""
    if (deed := match.deed) is None:
        return []
    if sentence := _at_signing_table(deed, match):
        return [sentence]
    if isinstance(deed.action, TableAction):
        return [tell(deed.action, deed.seat, sender_of(match))]
    if match.game.awaits_players:
        return [f"The {sender_of(match)} aborts the game before the first deal."]
    # No clock runs for a seat that is away, so this time-out has sent it there.
    is_handed_over = deed.sender == BY_CLOCK and deed.seat in match.seating.away
    if deed.seat is None or not is_handed_over or match.game.outcome is not None:
        return []
    return [handed_over(deed.seat)]


def _at_signing_table(deed: Deed, match: Match) -> str | None:
    action, seat, roster = deed.action, deed.seat, match.roster
    if roster is None or seat is None:
        return None
    who = player(seat)
    if isinstance(action, Sit):
        sits = f"{who} sits down with the key {fingerprint(action.public_key)}"
        is_late = not (roster.cut_hashes[seat] or match.in_round)
        return f"{sits}, and has no part in the shuffle." if is_late else f"{sits}."
    if isinstance(action, Cut):
        return f"{who} makes the last cut." if roster.is_dealt() else f"{who} cuts."
    if isinstance(action, TokenReplaced) and not roster.named_keys[seat]:
        return (
            f"The host makes a new invitation to {who}'s seat. Whoever sits down with it, "
            "even the host, sees that seat's cards."
        )
    return None


def tell(action: TableAction, seat: int | None, sender: str | None) -> str:
    who = "the spectator" if seat is None else player(seat)
    if isinstance(action, GiveTime):
        return f"The host gives {who} {duration(action.time_ms)} more."
    if isinstance(action, Outage):
        return f"The service was down for {duration(action.time_ms)}. No clock counts that time."
    return (_BY_THE_HOST if sender == "host" else _FOR_A_SEAT)[action.name()].format(who)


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
