"""What a fault really costs: the game goes on after it, and after the better move, with the same luck.

Pepper goes on with the real deal. A sampled one would have to be weighed by the bids and cards so far,
which is the very guess that is on trial.
"""

import random
from collections import defaultdict
from itertools import count
from statistics import fmean
from typing import NamedTuple

from tablewright.engine.actions import parse_action
from tablewright.engine.advice import suggest
from tablewright.engine.game import Game
from tablewright.engine.views import write_view
from tablewright.games.ginny_o import view as ginny_o_view
from tablewright.games.ginny_o.actions import Exchange
from tablewright.games.ginny_o.events import Drew
from tablewright.games.ginny_o.strong.candidates import Candidates
from tablewright.games.ginny_o.strong.valuation import Valuation
from tablewright.games.ginny_o.table import Phase
from tablewright.games.ginny_o.tiles import RACK_SIZE
from tablewright.games.pepper import search
from tablewright.games.pepper import view as pepper_view
from tablewright.games.table import Action, Viewer
from tablewright.v1.game_pb2 import View
from tablewright_replay.contest.intervals import rate
from tablewright_replay.renderers.critic import POINTS
from tablewright_replay.reviewing.appraising import answer_to, is_forced, question_of
from tablewright_replay.reviewing.grades import Grading, grading_of
from tests.games.playing import deal
from tests.replay.reviewing.judging import scale_of

_HASTY_DEALS = 40
_HASTY_PLAYS = 3
_RANDOM_SHARE = 0.15


class Fault(NamedTuple):
    seed: str
    game: Game
    made: Action
    better: Action
    gap: float
    """As the search gives it, in the grading's unit."""
    grading: Grading
    is_quicks: bool


def hasty(game):
    """The strong bot on a small budget. Ginny-O's costly end game is left to the quick one."""
    seat = game.turn()
    view = View.FromString(write_view(game, Viewer(seat)))
    if view.HasField("pepper"):
        return search.search(pepper_view.read_view(view.pepper, seat), seat, _HASTY_DEALS)
    table = ginny_o_view.read_view(view.ginny_o, seat)
    if not table.drew:
        return suggest(game)
    valuation = Valuation(table, view.ginny_o.rack_sizes[:])
    return Candidates(table, valuation, _HASTY_PLAYS).best_first()[0].action


def any_move(game, rng):
    """In Ginny-O most legal actions are exchanges, so it plays whenever it can."""
    legal = game.legal_actions(None, 5000)
    return rng.choice([action for action in legal if game.table.points(action)] or legal)


def faults(ruleset, players, seed):
    """Among the quick bot's moves and some random ones, at tables of either bot in turn."""
    rng = random.Random(seed)
    for number in count():
        game = deal(ruleset, players, f"{seed} {number}").game
        while game.outcome is None:
            quicks = suggest(game)
            other = any_move(game, rng) if rng.random() < _RANDOM_SHARE else quicks
            for made in [quicks] if other == quicks else [quicks, other]:
                if (fault := fault_in(game, made, f"{seed} {number}")) is not None:
                    yield fault
            game.apply(None, hasty(game) if number % 2 else quicks)


def fault_in(game, made, seed):
    if is_forced(game):
        return None
    answer = answer_to(question_of(game, made, False))
    grading = grading_of(answer.gap, answer.error, scale_of(game))
    if not grading.is_fault:
        return None
    better, gap = parse_action(game.ruleset, answer.best), answer.gap * grading.scale.factor
    return Fault(seed, game.copy(), made, better, gap, grading, made == suggest(game))


def gain(fault, bot, pairs=1):
    """What the better move gains if this bot plays on in every seat. Ginny-O is drawn `pairs` times."""
    if fault.game.ruleset.name == "pepper":
        return _after_hand(fault, fault.better, bot) - _after_hand(fault, fault.made, bot)
    return fmean(
        _after_draws(fault, fault.better, bot, pair) - _after_draws(fault, fault.made, bot, pair)
        for pair in range(pairs)
    )


def mean_by_game(chosen, gains):
    """The faults of a game share its cards, so each game is one observation."""
    by_game = defaultdict(list)
    for fault, gained in zip(chosen, gains, strict=True):
        by_game[fault.seed].append(gained)
    return rate([sum(each) for each in by_game.values()], [len(each) for each in by_game.values()])


def _after_hand(fault, action, bot):
    """For winning chances, the quick bot plays any later hands."""
    game = fault.game.copy()
    side, hand = game.table.side_of(game.turn()), game.table.hand_number
    game.apply(None, action)
    while game.outcome is None and game.table.hand_number == hand:
        game.apply(None, bot(game))
    if fault.grading.scale.unit == POINTS:
        return _lead(game.table.scores, side)
    while game.outcome is None:
        game.apply(None, suggest(game))
    return 100 * (side in game.outcome.winners) / len(game.outcome.winners)


def _after_draws(fault, action, bot, pair):
    """The unseen tiles are shuffled into a row. The mover draws from its front and the others from its
    back, so that one more tile drawn does not change everyone's luck.
    """
    game = fault.game.copy()
    table, mover = game.table, game.turn()
    rng = random.Random(f"{fault.seed} {game.position} {pair}")
    others = [seat for seat in range(table.players) if seat != mover]
    row = table.box + [tile for seat in others for tile in table.racks[seat]]
    rng.shuffle(row)
    for seat in others:
        table.racks[seat] = sorted(row.pop() for _ in table.racks[seat])
    table.box = sorted(row)
    while True:
        game.act(None, action)
        for tile in action.tiles if isinstance(action, Exchange) else ():
            row.insert(rng.randint(0, len(row)), tile)
        while game.awaits_chance():
            due = 1 if table.phase is Phase.DRAW else RACK_SIZE - len(table.racks[table.seat])
            tiles = [row.pop(0 if table.seat == mover else -1) for _ in range(min(due, len(row)))]
            game.receive(Drew(table.seat, sorted(tiles)), [])
        if game.outcome is not None:
            return _lead(table.scores, mover)
        action = bot(game)


def _lead(scores, side):
    return scores[side] - (sum(scores) - scores[side]) / (len(scores) - 1)
