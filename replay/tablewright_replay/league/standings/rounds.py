"""Comparing each side with those who held the same cards at the other tables of its round."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tablewright.facade.audit import Round
from tablewright_replay.league.season import CountedGame
from tablewright_replay.league.standings.results import GameResult
from tablewright_replay.renderers.duplicate import Hand

Game = CountedGame[GameResult]


class Score(NamedTuple):
    """Of one side on one deal. It is in whole numbers, since a `Fraction` for each would be slow."""

    halves: int
    """Of a matchpoint: two for each other table that it beat, and one for each that it tied."""
    rivals: int
    """The other tables."""
    excess: int
    divisor: int
    """`excess` over this is how far it did better than their average."""


def compare(results: Sequence[int], divisor: int = 1) -> list[Score]:
    """One side's result at each table, in parts of which `divisor` make a point.

    >>> [(score.halves / 2, score.excess / score.divisor) for score in compare([2, 2, -8])]
    [(1.5, 5.0), (1.5, 5.0), (0.0, -10.0)]
    """
    ranked, total, tables = sorted(results), sum(results), len(results)
    return [
        Score(
            bisect_left(ranked, result) + bisect_right(ranked, result) - 1,
            tables - 1,
            result * tables - total,
            divisor * (tables - 1),
        )
        for result in results
    ]


@dataclass(frozen=True, slots=True)
class Total:
    matchpoints: Fraction = Fraction()
    available: int = 0
    above_field: Fraction = Fraction()

    def __add__(self, other: "Total") -> "Total":
        return Total(
            self.matchpoints + other.matchpoints,
            self.available + other.available,
            self.above_field + other.above_field,
        )

    def share(self) -> Fraction | None:
        return self.matchpoints / self.available if self.available else None


def total_of(scores: Iterable[Score]) -> Total:
    halves, available, by_divisor = 0, 0, defaultdict[int, int](int)
    for score in scores:
        halves += score.halves
        available += score.rivals
        by_divisor[score.divisor] += score.excess
    above = sum((Fraction(excess, divisor) for divisor, excess in by_divisor.items()), Fraction())
    return Total(Fraction(halves, 2), available, above)


class TableResult(NamedTuple):
    game: Game
    hand: Hand | None
    scores: Sequence[Score]
    """By side."""


class Deal(NamedTuple):
    number: int | None
    """From 1. None where whole games are compared."""
    results: list[TableResult]


@dataclass
class SharedRound:
    """The games that count, of those that list one round and have one commitment and the same rules."""

    listed: tuple[str, ...]
    games: list[Game]

    def deals(self) -> Iterator[Deal]:
        """Those that at least two tables finished."""
        if len(self.games) < 2:
            return
        if self.games[0].result.hands is None:
            yield _compare_wins(self.games)
            return
        played = [(game, game.result.hands or []) for game in self.games]
        for index in range(sorted(len(hands) for _, hands in played)[-2]):
            tables = [(game, hands[index]) for game, hands in played if index < len(hands)]
            yield Deal(index + 1, _compare_hands(tables))


def _compare_hands(tables: list[tuple[Game, Hand]]) -> list[TableResult]:
    """A side's result is its points less its opponents', or with three sides, less their average."""
    points = [hand.points for _, hand in tables]
    sides = len(points[0])
    by_side = [
        compare([each[side] * sides - sum(each) for each in points], sides - 1)
        for side in range(sides)
    ]
    return [
        TableResult(game, hand, scores)
        for (game, hand), scores in zip(tables, zip(*by_side, strict=True), strict=True)
    ]


def _compare_wins(games: list[Game]) -> Deal:
    sides = range(len(games[0].result.scores))
    by_side = [compare([int(side in game.result.winners) for game in games]) for side in sides]
    by_table = zip(games, zip(*by_side, strict=True), strict=True)
    return Deal(None, [TableResult(game, None, scores) for game, scores in by_table])


def rounds_among(games: Iterable[Game]) -> list[SharedRound]:
    """In the order of the games. A round's own games are in the order of its list."""
    members = defaultdict[Round, dict[str, Game]](dict)
    for game in games:
        if game.result.round is not None:
            members[game.result.round][game.game_id] = game
    return [
        SharedRound(shared.games, [found[each] for each in shared.games if each in found])
        for shared, found in members.items()
    ]
