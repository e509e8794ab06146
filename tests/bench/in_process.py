"""Tablewright's contestants that need no server."""

import random
import statistics
import time
from itertools import chain, count

from tablewright.engine.advice import write_legal_actions
from tablewright.engine.open_state import read_state, write_state
from tablewright.log.location import open_log
from tablewright.referee.keys.keyring import Status, new_key
from tablewright.sheets.open_start import start_from_sheet
from tablewright.v1.game_pb2 import OpenState
from tablewright_client.engine import LocalGame, sample_games, step
from tablewright_replay.audit.trust import Trust
from tablewright_replay.sources.opening import open_source
from tests.bench.games import signed_game
from tests.bench.measuring import Round, in_process

PLAYOUT_MOVES = 40_000
ROLLOUT_HANDS = 4000

_JOKERS_SHEET = """game ginny-o
players North East South
first North
rack North AC AD AS 2C 3C 4C 5C
rack East JK JK JK JK {tiles}
rack South 2D 3D 4D 5D 6D 7D 8D
North draw 9D
North play AC@g8 AD@h8 AS@i8
North draw 9C TD
East draw {drawn}
"""
_BESIDE_THE_JOKERS = ["7H 8H 9H TH", "2S 6H 9C KD", "KH KS KC QH", "AH 2H 5S JC"]


def steps(games):
    moves = [(move.state, move.text) for move in chain(*games)]

    def work():
        for state, action in moves:
            step(state, action)
        return len(moves)

    return in_process(work)


def in_one_call(game, choose):
    game.play_out(choose, until="game")


def by_ids(game, choose):
    while game.turn is not None:
        game.apply_id(choose(game.legal_ids()))


def by_text(game, choose):
    while game.turn is not None:
        game.apply(choose(game.legal_actions()))


def playouts(play=in_one_call):
    seeds, choose = count(), random.Random(0).choice

    def work():
        moves = 0
        while moves < PLAYOUT_MOVES:
            game = LocalGame("pepper", 4, seed=next(seeds))
            play(game, choose)
            moves += game.position
        return moves

    return in_process(work)


def rollouts():
    """One call plays a hand out and deals the next. Starting each new game is timed too."""
    seeds = count()

    def work():
        game = None
        for _ in range(ROLLOUT_HANDS):
            if game is None or game.turn is None:
                game = LocalGame("pepper", 4, seed=next(seeds))
            game.play_out("random", seed=next(seeds))
        return ROLLOUT_HANDS

    return in_process(work)


def samples(games):
    """One sample from each view, so that none shares the work of reading it."""
    views = [LocalGame.from_state(move.state).view_of(move.seat) for move in chain(*games)]

    def work():
        for seed, view in enumerate(views):
            sample_games(view, 1, seed)
        return len(views)

    return in_process(work)


def _timed_positions(states, work, pick):
    """A contestant whose time is that of one position: the one that `pick` chooses."""

    async def contestant():
        times = []
        for state in states:
            game = read_state(OpenState.FromString(state))
            started = time.process_time()
            work(game)
            times.append(time.process_time() - started)
        return Round(1, pick(times), pick(times))

    return contestant


def every_play(games):
    states = [move.state for move in chain(*games)]
    return _timed_positions(states, lambda game: game.legal_actions(), statistics.median)


def four_jokers():
    """The slowest of several racks, on an empty board and beside one meld."""
    states = []
    for tiles in _BESIDE_THE_JOKERS:
        sheet = _JOKERS_SHEET.format(tiles=tiles[:-3], drawn=tiles[-2:])
        header = "".join(sheet.splitlines(keepends=True)[:6]).replace("first North", "first East")
        for text in (sheet, f"{header}East draw {tiles[-2:]}"):
            states.append(write_state(start_from_sheet(text, b"").game))
    return _timed_positions(states, write_legal_actions, max)


def audit(folder, games):
    """A log of both games in equal numbers. Return the contestant and the entries in the log."""
    location, key, entries = str(folder / "audited.sqlite"), new_key(Status.ACTIVE), 0
    with open_log(location, writable=True) as log:
        log.add_public_key(key.key_id, key.public_key)
        for number in range(games):
            ruleset = ["pepper", "ginny-o"][number % 2]
            stored, links = signed_game(key, f"{number:032x}", ruleset, 2 + number % 3, number)
            log.create(stored, links)
            entries += len(links)

    def work():
        with open_source(location) as source:
            verdicts = [game.audit(Trust()) for game in source.games()]
        assert [verdict.finding for verdict in verdicts] == [None] * games
        return entries

    return in_process(work), entries
