"""Fits the weights of Ginny-O's strong bot to its games against itself, and prints them.

    python -m scripts.fit_ginny_o --players 2 --games 500 500

The first round of games is played with today's weights, and each later one with the fit to all the games
before it. A turn's worth should equal the lead gained until the seat's next turn, plus the worth of that
one. The fit is the least-squares form of that, LSTD(lambda). Compile the rules first.
"""

from argparse import ArgumentParser
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tablewright.games.ginny_o.ruleset import GinnyO
from tablewright.games.ginny_o.strong.candidates import Candidates
from tablewright.games.ginny_o.strong.draws import BATCH
from tablewright.games.ginny_o.strong.turns import Turn
from tablewright.games.ginny_o.strong.valuation import (
    FIXED_FEATURES,
    POINT,
    SAMPLED_FEATURES,
    Valuation,
    shares_at,
)
from tablewright.games.ginny_o.strong.weights import BOX_SIZES, MORE_PLAYERS, TWO_PLAYERS
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.view import read_view, write_view
from tablewright.games.stream import Stream
from tablewright.games.table import Viewer
from tablewright.v1.ginny_o_pb2 import GinnyOView

Weights: TypeAlias = dict[str, list[int]]
Numbers: TypeAlias = NDArray[np.float64]

FEATURES: Final = SAMPLED_FEATURES + FIXED_FEATURES
PLAYS: Final = 8
BATCHES: Final = 6
WHIM: Final = 3
"""Points of noise in each choice, so that the fit also sees turns that the bot would not take."""
LAMBDA: Final = 0.3
RIDGE: Final = 5
SMOOTHING: Final = 300
"""How hard a feature's weights at neighbouring box sizes are pulled together."""


@dataclass
class History:
    """One seat's turns in one game."""

    features: list[Numbers] = field(default_factory=list)
    leads: list[float] = field(default_factory=list)
    """After each turn, and then at the end."""


def lead_of(table: GinnyOTable, seat: int) -> float:
    return table.scores[seat] - (sum(table.scores) - table.scores[seat]) / (table.players - 1)


def features_of(valuation: Valuation, turn: Turn) -> Numbers:
    sampled = [(valuation.prospect(turn, n), valuation.threat(turn, n)) for n in range(BATCHES)]
    features = np.array([*np.mean(sampled, axis=0), *valuation.fixed_features(turn)]) / BATCH
    return np.outer(features, np.array(shares_at(valuation.box_after(turn))) / 100).ravel()


def play(players: int, seed: int, weights: Weights) -> list[History]:
    table, whim = GinnyO().new_table(players, {}), Random(seed)
    histories, chances = [History() for _ in range(players)], count()
    while table.ending() is None:
        if (seat := table.turn()) is None:
            table.receive(table.roll(Stream(b"fit %d" % seed, next(chances))), [])
            continue
        view = GinnyOView.FromString(write_view(table, Viewer(seat)))
        seen = read_view(view, seat)
        valuation = Valuation(seen, view.rack_sizes[:])
        valuation.weights = weights
        turns = Candidates(seen, valuation, PLAYS).best_first()
        turn = max(turns, key=lambda each: each.estimate / POINT + whim.gauss(0, WHIM))
        histories[seat].features.append(features_of(valuation, turn))
        histories[seat].leads.append(lead_of(table, seat) + turn.points)
        table.apply(turn.action, [])
    for seat, history in enumerate(histories):
        history.leads.append(lead_of(table, seat))
    return histories


def fit(histories: list[History]) -> Weights:
    sizes = len(BOX_SIZES)
    left, right = penalty(histories), np.zeros(len(FEATURES) * sizes)
    for history in histories:
        now = np.array(history.features)
        following = np.vstack([now[1:], np.zeros_like(now[:1])])
        traces = now.copy()
        for turn in range(1, len(traces)):
            traces[turn] += LAMBDA * traces[turn - 1]
        left += traces.T @ (now - following)
        right += traces.T @ np.diff(history.leads)
    solved = np.rint(np.linalg.solve(left, right) * POINT / BATCH).astype(int)
    return dict(zip(FEATURES, solved.reshape(-1, sizes).tolist(), strict=True))


def penalty(histories: list[History]) -> Numbers:
    """In proportion to each feature's variance, so that its unit does not matter."""
    sizes = len(BOX_SIZES)
    rows = np.array([each for history in histories for each in history.features])
    variances = np.maximum(rows.reshape(len(rows), -1, sizes).sum(axis=2).var(axis=0), 1e-4)
    steps = np.diff(np.eye(sizes), axis=0)
    steps[0] /= 5  # An empty box ends all exchanges, so its weights may well stand apart.
    each = RIDGE * np.eye(sizes) + SMOOTHING * steps.T @ steps
    return np.kron(np.diag(variances), each).astype(np.float64)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, nargs="+", default=[2], help="2, or 3 4")
    parser.add_argument("--games", type=int, nargs="+", default=[500, 500], help="in each round")
    arguments = parser.parse_args()
    weights = TWO_PLAYERS if arguments.players == [2] else MORE_PLAYERS
    histories: list[History] = []
    seeds = count()
    for games in arguments.games:
        for _, seed in zip(range(games), seeds, strict=False):
            histories += play(arguments.players[seed % len(arguments.players)], seed, weights)
        weights = fit(histories)
        print("{", *[f'    "{name}": {row},' for name, row in weights.items()], "}", sep="\n")


if __name__ == "__main__":
    main()
