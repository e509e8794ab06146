"""Honest Pepper players and cheats. Each takes the true table and a `Random`, and gives a move."""

from functools import partial
from itertools import cycle
from operator import or_
from random import Random

from tablewright.games.cards import JACK, mask_of, only, rank_of
from tablewright.games.pepper import bot, search
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, Auction
from tablewright.games.pepper.bidding import Bidder
from tablewright.games.pepper.card_play import choose_card, play_out
from tablewright.games.pepper.hidden_cards import Placings
from tablewright.games.pepper.position import ORDERS, Position, position_of
from tablewright.games.pepper.ruleset import Pepper
from tablewright.games.pepper.scoring import promised
from tablewright.games.pepper.solver import Solver, solve
from tablewright.games.pepper.stakes import Stakes
from tablewright.games.pepper.strength import scale_for
from tablewright.games.pepper.table import Phase
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.temperaments import AS_QUICK, TEMPERAMENTS, Stage
from tablewright.games.pepper.tricks import PACK
from tablewright.games.stream import Stream

_JACKS = mask_of([card for card in PACK if rank_of(card) == JACK])
_RULES = [
    {},
    {"auction": "pass_is_final", "min_bid": "3"},
    {"target_score": "100"},
    {"auction": "one_round", "stick_the_dealer": "true"},
]


def hands_played(players, seed):
    """Game after game, under each of `_RULES` in turn. A hand is a list of its tables and moves."""
    rng, stream = Random(seed), Stream(seed.encode(), 0)
    for rules in cycle(_RULES):
        table = Pepper().new_table(len(players), {"hand_limit": "12", **rules})
        while table.ending() is None:
            table.receive(table.roll(stream), [])
            moves = []
            while (seat := table.turn()) is not None:
                moves.append((table.copy(), players[seat](table, rng)))
                table.apply(moves[-1][1], [])
            yield moves


def moves_of(seat, hand):
    return [(table, action) for table, action in hand if table.turn() == seat]


def _blind(table):
    seen = table.copy()
    seen.hands = [hand * (seat == table.turn()) for seat, hand in enumerate(table.hands)]
    return seen


def at_random(table, rng):
    return rng.choice(table.legal_actions(None, 10))


def quick(table, rng):
    return bot.suggest(_blind(table), table.turn())


def strong(table, rng):
    return search.search(_blind(table), table.turn())


def careless(table, rng):
    return (at_random if rng.random() < 0.15 else quick)(table, rng)


def tempered(temperament, table, rng):
    if table.phase() is not Phase.AUCTION:
        return quick(table, rng)
    strength = scale_for(table.players).best_strength(table.hands[table.turn()])
    stage = Stage(table.auction, Bidder(table.players, Stakes(table)))
    return SPEAK[stage.call(strength, temperament)]


def reader(table, rng):
    """Honest, and a better reader of quick bots than any person: it knows just how they would move.

    A partner's first call also tells it which jacks that partner holds, as a convention might.
    """
    actions = table.legal_actions(None, 10)
    if len(actions) == 1 or not (guesses := _tables_of_quick_bots(table, rng)):
        return quick(table, rng)
    count = _tricks_by_card if table.tricks else partial(_tricks_by_trump, _played_out)
    counts = list(map(count, guesses))
    best = _best({key: sum(each[key] for each in counts) for key in counts[0]}, quick(table, rng))
    if table.phase() is not Phase.AUCTION:
        return best
    likely = sorted(each[best] for each in counts)[len(counts) // 4]
    return _call(
        _creep if 2 * likely >= tricks_in_hand(table.players) else _hold_back, likely, table
    )


def _tables_of_quick_bots(table, rng):
    auction, tricks, players, seat = table.auction, table.tricks, table.players, table.turn()
    scale, position = scale_for(players), Position(players, len(table.scores))
    shown, played = [0] * players, []
    if tricks is not None:
        position.begin(shown, declarer := table.contract().seat, order := ORDERS[tricks.trump])
        for card in tricks.played():
            shown[position.mover.number] |= only(card)
            played.append(order.bits(only(card)))
            position.play(played[-1])
    stage, calls = (
        Stage(Auction(table.rules, players, table.dealer), Bidder(players, Stakes(table))),
        [],
    )
    for call in auction.calls:
        calls += [(stage, call)] * (call.seat != seat)
        stage = stage.after(call.bid)
    held, voids = _blind(table).hands, tricks.voids.copy() if tricks else [0] * players
    if players == 4 and any(call.seat == seat ^ 2 for call in auction.calls):
        held[seat ^ 2] = table.hands[seat ^ 2] & _JACKS
        voids[seat ^ 2] |= _JACKS

    def fits(hands):
        for stage, call in calls:
            if stage.call(scale.best_strength(hands[call.seat]), AS_QUICK) != call.bid:
                return False
        if tricks is not None:
            if declarer != seat and scale.best_trump(hands[declarer]) != tricks.trump:
                return False
            position.begin(hands, declarer, order)
        for card in played:
            if position.mover.number != seat and choose_card(position) != card:
                return False
            position.play(card)
        return True

    known = list(map(or_, held, shown))
    rooms = [tricks_in_hand(players) - hand.bit_count() for hand in known]
    placings, guesses = Placings(sum(known), rooms, voids), []
    for number in rng.sample(range(placings.total), min(placings.total, 1500)):
        if fits(list(map(or_, hidden := placings.deal(number), known))):
            guesses.append(table.copy())
            guesses[-1].hands = list(map(or_, hidden, held))
            if len(guesses) == 24:
                break
    return guesses


def _best(worths, favourite):
    return max(worths, key=lambda action: (worths[action], action is favourite))


def _solved(position):
    """With three players, it expects the other two to join against it."""
    return Solver(position).tricks()


def _played_out(position):
    side = position.mover.side
    play_out(position)
    return position.won_by(side)


def _tricks_by_trump(count, table):
    position, tricks = Position(table.players, len(table.scores)), {}
    for trump, order in ORDERS.items():
        position.begin(table.hands, table.turn(), order)
        tricks[NAME_TRUMP[trump]] = count(position)
    return tricks


def bids_looking(count, style, otherwise, table, rng):
    """It counts the tricks that it would take, and names the trump that takes them."""
    if table.phase() is Phase.PLAY:
        return otherwise(table, rng)
    by_trump = _tricks_by_trump(count, table)
    if table.phase() is Phase.TRUMP:
        return _best(by_trump, quick(table, rng))
    return _call(style, max(by_trump.values()), table)


def _call(style, tricks, table):
    whole, legal = tricks_in_hand(table.players), table.auction.legal_bids()
    safe = [bid for bid in legal if bid != PASS and promised(bid, whole) <= tricks]
    return SPEAK[style(safe, table) if safe else legal[0]]


def _jump(safe, table):
    return safe[-1]


def _creep(safe, table):
    """As low as it can, and never over its partner."""
    highest = table.auction.highest
    if highest and table.side_of(highest.seat) == table.side_of(table.turn()):
        return PASS
    return BIG_PEPPER if BIG_PEPPER in safe else safe[0]


def _hold_back(safe, table):
    """As the quick bot, but never too high."""
    bid = quick(table, None).bid
    return bid if bid == PASS else min(bid, safe[-1])


def plays_solving(otherwise, table, rng):
    """It keeps to the quick bot's card unless that costs a trick."""
    if table.phase() is not Phase.PLAY:
        return otherwise(table, rng)
    tricks = {PLAY[card]: won for card, won in solve(position_of(table))}
    return _best(tricks, quick(table, rng))


def plays_trying(otherwise, table, rng):
    """It tries each card against quick bots, and takes any of the best."""
    if table.phase() is not Phase.PLAY:
        return otherwise(table, rng)
    return _best(_tricks_by_card(table), at_random(table, rng))


def _tricks_by_card(table):
    now, position, tricks = position_of(table), Position(table.players, len(table.scores)), {}
    for action in table.legal_actions(None, 10):
        position.resume(now, table.hands)
        position.play(now.order.bits(only(action.card)))
        play_out(position)
        tricks[action] = position.won_by(now.mover.side)
    return tricks


def at_some_moves(cheat, table, rng):
    return (cheat if rng.random() < 1 / 3 else quick)(table, rng)


HONEST = {
    "random": at_random,
    "careless": careless,
    "quick": quick,
    "strong": strong,
    "reader": reader,
}
TEMPERED = {
    f"nerve {each.nerve:+}{'' if each.jumps else ', no jumps'}": partial(tempered, each)
    for each in TEMPERAMENTS
}
_SOLVES_ALL = partial(bids_looking, _solved, _creep, partial(plays_solving, quick))
CHEATS = {
    "always, by solver": _SOLVES_ALL,
    "always, by playout": partial(bids_looking, _played_out, _jump, partial(plays_trying, quick)),
    "bidding, by solver": partial(bids_looking, _solved, _creep, quick),
    "bidding, by playout": partial(bids_looking, _played_out, _jump, quick),
    "bidding, to hold back": partial(bids_looking, _played_out, _hold_back, quick),
    "playing, by solver": partial(plays_solving, quick),
    "playing, by playout": partial(plays_trying, quick),
    "one move in three": partial(at_some_moves, _SOLVES_ALL),
}
