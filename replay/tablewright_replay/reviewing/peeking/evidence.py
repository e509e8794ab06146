"""What one player's moves say about whether they saw the hidden cards, in a form that adds up."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import log
from operator import add
from statistics import fmean
from typing import Final

from tablewright.facade import pepper
from tablewright.facade.rules import ABORT, ALL_SEEING, RESIGN, Action
from tablewright_replay.reviewing.peeking.alike_deals import alike_deals
from tablewright_replay.reviewing.peeking.outcomes import Outcomes
from tablewright_replay.viewing.recording import Recording

_STAKES: Final = (0.15, 0.5)


@dataclass(frozen=True)
class Evidence:
    """Add it with `+`, starting from `Evidence()`. `suspicion_of` reads it."""

    hands: int = 0
    gain: float = 0
    squares: float = 0
    """Of each hand's gain."""
    bets: tuple[float, ...] = (0,) * len(_STAKES)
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
        table, action = (
            recording.positions[number - 1].game.table,
            recording.positions[number].action,
        )
        if not isinstance(table, pepper.PepperTable) or action in (None, RESIGN, ABORT):
            continue
        if recording.partial_deals[number - 1] is None and action is not None:
            hands[table.hand_number].append((table, action))
    return sum(map(evidence_of_hand, hands.values()), Evidence())


def evidence_of_hand(moves: list[tuple[pepper.PepperTable, Action]]) -> Evidence:
    """Each move comes with the table as the player found it."""
    gain = surprise = 0.0
    for table, action in moves:
        seat, actions = table.turn(), table.legal_actions(None, 10)
        assert seat is not None
        if len(actions) > 1:
            outcomes, made = Outcomes(table, seat, actions), actions.index(action)
            regrets = [max(row) - row[made] for row in map(outcomes.on, alike_deals(table, seat))]
            gain += fmean(regrets) - regrets[0]
            surprise += (regrets[0] == 0) - fmean(regret == 0 for regret in regrets)
    return Evidence(
        1, gain, gain**2, tuple(log(max(1 + stake * surprise, 0.1)) for stake in _STAKES)
    )
