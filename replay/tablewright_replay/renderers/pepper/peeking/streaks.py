"""How unlikely it is that an honest player gets through one hand without a slip.

A slip is a move that loses something as the cards lie. If it would be one on a quarter of the alike
deals, an honest player slips one time in four, and the fair odds on avoiding it are 4/3.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from statistics import fmean
from typing import Final

from tablewright.facade import pepper
from tablewright.facade.pepper import Cards
from tablewright.facade.rules import Action
from tablewright_replay.renderers.pepper.peeking.alike_deals import alike_deals
from tablewright_replay.renderers.pepper.peeking.call_losses import loss_of_call, loss_of_trump
from tablewright_replay.renderers.pepper.peeking.card_losses import (
    tricks_lost_to_best_play,
    tricks_lost_to_quick_bots,
)

Loss = Callable[[list[Cards]], float]
"""What one move loses on a deal."""

_MARGIN: Final = 0.15
"""The odds allow for a player who reads the others well enough to avoid this share of its slips."""


class Moves(Enum):
    """The moves that a streak follows, and their judge."""

    CALLS = auto()
    BIDS = auto()
    """The calls without the passes. Both include the trump."""
    CARDS = auto()
    """By the solver."""
    CARDS_AGAINST_BOTS = auto()
    """By what the quick bot would go on to play in every seat."""


class Streak:
    def __init__(self) -> None:
        self.payout = 1.0
        """What a stake of 1 on no slip has become."""
        self._earlier: list[Loss] = []

    def follow(self, loss: Loss, deals: list[list[Cards]], losses: list[float]) -> None:
        """Take in one more move, with its loss on each deal. The true deal is the first."""
        if not self.payout or not any(losses):
            return
        # Slips go together, as when two bids are both too high. So the odds come only from the
        # deals on which the streak would have got this far.
        slips = [
            lost > 0
            for deal, lost in zip(deals, losses, strict=True)
            if not any(earlier(deal) for earlier in self._earlier)
        ]
        if not all(slips):  # A move that is bad on every deal says nothing of what was seen.
            self.payout *= 0 if slips[0] else 1 / (1 - (1 - _MARGIN) * fmean(slips))
            self._earlier.append(loss)


class Streaks:
    """One player's, in one hand."""

    def __init__(self) -> None:
        self.of: defaultdict[Moves, Streak] = defaultdict(Streak)
        self.gain = 0.0
        """In points, how much less its moves lost on the true deal than on the alike ones."""

    def follow(self, table: pepper.PepperTable, action: Action) -> None:
        """The table is as the player found it."""
        if len(table.legal_ids()) == 1:
            return
        deals = alike_deals(table)
        for loss, points, streaks in _judges(table, action):
            losses = list(map(loss, deals))
            self.gain += points * (fmean(losses) - losses[0])
            for moves in streaks:
                self.of[moves].follow(loss, deals, losses)


def _judges(table: pepper.PepperTable, action: Action) -> Iterator[tuple[Loss, float, list[Moves]]]:
    """Each with what a unit of its loss adds to the gain, and the streaks that it judges for."""
    sides, auction, contract = len(table.scores), table.auction, table.contract()
    if isinstance(action, pepper.Speak) and auction is not None:
        streaks = [Moves.CALLS] if action.bid == pepper.PASS else [Moves.CALLS, Moves.BIDS]
        yield partial(loss_of_call, auction, sides, action.bid), 1, streaks
    elif isinstance(action, pepper.NameTrump) and contract is not None:
        yield partial(loss_of_trump, contract, sides, action.trump), 1, [Moves.CALLS, Moves.BIDS]
    elif isinstance(action, pepper.Play) and table.tricks is not None:
        move = pepper.position_of(table), action.card
        yield partial(tricks_lost_to_best_play, *move), sides / (sides - 1), [Moves.CARDS]
        # Once a partner has played, it may have steered the hand to where honest cards do well.
        if sides == table.players or len(table.tricks.played()) < 2:
            yield partial(tricks_lost_to_quick_bots, *move), 0, [Moves.CARDS_AGAINST_BOTS]
