"""The quick bot's calls. It weighs the risk of each bid against leaving the contract where it is."""

from typing import Final

from tablewright.games.pepper import weights
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, Auction, Bid
from tablewright.games.pepper.scoring import promised
from tablewright.games.pepper.stakes import Stakes
from tablewright.games.pepper.strength import CERTAIN, scale_for

_SHARE: Final = 16
"""The weights that are shares of one's own strength are in sixteenths."""


class Bidder:
    """For any seat at one table, at one score."""

    def __init__(self, players: int, stakes: Stakes, weight: dict[str, int] | None = None) -> None:
        self._stakes = stakes
        self._scale = scale_for(players)
        # With the usual weights, three players near the target outbid each other up to a Pepper.
        is_last = stakes.can_end and stakes.sides == 3
        self._weight = weight or (weights.LAST_AUCTION if is_last else weights.AUCTION[players])
        self._known: dict[int, int] = {}

    def choose(self, auction: Auction, strength: int) -> Bid:
        """The call of the seat to speak, whose hand has this strength under its best trump."""
        side, legal = auction.turn % self._stakes.sides, auction.legal_bids()
        declaring = strength + self._shown_by_others(auction)
        # A higher bid scores no more, so all that it gains is to keep the opponents out.
        shutting_out = self._weight["shutting out"] if self._can_be_outbid(auction) else 0
        passing = self._worth_of_passing(auction, strength) if PASS in legal else None
        best, most, is_too_high = PASS, 0, False
        for bid in legal:
            # Above a bid that is too high, only Big Pepper's doubled stake can be worth more.
            if bid == PASS or (is_too_high and bid != BIG_PEPPER):
                continue
            worth = self._expected(side, side, bid, declaring)
            is_too_high = passing is not None and worth <= passing
            if not is_too_high:
                worth += shutting_out * self._level(bid)
                if best == PASS or worth > most:
                    best, most = bid, worth
        return best

    def _shown_by_others(self, auction: Auction) -> int:
        """What the last bid of each other seat, or its passing, adds to the speaker's strength."""
        shown = 0
        for seat in range(auction.players):
            call = 0
            for each in auction.calls:
                if each.seat == seat and (each.bid != PASS or not call):
                    call = each.bid
            if seat == auction.turn or not call:
                continue
            if self._are_partners(seat, auction.turn):
                shown += self._reading(call, "partner passed", "partner bid", "partner's level")
            else:
                shown += self._reading(call, "opponent passed", "opponent bid", "opponent's level")
        return shown

    def _reading(self, call: Bid, passed: str, bid: str, level: str) -> int:
        if call == PASS:
            return self._weight[passed]
        return self._weight[bid] + self._weight[level] * self._level(call)

    def _level(self, bid: Bid) -> int:
        """How many tricks over half a bid promises."""
        return promised(bid, self._stakes.tricks) - self._stakes.tricks // 2

    def _are_partners(self, seat: int, other: int) -> bool:
        return (seat - other) % self._stakes.sides == 0

    def _can_be_outbid(self, auction: Auction) -> bool:
        for seat in range(auction.players):
            if not self._are_partners(seat, auction.turn) and not auction.is_out(seat):
                return True
        return False

    def _worth_of_passing(self, auction: Auction, strength: int) -> int:
        weight, contract, sides = self._weight, auction.highest, self._stakes.sides
        side = auction.turn % sides
        if contract is None:
            waiting = 0 if auction.turn == auction.dealer else weight["waiting"]
            return self._stakes.standing(side) + waiting
        level = self._level(contract.bid)
        if self._are_partners(contract.seat, auction.turn):
            # A low bid may be only the first step of a strong hand.
            theirs = weight["supporting"] + weight["supporting a level"] * max(level, 0)
            theirs += weight["supporting share"] * strength // _SHARE
            return self._expected(side, side, contract.bid, theirs)
        theirs = weight["defending"] + weight["defending a level"] * level
        theirs += weight["defending share"] * strength // _SHARE
        return self._expected(side, contract.seat % sides, contract.bid, theirs) + weight["caution"]

    def _expected(self, side: int, declaring: int, bid: Bid, strength: int) -> int:
        """What a contract is worth to a side, if its declarer has this strength."""
        stakes = self._stakes
        key = ((strength * PASS + bid) * stakes.sides + declaring) * stakes.sides + side
        known = self._known.get(key)
        if known is not None:
            return known
        total, at_least = 0, CERTAIN
        for won in range(stakes.tricks + 1):
            more = self._scale.chance(strength, won + 1) if won < stakes.tricks else 0
            if more < at_least:
                total += (at_least - more) * stakes.worth_of_any_split(side, declaring, bid, won)
            at_least = more
        self._known[key] = total // CERTAIN
        return total // CERTAIN
