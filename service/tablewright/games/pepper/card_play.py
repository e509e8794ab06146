"""The quick bot's cards, by rules of thumb.

They read the mover's hand, the cards played and the suits that others have not followed, and never
another hand. So the strong bot can play a sampled deal out with them, and no seat in it peeks.
"""

from typing import Final

from mypy_extensions import i64

from tablewright.games.pepper.position import Bits, Position, first, size, suit_around, tops, up_to

_OUT_OF_RANGE: Final = 1000


def choose_card(position: Position) -> Bits:
    playable = position.playable()
    if playable == first(playable):
        return playable
    return _follow(position, playable) if position.led else _lead(position)


def play_out(position: Position) -> None:
    while position.mover.hand:
        position.play(choose_card(position))


def _lead(position: Position) -> Bits:
    me = position.mover
    unseen = position.live & ~me.hand
    against: Bits = 0  # The cards that an opponent may hold.
    trumped: Bits = 0  # The suits that an opponent is out of, and may trump.
    for seat in position.seats:
        if seat.side != me.side:
            possible = unseen & ~seat.voids
            against |= possible
            if possible & position.trumps:
                trumped |= ~_suits_of(possible)
    return _trump_lead(position, against) or _plain_lead(position, against, trumped)


def _suits_of(cards: Bits) -> Bits:
    suits: Bits = 0
    while cards:
        suits |= suit_around(first(cards))
        cards &= ~suits
    return suits


def _trump_lead(position: Position, against: Bits) -> Bits:
    """The trump to lead, or 0 if another suit is better."""
    hand = position.mover.hand
    trumps, theirs = hand & position.trumps, against & position.trumps
    if not trumps:
        return 0
    masters = hand & ~up_to(against)
    top, losers = tops(trumps), size(hand & ~masters)
    is_declarer = position.mover is position.declarer
    if not theirs:
        # Running them makes the others throw cards away. The last one is the way back in.
        return top if losers <= 1 or trumps != top else 0
    if top & masters:
        draws_all = size(trumps & masters) >= size(theirs)
        return top if is_declarer or draws_all or losers <= 1 or trumps == hand else 0
    if trumps != hand and not is_declarer:
        return 0
    if position.players == 2:
        return top if trumps != top or trumps == hand else 0
    if trumps != hand and size(trumps) < 3:
        return 0
    return top if _is_backed(trumps, theirs) else first(trumps)


def _is_backed(mine: Bits, theirs: Bits) -> bool:
    """Whether my second card of a suit is as good as my first."""
    rest = mine & ~tops(mine)
    return rest != 0 and not theirs & up_to(mine) & ~up_to(rest)


def _plain_lead(position: Position, against: Bits, trumped: Bits) -> Bits:
    """Cash a master if there is one, or else work on a long suit."""
    best: Bits = 0
    best_merit: i64 = -_OUT_OF_RANGE
    rest = position.mover.hand & ~position.trumps
    while rest:
        suit = suit_around(first(rest))
        mine, theirs = rest & suit, against & suit
        rest &= ~suit
        card = tops(mine)
        higher = size(theirs & -card)
        if not higher:
            merit = _merit_of_master(position, mine, against)
        else:
            is_backed = _is_backed(mine, theirs)
            merit = 4 * size(mine) + (20 if is_backed and higher == 1 else 0)
            merit += -higher if position.players == 2 else higher
            if position.players > 2 and not is_backed:
                card = first(mine)
        if suit & trumped:
            merit -= 30
        if merit > best_merit:
            best, best_merit = card, merit
    return best


def _merit_of_master(position: Position, mine: Bits, against: Bits) -> i64:
    theirs = against & suit_around(first(mine))
    if against & position.trumps:
        return 100 + size(theirs)
    masters = mine & ~up_to(theirs)
    if masters == mine:
        return 100
    if position.players < 4 and size(masters) < size(theirs) - 1:
        return 10  # Cashing it would set up their suit, and no partner can stop that.
    return 90 + size(mine)


def _follow(position: Position, playable: Bits) -> Bits:
    beating = position.beating(position.best)
    winners = playable & beating
    if not winners:
        return _discard(position, playable)
    behind = _cards_behind(position)
    follows = playable & position.led != 0
    sure: Bits = (
        0 if follows and behind & position.trumps & ~position.led else winners & ~up_to(behind)
    )
    if position.winner.side == position.mover.side:
        threats = behind & beating if follows else behind & beating & position.led
        return first(sure) if threats and sure else _discard(position, playable)
    if not follows and _leaves_it_to_partner(position, winners):
        return _discard(position, playable)
    if sure:
        return first(sure)
    if position.to_follow == position.players - 2:
        return first(playable if follows else winners)  # Second hand low,
    return tops(winners)  # and third hand high.


def _cards_behind(position: Position) -> Bits:
    """What opponents may yet play to this trick. They are taken to follow suit if they might."""
    me = seat = position.mover
    behind: Bits = 0
    for _ in range(position.to_follow):
        seat = position.left_of(seat)
        if seat.side != me.side:
            possible = position.live & ~me.hand & ~seat.voids
            behind |= possible & position.led or possible & position.trumps
    return behind


def _leaves_it_to_partner(position: Position, trumps: Bits) -> bool:
    """Whether second hand spares its trumps, when its partner may still beat the lead.

    It spares a lone master, which wins a trick anyway. A defender also spares a trump that guards a
    higher one.
    """
    me = position.mover
    unseen = position.live & ~me.hand
    if position.to_follow != 2 or not unseen & position.led & -position.best:
        return False
    higher = size(unseen & position.trumps & -tops(trumps))
    return higher == size(trumps) - 1 and (not higher or me.side != position.declarer.side)


def _discard(position: Position, playable: Bits) -> Bits:
    """The card that will be missed least. It is a trump only if there is nothing else."""
    rest = playable & ~position.trumps
    if playable & position.led or not rest:
        return first(playable)
    best: Bits = 0
    least: i64 = _OUT_OF_RANGE
    while rest:
        suit = suit_around(first(rest))
        cost = _cost_of_lowest(position, rest & suit, position.live & ~playable & suit)
        if cost < least:
            best, least = first(rest & suit), cost
        rest &= ~suit
    return best


def _cost_of_lowest(position: Position, mine: Bits, theirs: Bits) -> i64:
    length, over_lowest = size(mine), size(theirs & -first(mine))
    over_highest = size(theirs & -tops(mine))
    defends = position.mover.side != position.declarer.side
    if not over_lowest:
        # A defender seldom gets the lead to cash a suit that nobody else can lead.
        cost: i64 = 5 if defends and not theirs else 50 - length
    else:
        cost = 10 - 2 * over_lowest - (2 * length if position.players < 4 else 0)
        if length == over_highest + 1:
            cost += 24 // length  # It guards the highest, as a nine guards a king.
        elif length <= over_highest and position.players > 2:
            cost -= 6  # The suit is too short to stop anything.
    return cost - 20 if defends and mine & position.declarer.voids else cost
