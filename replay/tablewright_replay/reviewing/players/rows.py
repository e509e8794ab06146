"""Each player's games, added up. Decisions within a game are alike, so a game is one observation."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from math import inf, sqrt
from typing import NamedTuple

from tablewright_replay.contest.intervals import rate
from tablewright_replay.league.players import Player
from tablewright_replay.league.season import Season
from tablewright_replay.renderers.critic import POINTS, WIN_PERCENT
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.reviewing.players.measuring import Measured, Showing, Sums
from tablewright_replay.reviewing.suspicion import suspicion_of


class Figure(NamedTuple):
    decisions: int
    mean: float
    low: float | None
    high: float | None
    """The 95% interval. One game gives none."""


def figure_of(games: Iterable[Sums], swing: float, most: float = inf) -> Figure | None:
    """The mean over the decisions, which lies between 0 and `most`. None if there are none.

    A few games may agree by chance. So the interval is at least as wide as if the decisions were
    independent, and one more of them were off by `swing`.
    """
    if not (games := [game for game in games if game.decisions]):
        return None
    decisions, total, squares = map(sum, zip(*games, strict=True))
    if len(games) == 1:
        return Figure(decisions, total / decisions, None, None)
    least = sqrt(squares - total**2 / decisions + swing**2)
    found = rate(
        [Fraction(game.total) for game in games], [game.decisions for game in games], least
    )
    return Figure(decisions, found.mean, max(found.low, 0.0), min(found.high, most))


class Row:
    """One player, at one kind of game."""

    def __init__(self, player: Player, ruleset: str, showings: list[Showing]) -> None:
        self.player = player
        self.ruleset = ruleset
        self.unit = showings[0].unit
        self.games = len(showings)
        self.decisions = sum(sums.decisions for each in showings for sums in each.losses.values())
        self.losses = {
            unit: figure_of((each.losses.get(unit, Sums()) for each in showings), swing=1)
            for unit in (POINTS, WIN_PERCENT)
        }
        self.as_the_bot = figure_of((each.choices for each in showings), swing=1, most=1.0)
        self.suspicion = suspicion_of(sum((each.evidence for each in showings), Evidence()))


def rows_of(season: Season[Measured]) -> list[Row]:
    """By game and name, since an order by any figure would read as a ranking of suspects."""
    showings: defaultdict[tuple[str, Player], list[Showing]] = defaultdict(list)
    held = set[object]()
    for game in season.games:
        for seat in game.seats:
            if (showing := game.result.showings.get(seat.number)) is None:
                continue
            player = season.players.of(seat)
            if (cards := (player, game.result.round or game.game_id, seat.number)) in held:
                showing = replace(showing, evidence=Evidence())  # Or its luck would count twice.
            held.add(cards)
            showings[game.ruleset, player].append(showing)
    rows = [Row(player, ruleset, each) for (ruleset, player), each in showings.items()]
    return sorted(rows, key=lambda row: (row.ruleset, row.player.label.casefold()))
