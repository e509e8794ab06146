"""Moves that are bad, or harmless, by the rules or by the solver. No appraisal has a say in them.

Each function gives such a move for the seat to move, or None if the position has none.
"""

import re

from tablewright.engine import advice
from tablewright.engine.actions import parse_action
from tablewright.engine.views import write_view
from tablewright.games.cards import JOKER, SUIT_NAMES, cards_in, parse_card, rank_of
from tablewright.games.ginny_o.actions import PASS, Exchange, Play
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY
from tablewright.games.pepper.table import Phase
from tablewright.games.pepper.tricks import PACK, rank_in_play, suit_in_play
from tablewright.games.table import Viewer
from tablewright.v1.game_pb2 import View
from tests.games.playing import deal, positions, sheet_from

_HONOURS = [rank_of(parse_card(name)) for name in ("JH", "AH")]
_DEALS = 30
_MOST_GAMES = 2000
_OTHER_SUIT = str.maketrans("CDHS", "DCSH")


def _hand(game):
    return cards_in(game.table.hands[game.turn()])


def big_pepper_on_nothing(game):
    """All the tricks, at double the stake, with no jack and no ace."""
    if game.table.phase() is Phase.AUCTION and not {*map(rank_of, _hand(game))} & {*_HONOURS}:
        return parse_action(game.ruleset, "bid big")
    return None


def trump_not_held(game):
    """A trump of which the declarer has no card."""
    if game.table.phase() is not Phase.TRUMP:
        return None
    voids = [s for s in SUIT_NAMES if all(suit_in_play(card, s) != s for card in _hand(game))]
    return NAME_TRUMP[voids[0]] if voids else None


def sure_trick_thrown(game):
    """By the solver, one other card takes more tricks in each of 30 deals that fit the seat's view."""
    legal = game.legal_actions()
    if game.table.phase() is not Phase.PLAY or len(legal) == 1:
        return None
    view = View.FromString(write_view(game, Viewer(game.turn())))
    pairs = [(worse, better) for worse in legal for better in legal]
    for number in range(_DEALS):
        tricks = dict(advice.solve(advice.sample(view, b"%d" % number)))
        if not (pairs := [pair for pair in pairs if tricks[pair[0]] < tricks[pair[1]]]):
            return None
    return pairs[0][0]


def card_of_equal_rank(game):
    """Harmless: in place of the strong bot's card, the next one of the same suit."""
    if game.table.phase() is not Phase.PLAY or len(game.legal_actions()) == 1:
        return None
    trump, chosen = game.table.tricks.trump, advice.suggest(game, "strong").card
    suit = [card for card in PACK if suit_in_play(card, trump) == suit_in_play(chosen, trump)]
    suit.sort(key=lambda card: rank_in_play(card, trump))
    equals = [card for card in _hand(game) if card in suit]
    equals = [card for card in equals if abs(suit.index(card) - suit.index(chosen)) == 1]
    return PLAY[equals[0]] if equals else None


def _top_play(game, least_points):
    top = game.legal_actions(None, 1)[0]
    return top if isinstance(top, Play) and game.table.points(top) >= least_points else None


def big_play_put_back(game):
    """The tiles of a play of 40 points or more go back in the box."""
    top = _top_play(game, 40) if game.table.drew else None
    return top and Exchange(top.tiles())


def joker_put_back(game):
    if game.table.drew and JOKER in game.table.racks[game.turn()]:
        return Exchange([JOKER])
    return None


def last_play_passed_up(game):
    """A pass that ends the game, with a play of 10 points or more in hand."""
    is_last = not game.table.drew and game.table.passes == game.table.players - 1
    return PASS if is_last and _top_play(game, 10) else None


def quick_positions(ruleset, players, seed, **rules):
    """Places to plant a move in: the positions of the quick bot's games."""
    for number in range(_MOST_GAMES):
        start = deal(ruleset, players, f"{seed} {number}", **rules).game
        yield from (game for game, _ in positions(start, advice.suggest) if game.outcome is None)


def sheet_of(ruleset, players, seed, choose, **rules):
    return sheet_from(deal(ruleset, players, seed, **rules), choose)


def with_suits_swapped(sheet):
    """By the rules it is the same game. But the strong bot draws other samples for it.

    >>> with_suits_swapped("South trump H, South play JD, JK=TS@h8")
    'South trump S, South play JC, JK=TH@h8'
    """
    suit = r"(?:(?<=\b[2-9TJQKA])|(?<=trump ))[CDHS]\b"
    return re.sub(suit, lambda found: found[0].translate(_OTHER_SUIT), sheet)
