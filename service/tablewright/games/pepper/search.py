"""The strong bot. It tries each move on the same likely deals, and has the quick bot finish the hand.

A solver would finish it better, but with every card in sight. It would never lose a finesse or keep
the wrong suit, and so would promise a declarer tricks that no real one gets.
"""

from math import sqrt
from typing import Final

from tablewright.games.appraisal import Appraisal, appraisals
from tablewright.games.cards import Cards, only
from tablewright.games.pepper import bot
from tablewright.games.pepper.actions import NameTrump, Play, Speak
from tablewright.games.pepper.auction import PASS, Auction, AuctionCall
from tablewright.games.pepper.bidding import Bidder
from tablewright.games.pepper.card_play import play_out
from tablewright.games.pepper.likely_deals import Deal, LikelyDeals
from tablewright.games.pepper.position import ORDERS, Order, Position, position_of
from tablewright.games.pepper.stakes import POINT, Stakes
from tablewright.games.pepper.strength import scale_for
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.temperaments import AS_QUICK, Stage
from tablewright.games.table import Action

DRAWS: Final = 400
"""The budget: how many deals each move is tried on."""

_TRIED_FOR_A_DRAW: Final = 4
_HEAD_START: Final = POINT // 20
"""For the quick bot's move. A smaller gain is mostly noise, and an odd move misleads a partner."""
_YIELDS: Final = 2
"""With three players, the odds that the others let this seat's bid stand, whatever they hold."""
_MOST_ACTIONS: Final = 10
_NEAR_BEST: Final = 12
"""While bidding, it considers the trumps that are within so much strength of its best."""


def search(table: PepperTable, seat: int, draws: int = DRAWS) -> Action:
    legal = table.legal_actions(None, _MOST_ACTIONS)
    return legal[0] if len(legal) == 1 else appraise(table, seat, draws)[0].action


def appraise(table: PepperTable, seat: int, draws: int = DRAWS) -> list[Appraisal]:
    """Every legal action, best first."""
    favourite = bot.suggest(table, seat)
    others = [each for each in table.legal_actions(None, _MOST_ACTIONS) if each is not favourite]
    actions, trials = [favourite, *others], _Trials(table, seat, draws)
    results = trials.results(actions)
    results[0] = [worth + _HEAD_START for worth in results[0]]
    found = appraisals(actions, results, POINT)
    widening = trials.widening()
    return [Appraisal(each.action, each.worth, each.error * widening) for each in found]


class _Trials:
    def __init__(self, table: PepperTable, seat: int, draws: int) -> None:
        self._table = table
        self._seat = seat
        self._stakes = Stakes(table)
        self._scale = scale_for(table.players)
        self._bidder = Bidder(table.players, self._stakes)
        self._position = Position(table.players, len(table.scores))
        self._likely = LikelyDeals(table, seat, self._bidder)
        self._deals = self._likely.draw(draws * _TRIED_FOR_A_DRAW, draws)
        self._saw_every_deal = self._likely.possible <= draws * _TRIED_FOR_A_DRAW

    def results(self, actions: list[Action]) -> list[list[int]]:
        """For each action, its worth in each draw."""
        auction, contract = self._table.auction, self._table.contract()
        assert auction is not None
        if contract is None:
            return self._after_calls(auction, actions)
        return [self._after_move(contract, action) for action in actions]

    def widening(self) -> float:
        """A deal that is drawn twice is not two pieces of evidence, so errors are wider than they look."""
        if self._saw_every_deal:
            return 1.0
        times = [deal.times for deal in self._deals]
        return sqrt(sum([each * each for each in times]) / sum(times))

    def _after_move(self, contract: AuctionCall, action: Action) -> list[int]:
        position, results = self._position, []
        now = position_of(self._table) if isinstance(action, Play) else None
        for deal in self._deals:
            if isinstance(action, NameTrump):
                position.begin(deal.hands, contract.seat, ORDERS[action.trump])
            elif isinstance(action, Play) and now is not None:
                position.resume(now, deal.hands)
                position.play(now.order.bits(only(action.card)))
            worth = self._worth(contract, self._finish())
            for _ in range(deal.times):
                results.append(worth)
        return results

    def _after_calls(self, auction: Auction, actions: list[Action]) -> list[list[int]]:
        """Each call is judged with the one trump that suits it best over all the deals."""
        scale, hand, now = self._scale, self._table.hands[self._seat], Stage(auction, self._bidder)
        least = scale.best_strength(hand) - _NEAR_BEST
        orders = [order for order in ORDERS.values() if scale.strength(hand, order) >= least]
        stages = [now.after(action.bid) for action in actions if isinstance(action, Speak)]
        results: list[list[list[int]]] = [[[] for _ in orders] for _ in stages]
        thrown_in = self._stakes.standing(self._table.side_of(self._seat))
        for deal in self._deals:
            tricks: dict[int, list[tuple[int, int]]] = {}
            for _ in range(deal.times):
                for contract, by_order in zip(self._contracts(stages, deal), results, strict=True):
                    if contract is None:
                        for worths in by_order:
                            worths.append(thrown_in)
                        continue
                    if contract.seat not in tricks:
                        tricks[contract.seat] = self._declared(deal.hands, contract.seat, orders)
                    for won, worths in zip(tricks[contract.seat], by_order, strict=True):
                        worths.append(self._worth(contract, won))
        return [max(by_order, key=sum) for by_order in results]

    def _contracts(self, stages: list[Stage], deal: Deal) -> list[AuctionCall | None]:
        """How the auction ends from each stage, with the same temperaments at the table."""
        likely = self._likely
        strengths = [int(self._scale.best_strength(hand)) for hand in deal.hands]
        temperaments = [
            reading.temperament(strengths[seat], likely.stream.below(1 << 30))
            for seat, reading in enumerate(likely.readings)
        ]
        temperaments[self._seat] = AS_QUICK
        # With three players the quick bot outbids so readily that a bluff would seem to pay.
        others_yield = len(strengths) == 3 and likely.stream.below(_YIELDS + 1) < _YIELDS
        contracts = []
        for stage in stages:
            while not stage.auction.is_over:
                turn, highest = stage.auction.turn, stage.auction.highest
                if others_yield and highest is not None and highest.seat == self._seat:
                    stage = stage.after(PASS)
                else:
                    stage = stage.after(stage.call(strengths[turn], temperaments[turn]))
            contracts.append(stage.auction.highest)
        return contracts

    def _declared(
        self, hands: list[Cards], declarer: int, orders: list[Order]
    ) -> list[tuple[int, int]]:
        """The tricks for each trump that this seat has in mind. Another declarer names its own."""
        if declarer != self._seat:
            self._position.begin(hands, declarer, self._scale.best_order(hands[declarer]))
            return [self._finish()] * len(orders)
        tricks = []
        for order in orders:
            self._position.begin(hands, declarer, order)
            tricks.append(self._finish())
        return tricks

    def _finish(self) -> tuple[int, int]:
        """Play the position out. The tricks of the declarer's side, and of the next."""
        position = self._position
        play_out(position)
        declarer = position.declarer
        return position.won_by(declarer.side), position.won_by(position.left_of(declarer).side)

    def _worth(self, contract: AuctionCall, won: tuple[int, int]) -> int:
        sides = self._stakes.sides
        side, declaring = self._seat % sides, contract.seat % sides
        return self._stakes.worth(side, declaring, contract.bid, won[0], won[1])
