"""How each legal move turns out on a deal, with the quick bot playing the hand out."""

from tablewright.facade import pepper
from tablewright.facade.pepper import Cards
from tablewright.facade.rules import Action


class Outcomes:
    """For the seat to move. A move's worth is its side's points, less the average of the others'."""

    def __init__(self, table: pepper.PepperTable, seat: int, actions: list[Action]) -> None:
        self._table = table
        self._seat = seat
        self._actions = actions
        self._sides = len(table.scores)
        self._tricks = pepper.tricks_in_hand(table.players)
        self._scale = pepper.scale_for(table.players)
        self._position = pepper.Position(table.players, self._sides)
        self._now = None if table.tricks is None else pepper.position_of(table)

    def on(self, hands: list[Cards]) -> list[float]:
        contract = self._table.contract()
        if contract is None:
            return self._of_calls(hands)
        worths = []
        for action in self._actions:
            if isinstance(action, pepper.NameTrump):
                self._position.begin(hands, contract.seat, pepper.ORDERS[action.trump])
            else:
                assert isinstance(action, pepper.Play)
                assert self._now is not None
                self._position.resume(self._now, hands)
                self._position.play(self._now.order.bits(pepper.only(action.card)))
            worths.append(self._worth(contract.seat, contract.bid, self._finish()))
        return worths

    def _of_calls(self, hands: list[Cards]) -> list[float]:
        """As if the call were the last: a pass leaves the highest bid standing."""
        assert self._table.auction is not None
        highest, passing = self._table.auction.highest, 0.0
        if highest is not None:
            order = self._scale.best_order(hands[highest.seat])
            self._position.begin(hands, highest.seat, order)
            passing = self._worth(highest.seat, highest.bid, self._finish())
        results = []
        for order in pepper.ORDERS.values():
            self._position.begin(hands, self._seat, order)
            results.append(self._finish())
        best = max(results, key=lambda won: won[self._seat % self._sides])
        bids = [action.bid for action in self._actions if isinstance(action, pepper.Speak)]
        return [
            passing if bid == pepper.PASS else self._worth(self._seat, bid, best) for bid in bids
        ]

    def _finish(self) -> list[int]:
        """The tricks, by side."""
        pepper.play_out(self._position)
        return [self._position.won_by(side) for side in range(self._sides)]

    def _worth(self, declarer: int, bid: int, won: list[int]) -> float:
        points, declaring = won.copy(), declarer % self._sides
        points[declaring] = pepper.declarer_points(bid, won[declaring], self._tricks)
        own = points[self._seat % self._sides]
        return own - (sum(points) - own) / (self._sides - 1)
