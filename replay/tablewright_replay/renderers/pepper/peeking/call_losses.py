"""The points that a call or a trump loses on a deal, with every card seen.

A script may count its tricks with the solver, or by letting the quick bot play the hand out. So a move
loses nothing unless both ways find fault with it. A call is judged as if it were the auction's last.
"""

from typing import Final

from tablewright.facade import pepper
from tablewright.facade.pepper import Cards

_TRUMPS_SOLVED: Final = 2
"""The solver is slow, so it tries only the trumps that did best when played out."""


def loss_of_call(auction: pepper.Auction, sides: int, bid: int, hands: list[Cards]) -> float:
    """A bid loses if it cannot be made, and a pass if the lowest bid could have been."""
    legal, highest = auction.legal_bids(), auction.highest
    if bid == legal[0] != pepper.PASS:
        return 0  # The dealer was stuck.
    if bid == pepper.PASS and highest is not None and (highest.seat - auction.turn) % sides == 0:
        return 0  # Few players outbid a partner, whatever they have seen.
    deal = _Declaring(hands, auction.turn, sides)
    at_stake, is_bid = min(legal) if bid == pepper.PASS else bid, bid != pepper.PASS
    if deal.makes(at_stake, deal.trumps[0]) == is_bid:
        return 0
    passing = 0 if highest is None else deal.lead_defending(highest.seat, highest.bid)
    loss = (passing - deal.lead(at_stake, deal.trumps[0])) * (1 if is_bid else -1)
    return loss if loss > 0 and deal.solver_makes(at_stake) != is_bid else 0


def loss_of_trump(
    contract: pepper.AuctionCall, sides: int, trump: int, hands: list[Cards]
) -> float:
    """It loses only if it fails where another trump makes the bid."""
    deal, bid = _Declaring(hands, contract.seat, sides), contract.bid
    if deal.makes(bid, trump) or not deal.makes(bid, deal.trumps[0]):
        return 0
    if deal.solver_makes_with(bid, trump) or not deal.solver_makes(bid):
        return 0
    return deal.lead(bid, deal.trumps[0]) - deal.lead(bid, trump)


class _Declaring:
    """One deal, with this seat as its declarer. A lead is its side's points less the others' average."""

    def __init__(self, hands: list[Cards], seat: int, sides: int) -> None:
        self._hands = hands
        self._seat = seat
        self._sides = sides
        self._side = seat % sides
        self._tricks = pepper.tricks_in_hand(len(hands))
        self._position = pepper.Position(len(hands), sides)
        self._won = {trump: self._played_out(seat, trump) for trump in pepper.ORDERS}
        self.trumps = sorted(self._won, key=lambda trump: -self._won[trump][self._side])
        """Best first."""

    def makes(self, bid: int, trump: int) -> bool:
        return self._won[trump][self._side] >= pepper.promised(bid, self._tricks)

    def solver_makes(self, bid: int) -> bool:
        return any(self.solver_makes_with(bid, trump) for trump in self.trumps[:_TRUMPS_SOLVED])

    def solver_makes_with(self, bid: int, trump: int) -> bool:
        self._position.begin(self._hands, self._seat, pepper.ORDERS[trump])
        return pepper.Solver(self._position).tricks() >= pepper.promised(bid, self._tricks)

    def lead(self, bid: int, trump: int) -> float:
        return self._lead(self._side, bid, self._won[trump])

    def lead_defending(self, declarer: int, bid: int) -> float:
        """If another seat declares instead, with the trump that its own hand suggests."""
        trump = pepper.scale_for(len(self._hands)).best_trump(self._hands[declarer])
        return self._lead(declarer % self._sides, bid, self._played_out(declarer, trump))

    def _played_out(self, declarer: int, trump: int) -> list[int]:
        """The tricks, by side."""
        self._position.begin(self._hands, declarer, pepper.ORDERS[trump])
        pepper.play_out(self._position)
        return [self._position.won_by(side) for side in range(self._sides)]

    def _lead(self, declaring: int, bid: int, won: list[int]) -> float:
        points = won.copy()
        points[declaring] = pepper.declarer_points(bid, won[declaring], self._tricks)
        return points[self._side] - (sum(points) - points[self._side]) / (self._sides - 1)
