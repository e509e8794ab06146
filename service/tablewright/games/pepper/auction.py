"""The auction: who speaks, what may be said, and when it ends.

A bid is its number in `pepper.proto`, so a higher bid is a higher number.
"""

from typing import Final, TypeAlias

from mypy_extensions import i64

from tablewright.games.pepper.reasons import PepperReason
from tablewright.games.pepper.table_rules import AuctionStyle, Rules, tricks_in_hand
from tablewright.games.refusal import Refusal
from tablewright.games.value import Value

Bid: TypeAlias = i64

SMALL_PEPPER: Final = 8
BIG_PEPPER: Final = 9
PASS: Final = 10
# Numbers that a player can write, but that no table allows.
NO_TRICKS: Final = 0
TOO_MANY_TRICKS: Final = -1


def bid_name(bid: Bid) -> str:
    return {SMALL_PEPPER: "Small Pepper", BIG_PEPPER: "Big Pepper", PASS: "pass"}.get(bid, str(bid))


class AuctionCall(Value):
    """One seat's bid or pass."""

    def __init__(self, seat: i64, bid: Bid) -> None:
        self.seat = seat
        self.bid = bid


CALLS: Final = [[AuctionCall(seat, bid) for bid in range(PASS + 1)] for seat in range(4)]


class Auction:
    def __init__(self, rules: Rules, players: i64, dealer: i64) -> None:
        self.rules = rules
        self.players = players
        self.dealer = dealer
        self.calls: list[AuctionCall] = []
        self.highest: AuctionCall | None = None
        self.turn = (dealer + 1) % players
        self.is_over = False

    def legal_bids(self) -> list[Bid]:
        """A pass first, then the bids from low to high."""
        bids: list[Bid] = [] if self._dealer_is_stuck() else [PASS]
        for bid in range(self._lowest_bid(), PASS):
            if self._exists(bid):
                bids.append(bid)
        return bids

    def call(self, bid: Bid) -> AuctionCall:
        self._check(bid)
        call = CALLS[self.turn][bid]
        self.calls.append(call)
        if bid != PASS:
            self.highest = call
        self.is_over = bid == BIG_PEPPER or self._all_have_spoken()
        if not self.is_over:
            self.turn = (self.turn + 1) % self.players
            while self.rules.auction is AuctionStyle.PASS_IS_FINAL and self._has_passed(self.turn):
                self.turn = (self.turn + 1) % self.players
        return call

    def is_out(self, seat: int) -> bool:
        """Whether a seat will not speak again, whatever is bid."""
        if self.rules.auction is AuctionStyle.ONE_ROUND:
            return (seat - self.dealer - 1) % self.players < len(self.calls)
        return self.rules.auction is AuctionStyle.PASS_IS_FINAL and self._has_passed(seat)

    def copy(self) -> "Auction":
        twin = Auction(self.rules, self.players, self.dealer)
        twin.calls = self.calls.copy()
        twin.highest, twin.turn, twin.is_over = self.highest, self.turn, self.is_over
        return twin

    def _check(self, bid: Bid) -> None:
        if bid == PASS:
            if self._dealer_is_stuck():
                raise Refusal(
                    PepperReason.DEALER_MUST_BID,
                    "All the others have passed, so the dealer must bid.",
                )
        elif not self._exists(bid):
            raise Refusal(PepperReason.BID_OUT_OF_RANGE, self._why_no_such_bid(bid))
        elif bid < self._lowest_bid():
            if self.highest is None:
                raise Refusal(
                    PepperReason.BID_TOO_LOW,
                    f"The lowest bid at this table is {self.rules.min_bid}.",
                )
            raise Refusal(
                PepperReason.BID_TOO_LOW, f"Bid higher than {bid_name(self.highest.bid)}, or pass."
            )

    def _why_no_such_bid(self, bid: Bid) -> str:
        if bid == NO_TRICKS:
            return "A bid must promise at least one trick."
        tricks = tricks_in_hand(self.players)
        return (
            f"A hand has {tricks} tricks, and the highest number bid is {tricks - 1}. "
            "To promise every trick, bid small or big."
        )

    def _exists(self, bid: Bid) -> bool:
        return 1 <= bid < tricks_in_hand(self.players) or bid >= SMALL_PEPPER

    def _lowest_bid(self) -> Bid:
        return self.rules.min_bid if self.highest is None else self.highest.bid + 1

    def _dealer_is_stuck(self) -> bool:
        return self.rules.stick_the_dealer and self.highest is None and self.turn == self.dealer

    def _has_passed(self, seat: i64) -> bool:
        return any(call.seat == seat and call.bid == PASS for call in self.calls)

    def _all_have_spoken(self) -> bool:
        if self.highest is None or self.rules.auction is AuctionStyle.ONE_ROUND:
            return len(self.calls) == self.players
        passes = 0
        for call in self.calls:
            if call.bid == PASS:
                passes += 1
            elif self.rules.auction is AuctionStyle.OPEN:
                passes = 0  # Only the passes since the last bid count.
        return passes == self.players - 1
