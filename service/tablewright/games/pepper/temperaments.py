"""How the strong bot expects others to bid: like the quick bot, but each in a temperament of its own.

It cannot know who sits at the table. So it allows for timid and bold players, for those who never
jump, and for calls that fit no temperament at all.
"""

from typing import Final

from tablewright.games.pepper.auction import BIG_PEPPER, PASS, Auction, Bid
from tablewright.games.pepper.bidding import Bidder

# How far a call that differs from the expected one is believed, against _FITS for the same call.
_FITS: Final = 32
_OTHER_BID: Final = 4
_OTHER_CALL: Final = 1


class Temperament:
    def __init__(self, nerve: int, jumps: bool, share: int) -> None:
        self.nerve = nerve
        """How much stronger it takes its hand to be."""
        self.jumps = jumps
        self.share = share
        """How common it is."""


AS_QUICK: Final = Temperament(0, True, 0)
TEMPERAMENTS: Final = [
    Temperament(nerve, jumps, share)
    for nerve, share in ((-24, 1), (-16, 2), (-8, 4), (0, 7), (8, 2))
    for jumps in (True, False)
]


class Stage:
    """An auction so far. It remembers the calls made from it, and the stages that they lead to."""

    def __init__(self, auction: Auction, bidder: Bidder) -> None:
        self.auction = auction
        self._bidder = bidder
        self._lowest = PASS if auction.is_over else min(auction.legal_bids())
        self._calls: dict[int, Bid] = {}
        self._next: dict[Bid, Stage] = {}

    def call(self, strength: int, temperament: Temperament) -> Bid:
        felt = strength + temperament.nerve
        bid = self._calls.get(felt)
        if bid is None:
            bid = self._calls[felt] = self._bidder.choose(self.auction, felt)
        return bid if temperament.jumps or bid >= BIG_PEPPER else self._lowest

    def after(self, bid: Bid) -> "Stage":
        stage = self._next.get(bid)
        if stage is None:
            auction = self.auction.copy()
            auction.call(bid)
            stage = self._next[bid] = Stage(auction, self._bidder)
        return stage


class Reading:
    """What one seat's calls say of its strength and its temperament."""

    def __init__(self, auction: Auction, seat: int, bidder: Bidder) -> None:
        self._calls: list[tuple[Stage, Bid]] = []
        self._known: dict[int, list[int]] = {}
        stage = Stage(Auction(auction.rules, auction.players, auction.dealer), bidder)
        for call in auction.calls:
            if call.seat == seat:
                self._calls.append((stage, call.bid))
            stage = stage.after(call.bid)

    def fit(self, strength: int) -> int:
        """How well a strength explains the calls, from 10 to 1,024."""
        return self._running_fits(strength)[-1]

    def temperament(self, strength: int, chance: int) -> Temperament:
        """Each is drawn as often as it explains the calls. `chance` is a large random number."""
        fits = self._running_fits(strength)
        drawn, index = chance % fits[-1], 0
        while drawn >= fits[index]:
            index += 1
        return TEMPERAMENTS[index]

    def _running_fits(self, strength: int) -> list[int]:
        fits = self._known.get(strength)
        if fits is None:
            fits = self._known[strength] = []
            total = 0
            for temperament in TEMPERAMENTS:
                fit = _FITS * temperament.share
                for stage, bid in self._calls:
                    expected = stage.call(strength, temperament)
                    if expected != bid:
                        fit = (
                            fit * (_OTHER_CALL if PASS in (bid, expected) else _OTHER_BID) // _FITS
                        )
                total += max(fit, 1)
                fits.append(total)
        return fits
