"""The peers' contestants that need no server. Import this once they are installed."""

import random
from itertools import count

import pyspiel
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate

from tests.bench.in_process import PLAYOUT_MOVES, ROLLOUT_HANDS
from tests.bench.measuring import in_process


def euchre_steps(games):
    """It reads a state by replaying it. Only the players' moves are stepped, as ours are."""
    euchre, choose, moves = pyspiel.load_game("euchre"), random.Random(0).choice, []
    while len(moves) < sum(map(len, games)):
        state = euchre.new_initial_state()
        while not state.is_terminal():
            action = choose(state.legal_actions())
            if not state.is_chance_node():
                moves.append((state.serialize(), action))
            state.apply_action(action)

    def work():
        for written, action in moves:
            state = euchre.deserialize_state(written)
            state.apply_action(action)
            state.serialize()
        return len(moves)

    return in_process(work)


def euchre_playouts():
    """Each card that it deals counts as a move, while our deals cost time and count for nothing."""
    euchre, choose = pyspiel.load_game("euchre"), random.Random(0).choice

    def work():
        moves = 0
        while moves < PLAYOUT_MOVES:
            state = euchre.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choose(state.legal_actions()))
            moves += state.move_number()
        return moves

    return in_process(work)


def euchre_rollouts():
    """A game of its euchre is one hand. The deal, the choices and the moves are all in C++."""
    euchre, seeds = pyspiel.load_game("euchre"), count()
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def work():
        for _ in range(ROLLOUT_HANDS):
            pyspiel.evaluate_bots(euchre.new_initial_state(), bots, next(seeds))
        return ROLLOUT_HANDS

    return in_process(work)


class Counting(Aggregate):
    class Added(Aggregate.Event):
        pass


def eventsourcing_replay(folder, games, events):
    """Events with no content, and no cache or snapshot: every one is read from SQLite and applied."""
    application = Application(
        env={
            "PERSISTENCE_MODULE": "eventsourcing.sqlite",
            "SQLITE_DBNAME": str(folder / "events.sqlite"),
        }
    )
    aggregates = [Counting() for _ in range(games)]
    for aggregate in aggregates:
        for _ in range(events // games - 1):
            aggregate.trigger_event(Counting.Added)
        application.save(aggregate)
    return in_process(
        lambda: sum(application.repository.get(each.id).version for each in aggregates)
    )
