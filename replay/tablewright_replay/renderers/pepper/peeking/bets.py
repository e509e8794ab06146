"""The bets against a player's honesty, which are settled after each hand."""

from math import log, prod
from typing import Final

from tablewright.facade import pepper
from tablewright.facade.rules import Action
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.renderers.pepper.peeking.streaks import Moves, Streaks

_ALWAYS: Final = 0.9
_OFTEN: Final = 0.3
_SELDOM: Final = 0.15
_BETS: Final = [
    (_ALWAYS, [Moves.CALLS, Moves.CARDS]),
    (_ALWAYS, [Moves.CALLS]),
    (_ALWAYS, [Moves.BIDS]),
    (_ALWAYS, [Moves.CARDS]),
    (_ALWAYS, [Moves.CARDS_AGAINST_BOTS]),
    (_OFTEN, [Moves.CALLS, Moves.CARDS]),
    (_OFTEN, [Moves.CALLS]),
    (_OFTEN, [Moves.CALLS, Moves.CARDS_AGAINST_BOTS]),
    (_SELDOM, [Moves.CALLS, Moves.CARDS]),
]
"""In each hand, each bet stakes this share of its money on there being no slip in these moves."""


def evidence_of_hand(moves: list[tuple[pepper.PepperTable, Action]]) -> Evidence:
    """Each move comes with the table as the player found it."""
    streaks = Streaks()
    for table, action in moves:
        streaks.follow(table, action)
    bets = tuple(
        log(1 - stake + stake * prod(streaks.of[each].payout for each in followed))
        for stake, followed in _BETS
    )
    return Evidence(1, streaks.gain, streaks.gain**2, bets)
