"""Deals that a seat might be facing, each drawn as often as it explains what the others have done."""

from hashlib import sha256
from math import gcd
from typing import Final

from mypy_extensions import i64

from tablewright.games.cards import Cards, only
from tablewright.games.pepper.bidding import Bidder
from tablewright.games.pepper.card_play import choose_card
from tablewright.games.pepper.hidden_cards import Placings, any_below
from tablewright.games.pepper.position import ORDERS, Position
from tablewright.games.pepper.strength import scale_for
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.temperaments import Reading
from tablewright.games.refusal import impossible_state
from tablewright.games.stream import Stream

_ODD_CARD: Final = 3
"""A card that the quick bot would not have played makes a deal so many times less likely."""
_TRUMP_HALVING: Final = 3
"""A deal is half as likely for each so much strength that another trump would have added."""
_MOST_HALVINGS: Final = 7


class Deal:
    def __init__(self, hands: list[Cards], weight: int) -> None:
        self.hands = hands
        """As they were dealt, played cards included."""
        self.weight = weight
        self.times = 0
        """How often it was drawn."""


class LikelyDeals:
    def __init__(self, table: PepperTable, seat: int, bidder: Bidder) -> None:
        auction, tricks, seats = table.auction, table.tricks, range(table.players)
        assert auction is not None
        self.readings = [Reading(auction, each, bidder) for each in seats]
        self._seat = seat
        self._scale = scale_for(table.players)
        self._position = Position(table.players, len(table.scores))
        self._known = table.hands.copy()
        self._played: list[int] = []
        self._declarer = -1
        self._order = None if tricks is None else ORDERS[tricks.trump]
        rooms, voids = [tricks_in_hand(table.players)] * table.players, [0] * table.players
        if tricks is not None:
            laid = [(trick.leader, trick.cards) for trick in tricks.finished]
            laid.append((tricks.leader, tricks.current))
            self._declarer, voids = laid[0][0], tricks.voids
            for leader, cards in laid:
                for place, card in enumerate(cards):
                    self._known[(leader + place) % table.players] |= only(card)
                    rooms[(leader + place) % table.players] -= 1
                    self._played.append(ORDERS[tricks.trump].bits(only(card)))
        rooms[seat] = 0
        self._placings = Placings(sum(self._known), rooms, voids)
        self.possible = self._placings.total
        if not self.possible:
            raise impossible_state("no deal agrees with this view")
        facts = [seat, table.dealer, *self._known, *[call.bid for call in auction.calls]]
        self.stream = Stream(sha256(repr(facts + self._played).encode()).digest(), 0)

    def draw(self, tried: int, drawn: int) -> list[Deal]:
        """Weigh up to `tried` different deals, and draw from them `drawn` times by weight."""
        # Steps of the golden ratio spread out over the numbering more evenly than chance would.
        stride = self.possible * 618_034 // 1_000_000
        while gcd(stride, self.possible) != 1:
            stride += 1
        number, deals, total = any_below(self.possible, self.stream), [], 0
        for _ in range(min(tried, self.possible)):
            number = (number + stride) % self.possible
            hands = self._placings.deal(number)
            for seat, known in enumerate(self._known):
                hands[seat] |= known
            deal = Deal(hands, self._weigh(hands))
            deals.append(deal)
            total += deal.weight
        reached = any_below(total, self.stream)
        for deal in deals:
            reached += deal.weight * drawn
            deal.times, reached = reached // total, reached % total
        return [deal for deal in deals if deal.times]

    def _weigh(self, hands: list[Cards]) -> i64:
        weight: i64 = 1 << 40
        order, position = self._order, self._position
        for seat, hand in enumerate(hands):
            if seat != self._seat:
                strength = self._scale.best_strength(hand)
                weight = weight * self.readings[seat].fit(strength) >> 10
                if order is not None and seat == self._declarer:
                    forgone = strength - self._scale.strength(hand, order)
                    weight >>= min(forgone // _TRUMP_HALVING, _MOST_HALVINGS)
        if order is not None:
            position.begin(hands, self._declarer, order)
            for card in self._played:
                if position.mover.number != self._seat and choose_card(position) != card:
                    weight //= _ODD_CARD
                position.play(card)
        return weight + 1
