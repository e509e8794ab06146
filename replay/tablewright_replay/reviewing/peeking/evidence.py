"""What one player's moves say about whether they saw the hidden cards, in a form that adds up."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import log, prod
from operator import add
from typing import Final

from tablewright.facade import pepper
from tablewright.facade.rules import ALL_SEEING, Action
from tablewright_replay.reviewing.peeking.streaks import Moves, Streaks
from tablewright_replay.viewing.recording import Recording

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


@dataclass(frozen=True)
class Evidence:
    """Add it with `+`, starting from `Evidence()`. `suspicion_of` reads it."""

    hands: int = 0
    gain: float = 0
    squares: float = 0
    """Of each hand's gain."""
    bets: tuple[float, ...] = (0,) * len(_BETS)
    """The logarithm of what each bet against the player's honesty has multiplied its money by."""

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.hands + other.hands,
            self.gain + other.gain,
            self.squares + other.squares,
            tuple(map(add, self.bets, other.bets)),
        )


def evidence_of(recording: Recording, moves: Iterable[int]) -> Evidence:
    """From one player's own moves, each given by the number of the position that it led to.

    There is none in a game other than Pepper, in one whose cards are still secret, or in a hand whose
    cards a sheet leaves out.
    """
    if ALL_SEEING not in recording.viewers:
        return Evidence()
    hands: defaultdict[int, list[tuple[pepper.PepperTable, Action]]] = defaultdict(list)
    for number in sorted(moves):
        table = recording.positions[number - 1].game.table
        action = recording.positions[number].action
        is_choice = isinstance(action, pepper.Speak | pepper.NameTrump | pepper.Play)
        if is_choice and recording.partial_deals[number - 1] is None:
            assert isinstance(table, pepper.PepperTable)
            assert action is not None
            hands[table.hand_number].append((table, action))
    return sum(map(evidence_of_hand, hands.values()), Evidence())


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
