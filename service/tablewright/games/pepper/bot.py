"""The quick bot, which goes by rules of thumb. It is given one seat's view and nothing else."""

from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK
from tablewright.games.pepper.bidding import Bidder
from tablewright.games.pepper.card_play import choose_card
from tablewright.games.pepper.position import position_of
from tablewright.games.pepper.stakes import Stakes
from tablewright.games.pepper.strength import scale_for
from tablewright.games.pepper.table import PepperTable
from tablewright.games.table import Action


def suggest(table: PepperTable, seat: int) -> Action:
    if table.tricks is not None:
        position = position_of(table)
        return PLAY[position.order.card(choose_card(position))]
    hand, scale = table.hands[seat], scale_for(table.players)
    if table.auction is not None and not table.auction.is_over:
        bidder = Bidder(table.players, Stakes(table))
        return SPEAK[bidder.choose(table.auction, scale.best_strength(hand))]
    return NAME_TRUMP[scale.best_trump(hand)]
