"""Deals that the seat to move has no honest way to tell from the true one.

The others' calls and cards say much about their hands, and a good player listens. So it is not enough
that a deal fits the seat's view: the others' moves must also look the same in it. Weighing deals, as
the strong bot does, would need to know how closely these players keep to the quick bot. This does not.
"""

from collections.abc import Iterator
from operator import eq
from random import Random
from typing import Final

from tablewright.facade import pepper
from tablewright.facade.pepper import Cards

_WANTED: Final = 20
_TRIED: Final = 1500


def alike_deals(table: pepper.PepperTable) -> list[list[Cards]]:
    """The true deal, then others drawn evenly. Each has the hands as they were dealt."""
    seat = table.turn()
    assert seat is not None
    assert table.auction is not None
    seats, spoken = range(table.players), {call.seat for call in table.auction.calls}
    played, shown = _played(table), [0] * table.players
    for each, card in played:
        shown[each] |= card
    true = [shown[each] | table.hands[each] for each in seats]
    kept = {seat}
    if table.tricks is None:
        # A partner's call may be in a code, so one who has spoken keeps its hand. In the play that
        # would leave too little hidden, and the odds allow for a code instead.
        kept |= {each for each in spoken if table.side_of(each) == table.side_of(seat)}
    known = [true[each] if each in kept else shown[each] for each in seats]
    rooms = [0 if each in kept else pepper.count(table.hands[each]) for each in seats]
    voids = [0] * table.players if table.tricks is None else table.tricks.voids
    placings = pepper.Placings(sum(known), rooms, voids)
    look = _Look(table, [each for each in seats if each not in kept], played)
    deals, true_look = [true], list(look.in_deal(true))
    chance = Random(repr([seat, known, played, len(table.auction.calls)]))
    for number in chance.sample(range(placings.total), min(_TRIED, placings.total)):
        hands = [hand | known[each] for each, hand in enumerate(placings.deal(number))]
        if all(map(eq, look.in_deal(hands), true_look)) and hands != true:
            deals.append(hands)
            if len(deals) == _WANTED:
                break
    return deals


def _played(table: pepper.PepperTable) -> list[tuple[int, Cards]]:
    """Each card so far, after its seat."""
    if (tricks := table.tricks) is None:
        return []
    laid = [(trick.leader, trick.cards) for trick in tricks.finished]
    return [
        ((leader + place) % table.players, pepper.only(card))
        for leader, cards in [*laid, (tricks.leader, tricks.current)]
        for place, card in enumerate(cards)
    ]


class _Look:
    """How the moves of the `others` compare with what the quick bot would have done in their place."""

    def __init__(
        self, table: pepper.PepperTable, others: list[int], played: list[tuple[int, Cards]]
    ) -> None:
        assert table.auction is not None
        self._others = others
        self._scale = pepper.scale_for(table.players)
        self._position = pepper.Position(table.players, len(table.scores))
        self._contract = table.contract()
        self._order = None if table.tricks is None else pepper.ORDERS[table.tricks.trump]
        self._played = [
            (seat in others, self._order.bits(card)) for seat, card in played if self._order
        ]
        self._stages: list[tuple[int, pepper.Stage]] = []
        auction = pepper.Auction(table.rules, table.players, table.dealer)
        stage = pepper.Stage(auction, pepper.Bidder(table.players, pepper.Stakes(table)))
        for call in table.auction.calls:
            if call.seat in others:
                self._stages.append((call.seat, stage))
            stage = stage.after(call.bid)

    def in_deal(self, hands: list[Cards]) -> Iterator[int]:
        """Lazily, since most deals differ from the true one early on."""
        contract, order, position = self._contract, self._order, self._position
        if contract is not None and order is not None and contract.seat in self._others:
            yield self._scale.best_order(hands[contract.seat]) is order
        for seat, stage in self._stages:
            yield stage.call(self._scale.best_strength(hands[seat]), pepper.AS_QUICK)
        if contract is not None and order is not None:
            position.begin(hands, contract.seat, order)
            for is_theirs, card in self._played:
                if is_theirs:
                    yield pepper.choose_card(position) == card
                position.play(card)
