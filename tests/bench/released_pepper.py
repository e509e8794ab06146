"""The Pepper bot of the first release, as a player for `tablewright match`.

It is the yardstick of the figures in the docs, so its moves must never change.
"""

from typing import Final

from tablewright.games.cards import SUITS, Card, Cards, cards_in, count, mask_of
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, SMALL_PEPPER, Auction, Bid
from tablewright.games.pepper.notation import format_action
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.tricks import (
    NO_TRUMP,
    RANKINGS,
    TRUMPS,
    WHOLE_PACK,
    Tricks,
    Trump,
    rank_in_play,
)
from tablewright.games.pepper.view import read_view
from tablewright.games.table import Action
from tablewright.v1.game_pb2 import View

# Estimates are in tenths of a trick: whole numbers are the same on every platform.
_TRICK: Final = 10
_TRUMP_WORTH: Final = [10, 8, 6]  # By the number of higher trumps that others may hold.
_SMALL_TRUMP_WORTH: Final = 5
_SIDE_SUIT_WORTH: Final = [8, 2]
_NO_TRUMP_WORTH: Final = [8, 3]
_PARTNER_WORTH: Final = 8
_MARGIN: Final = 4  # Falling short costs every trick of the hand, so bid under the estimate.


def choose(view: View, actions: list[str]) -> str:
    return format_action(_suggest(read_view(view.pepper, view.seat), view.seat))


def _suggest(table: PepperTable, seat: int) -> Action:
    hand = table.hands[seat]
    if table.tricks is not None:
        return PLAY[_choose_card(table, table.tricks, seat)]
    if table.auction is not None and not table.auction.is_over:
        return SPEAK[_choose_bid(table, table.auction, seat)]
    return NAME_TRUMP[_best_trump(hand)]


def _higher(card: Card, among: Cards, trump: Trump) -> int:
    """How many of these cards beat this one in its own suit."""
    ranking = RANKINGS[trump]
    rivals = cards_in(among & ranking.follows[ranking.suit[card]])
    return len(
        [rival for rival in rivals if rank_in_play(rival, trump) > rank_in_play(card, trump)]
    )


def _estimate(hand: Cards, trump: Trump) -> int:
    worth = 0
    for card in cards_in(hand):
        higher = _higher(card, WHOLE_PACK & ~hand, trump)
        if RANKINGS[trump].suit[card] == trump:
            worth += _TRUMP_WORTH[higher] if higher < len(_TRUMP_WORTH) else _SMALL_TRUMP_WORTH
        else:
            worths = _NO_TRUMP_WORTH if trump == NO_TRUMP else _SIDE_SUIT_WORTH
            worth += worths[higher] if higher < len(worths) else 0
    return worth


def _best_trump(hand: Cards) -> Trump:
    return max(TRUMPS, key=lambda trump: _estimate(hand, trump))


def _cannot_lose(hand: Cards, trump: Trump) -> bool:
    """Whether leading from the top draws every trump and then takes the rest."""
    others = WHOLE_PACK & ~hand
    trumps = RANKINGS[trump].follows[trump] if trump in SUITS else 0
    return count(hand & trumps) >= count(others & trumps) and not any(
        _higher(card, others, trump) for card in cards_in(hand)
    )


def _choose_bid(table: PepperTable, auction: Auction, seat: int) -> Bid:
    """A made bid scores the tricks won whatever its number, so the lowest bid is the best."""
    hand = table.hands[seat]
    trump = _best_trump(hand)
    if _cannot_lose(hand, trump):
        return BIG_PEPPER
    legal = auction.legal_bids()
    lowest = min(legal)
    if PASS not in legal:
        return lowest
    if auction.highest is not None and table.side_of(auction.highest.seat) == table.side_of(seat):
        return PASS
    promised = tricks_in_hand(table.players) if lowest >= SMALL_PEPPER else lowest
    expected = _estimate(hand, trump) + (_PARTNER_WORTH if table.players == 4 else 0)
    return lowest if expected >= max(promised, 2) * _TRICK + _MARGIN else PASS


def _choose_card(table: PepperTable, tricks: Tricks, seat: int) -> Card:
    hand, ranking, trump = table.hands[seat], tricks.ranking, tricks.trump
    unseen = WHOLE_PACK & ~hand & ~mask_of(tricks.played())
    cheapest_first = sorted(
        cards_in(tricks.playable(hand)),
        key=lambda card: rank_in_play(card, trump) + (100 if ranking.suit[card] == trump else 0),
    )
    masters = [card for card in cheapest_first if not _higher(card, unseen, trump)]
    if not tricks.current:
        return masters[-1] if masters else cheapest_first[0]

    place = ranking.winning_place(tricks.current)
    best = tricks.current[place]
    is_last = len(tricks.current) == table.players - 1
    partner_wins = table.side_of((tricks.leader + place) % table.players) == table.side_of(seat)
    powers = ranking.power[tricks.led()]
    winners = [card for card in cheapest_first if powers[card] > powers[best]]
    if winners and not (partner_wins and (is_last or not _higher(best, unseen, trump))):
        sure = [card for card in winners if card in masters and ranking.suit[card] == tricks.led()]
        return sure[0] if sure and not is_last else winners[0]
    spare = [card for card in cheapest_first if card not in masters]
    return (spare or cheapest_first)[0]
