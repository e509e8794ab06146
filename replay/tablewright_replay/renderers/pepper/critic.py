"""Pepper in a review."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from tablewright.facade import pepper
from tablewright.facade.pepper import as_trump, call_name, seating
from tablewright.facade.rules import Action, Event, Table, first_of
from tablewright.facade.telling import card, cards, player
from tablewright.v1.pepper_pb2 import PepperView
from tablewright_replay.renderers.critic import POINTS, WIN_PERCENT, Critic, Scale
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.renderers.pepper.peeking.bets import evidence_of_hand
from tablewright_replay.renderers.scene import Scene

_HEAD_START: Final = 0.05
"""The search gives it to the quick bot's move, even over a card that is just the same."""
_PERCENT: Final = 100 / 30
"""Near the target, the search counts a lost game as -15 and a won game as +15."""
_OPTIMISM: Final = {2: 3, 3: 3, 4: 0}
"""By players, as tests/bench/review_quality.py measures it. The quick bot finishes the search's hands,
so its later errors count against the move. They matter most where the result swings from deal to deal.
"""

# One trick moves the lead by 2 points, or by 1.5 among three players.
_FOR_POINTS: Final = Scale(POINTS, 1, _HEAD_START, doubt=0.5, mistake=1.4, blunder=4)
_FOR_THE_WIN: Final = Scale(
    WIN_PERCENT, _PERCENT, _HEAD_START * _PERCENT, doubt=4, mistake=10, blunder=20
)


class PepperCritic(Critic):
    def scale(self, table: Table) -> Scale:
        assert isinstance(table, pepper.PepperTable)
        can_end = (
            max(table.scores) + pepper.tricks_in_hand(table.players) >= table.rules.target_score
        )
        scale = _FOR_THE_WIN if can_end else _FOR_POINTS
        scale = scale._replace(optimism=_OPTIMISM[table.players])
        if table.phase() is not pepper.Phase.AUCTION:
            return scale
        # A call is judged by a guess at how the others would answer it.
        return scale._replace(doubt=2 * scale.doubt, mistake=1.5 * scale.mistake)

    def phrase(self, table: Table, action: Action) -> str:
        if isinstance(action, pepper.Speak):
            return "pass" if action.bid == pepper.PASS else f"bid {call_name(action.bid)}"
        if isinstance(action, pepper.NameTrump):
            return f"name {as_trump(action.trump)}"
        assert isinstance(action, pepper.Play)
        assert isinstance(table, pepper.PepperTable)
        follows = table.tricks is not None and table.tricks.current
        return f"{'play' if follows else 'lead'} {card(action.card)}"

    def situation(self, scene: Scene) -> str:
        view, seat = scene.view.pepper, scene.seat
        assert seat is not None
        return f"{player(seat)} held {cards(seating.hand_of(scene, seat))}. {_so_far(view)}"

    def is_played_out(self, events: list[Event]) -> bool:
        return first_of(pepper.HandScored, events) is not None

    def are_equivalent(self, table: Table, one: Action, other: Action) -> bool:
        """Touching cards: two of a suit, with none between them that could still take a trick from either.

        The search nearly always finds them equal, but its playouts can part ways.
        """
        if not (isinstance(one, pepper.Play) and isinstance(other, pepper.Play)):
            return False
        assert isinstance(table, pepper.PepperTable)
        assert table.tricks is not None
        tricks, ranking = table.tricks, table.tricks.ranking
        if (suit := ranking.suit[one.card]) != ranking.suit[other.card]:
            return False
        powers = ranking.power[suit]
        low, high = sorted([powers[one.card], powers[other.card]])
        gone = sum(pepper.only(card) for trick in tricks.finished for card in trick.cards)
        rivals = ranking.follows[suit] & ~gone & ~table.hands[tricks.turn()]
        return not any(
            rivals & pepper.only(card) and low < power < high for card, power in enumerate(powers)
        )

    def evidence(self, moves: Iterable[tuple[Table, Action]]) -> Evidence:
        hands: defaultdict[int, list[tuple[pepper.PepperTable, Action]]] = defaultdict(list)
        for table, action in moves:
            assert isinstance(table, pepper.PepperTable)
            if isinstance(action, pepper.Speak | pepper.NameTrump | pepper.Play):
                hands[table.hand_number].append((table, action))
        return sum(map(evidence_of_hand, hands.values()), Evidence())


def _so_far(view: PepperView) -> str:
    bids = [call for call in view.auction if call.bid != pepper.PASS]
    if not bids:
        return "Nobody had bid."
    told = f"{player(bids[-1].seat)} had bid {call_name(bids[-1].bid)}"
    if not view.trump:
        return f"{told}."
    told += f", with {as_trump(view.trump)}."
    if view.tricks and not view.tricks[-1].HasField("winner"):
        told += f" The trick began {cards(view.tricks[-1].cards)}."
    return told
