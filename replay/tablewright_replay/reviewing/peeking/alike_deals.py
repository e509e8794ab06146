"""Deals that the seat to move has no honest way to tell from the true one.

The others' calls and cards say much about their hands, and a good player listens. So it is not enough
that a deal fits the seat's view. The others' moves must also make the same impression in it.
"""

from random import Random
from typing import Final

from tablewright.facade import pepper
from tablewright.facade.pepper import Cards

_WANTED: Final = 32
_TRIED: Final = 1000
_BAND: Final = {2: 12, 3: 21, 4: 12}
"""By the number of players, about one trick's worth of strength."""


def alike_deals(table: pepper.PepperTable, seat: int) -> list[list[Cards]]:
    """The true deal, then the others. Each has the hands as they were dealt."""
    assert table.auction is not None
    seats, played = range(table.players), _played(table)
    true = table.hands.copy()
    for each, card in played:
        true[each] |= card
    spoken = {call.seat for call in table.auction.calls}
    # Partners may have agreed on signals that no model knows, so one who has spoken keeps its hand.
    kept = {seat} | {each for each in spoken if table.side_of(each) == table.side_of(seat)}
    known = [true[each] if each in kept else true[each] & ~table.hands[each] for each in seats]
    rooms = [(true[each] & ~known[each]).bit_count() for each in seats]
    voids = [0] * table.players if table.tricks is None else table.tricks.voids
    placings = pepper.Placings(sum(known), rooms, voids)
    impression = _Impression(table, sorted(spoken - kept), played, true)
    chance = Random(repr([seat, known, played, len(table.auction.calls)]))
    deals = [true]
    for number in chance.sample(range(placings.total), min(_TRIED, placings.total)):
        hands = [hand | known[each] for each, hand in enumerate(placings.deal(number))]
        if hands != true and impression.is_made_by(hands):
            deals.append(hands)
            if len(deals) == _WANTED:
                break
    return deals


def _played(table: pepper.PepperTable) -> list[tuple[int, Cards]]:
    if (tricks := table.tricks) is None:
        return []
    laid = [(trick.leader, trick.cards) for trick in tricks.finished]
    return [
        ((leader + place) % table.players, pepper.only(card))
        for leader, cards in [*laid, (tricks.leader, tricks.current)]
        for place, card in enumerate(cards)
    ]


class _Impression:
    def __init__(
        self,
        table: pepper.PepperTable,
        opponents: list[int],
        played: list[tuple[int, Cards]],
        true: list[Cards],
    ) -> None:
        self._scale, self._band = pepper.scale_for(table.players), _BAND[table.players]
        self._opponents = opponents
        self._true = self._bands(true)

    def is_made_by(self, hands: list[Cards]) -> bool:
        return self._bands(hands) == self._true

    def _bands(self, hands: list[Cards]) -> list[int]:
        return [self._scale.best_strength(hands[each]) // self._band for each in self._opponents]
