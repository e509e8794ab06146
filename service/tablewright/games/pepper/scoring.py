"""The points of a hand."""

from tablewright.games.pepper.auction import BIG_PEPPER, SMALL_PEPPER, AuctionCall
from tablewright.games.pepper.events import HandScored


def score_hand(contract: AuctionCall, tricks_won: list[int]) -> HandScored:
    """Every side scores its tricks, unless it declared and either fell short or bid Big Pepper.

    >>> score_hand(AuctionCall(seat=0, bid=4), tricks_won=[3, 3, 2]).points
    [-8, 3, 2]
    """
    side = contract.seat % len(tricks_won)
    tricks = sum(tricks_won)
    promised = tricks if contract.bid >= SMALL_PEPPER else contract.bid
    stake = 2 if contract.bid == BIG_PEPPER else 1
    made = tricks_won[side] >= promised
    points = tricks_won.copy()
    points[side] = stake * (tricks_won[side] if made else -tricks)
    return HandScored(contract, made, tricks_won, points)
