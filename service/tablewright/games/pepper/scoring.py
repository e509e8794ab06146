"""The points of a hand."""

from tablewright.games.pepper.auction import BIG_PEPPER, SMALL_PEPPER, AuctionCall, Bid
from tablewright.games.pepper.events import HandScored


def promised(bid: Bid, tricks: int) -> int:
    """How many of a hand's tricks a bid must win."""
    return tricks if bid >= SMALL_PEPPER else bid


def declarer_points(bid: Bid, won: int, tricks: int) -> int:
    stake = 2 if bid == BIG_PEPPER else 1
    return stake * (won if won >= promised(bid, tricks) else -tricks)


def score_hand(contract: AuctionCall, tricks_won: list[int]) -> HandScored:
    """Every side scores its tricks, unless it declared and either fell short or bid Big Pepper.

    >>> score_hand(AuctionCall(seat=0, bid=4), tricks_won=[3, 3, 2]).points
    [-8, 3, 2]
    """
    side = contract.seat % len(tricks_won)
    tricks = sum(tricks_won)
    made = tricks_won[side] >= promised(contract.bid, tricks)
    points = tricks_won.copy()
    points[side] = declarer_points(contract.bid, tricks_won[side], tricks)
    return HandScored(contract, made, tricks_won, points)
