"""A Pepper player that does everything by the exact solver, as a yardstick for `tablewright match`.

It solves 16 deals that agree with its view, all equally likely, and takes the best move on average.
It plays with two sides only.
"""

from functools import lru_cache

from tablewright.games.cards import mask_of
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK
from tablewright.games.pepper.auction import BIG_PEPPER, PASS
from tablewright.games.pepper.hidden_cards import place
from tablewright.games.pepper.position import ORDERS, Position, position_of
from tablewright.games.pepper.scoring import declarer_points
from tablewright.games.pepper.solver import Solver, solve
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.tricks import TRUMPS
from tablewright.games.pepper.view import read_view
from tablewright.games.stream import Stream

SAMPLES = 16
# A bid must be expected to gain this many points. The solver flatters a declarer, and with no margin
# this player overbids.
MARGIN = 3
BIG_MARGIN = 8


def choose(view, actions):
    if len(actions) == 1:
        return actions[0]
    table, seat = read_view(view.pepper, view.seat), view.seat
    if table.tricks is not None:
        return PLAY[_best_card(table, seat)].text
    hand, players = table.hands[seat], table.players

    def declaring(bid, trump):
        return sum(_lead(bid, won, players) for won in _tricks(hand, players, 0, trump))

    if contract := table.contract():
        return NAME_TRUMP[max(TRUMPS, key=lambda trump: declaring(contract.bid, trump))].text

    def worth(bid):
        if bid != PASS:
            return max(declaring(bid, trump) for trump in TRUMPS) - _margin(bid)
        highest = table.auction.highest
        if highest is None or table.side_of(highest.seat) != table.side_of(seat):
            return 0
        by_deal = zip(*[_tricks(hand, players, 2, trump) for trump in TRUMPS], strict=True)
        return max(0, sum(_lead(highest.bid, max(won), players) for won in by_deal))

    return SPEAK[max(table.auction.legal_bids(), key=worth)].text


def _margin(bid):
    return SAMPLES * (BIG_MARGIN if bid == BIG_PEPPER else MARGIN)


def _lead(bid, won, players):
    """The declarer's points, less the other side's."""
    tricks = tricks_in_hand(players)
    return declarer_points(bid, won, tricks) - (tricks - won)


def _deals(seat, hand, played, rooms, voids):
    stream, rooms = Stream(f"{hand} {mask_of(played)}".encode(), 0), rooms.copy()
    rooms[seat] = 0
    for _ in range(SAMPLES):
        hands = place(hand | mask_of(played), rooms, voids, stream)
        hands[seat] = hand
        yield hands


@lru_cache(1 << 14)
def _tricks(hand, players, declarer, trump):
    """The declarer's tricks in each deal, with this hand at seat 0."""
    position, won = Position(players, 2), []
    for hands in _deals(0, hand, [], [tricks_in_hand(players)] * players, [0] * players):
        position.begin(hands, declarer, ORDERS[trump])
        won.append(Solver(position).tricks())
    return won


def _best_card(table, seat):
    tricks, contract, players = table.tricks, table.contract(), table.players
    rooms = [tricks_in_hand(players) - tricks.played_by(each) for each in range(players)]
    so_far, totals = tricks.won(2)[seat % 2], {}
    for hands in _deals(seat, table.hands[seat], tricks.played(), rooms, tricks.voids):
        table.hands = hands
        for card, more in solve(position_of(table)):
            if contract.seat % 2 == seat % 2:
                lead = _lead(contract.bid, so_far + more, players)
            else:
                lead = -_lead(contract.bid, tricks_in_hand(players) - so_far - more, players)
            totals[card] = totals.get(card, 0) + lead
    return max(
        totals,
        key=lambda card: (totals[card], -tricks.ranking.power[tricks.ranking.suit[card]][card]),
    )
