"""Trying actions on the same samples and luck, and dropping the worse half until one is left."""

from random import Random
from typing import Final

from tablewright.games.plugins.position import sides_without
from tablewright.games.plugins.search.playout import STEP, Luck, Playout
from tablewright.games.plugins.search.samples import Samples
from tablewright.games.plugins.search.trials import yardstick_for

_HEAT: Final = 16
"""The most actions that are tried on one sample."""
_MOST_HEATS: Final = 200
_HORIZON: Final = 16
"""After so many steps a playout stops, as soon as the tally has moved."""
_LONGEST: Final = 1200 * STEP
_DOUBT: Final = 30
"""A mean is taken as if there had been so many more results, each just as expected."""


class Ratings:
    """How much better than the others in its heats each action did.

    There may be more actions than playouts. So an action is expected to do as its words have done:
    "pass QS KH 2C" gains from every good result of a pass with the queen in it.
    """

    def __init__(self) -> None:
        self._gains: dict[str, list[int]] = {}
        self._word_gains: dict[tuple[str, str], list[int]] = {}

    def add(self, actions: list[str], results: list[int]) -> None:
        mean = sum(results) // len(results)
        for action, result in zip(actions, results, strict=False):
            self._gains.setdefault(action, []).append(result - mean)
            for word in _words(action):
                self._word_gains.setdefault(word, []).append(result - mean)

    def of(self, action: str) -> int:
        expected = sum([_mean(self._word_gains.get(word, []), 0) for word in _words(action)])
        return _mean(self._gains.get(action, []), expected)


def _words(action: str) -> list[tuple[str, str]]:
    verb, *words = action.split(" ")
    return [(verb, word) for word in words]


def _mean(gains: list[int], expected: int) -> int:
    return (sum(gains) + _DOUBT * expected) // (len(gains) + _DOUBT)


class Contest:
    """A *heat* tries several actions on one sample with one `Luck`, so that chance favours none of them."""

    def __init__(
        self, samples: Samples, actions: list[str], withdrawn: list[int], random: Random
    ) -> None:
        self._samples = samples
        self._actions = actions
        self._random = random
        self._yardstick = yardstick_for(samples.game, samples.start)
        self._side = samples.seat % samples.sides
        self._sides_left = sides_without(withdrawn, samples.players, samples.sides)
        self._drawn: list[bytes] = []
        self._played = 0

    def ranking(self, work: int) -> list[str]:
        """The actions, best first. It overruns `work` by a sample and two playouts at most."""
        ranked, ratings = self._shuffled(self._actions), Ratings()
        left, end = len(ranked), self._work() + work
        for stages in range((left - 1).bit_length(), 0, -1):
            self._stage(ranked[:left], ratings, (end - self._work()) // stages, end)
            ranked[:left] = sorted(ranked[:left], key=ratings.of, reverse=True)
            left = (left + 1) // 2
        return ranked

    def results(self, actions: list[str], work: int) -> list[list[int]]:
        """Each action's worth in each of the same heats. No sample is used twice, so they are independent."""
        heats: list[list[int]] = []
        end = self._work() + work
        while len(heats) < 2 or (self._work() < end and len(heats) < _MOST_HEATS):
            state, luck = self._samples.offering(actions, self._random), self._luck()
            heats.append([self._play(state, luck, action) for action in actions])
        return [list(own) for own in zip(*heats, strict=True)]

    def _stage(self, actions: list[str], ratings: Ratings, share: int, end: int) -> None:
        enough = self._work() + share
        waiting: list[str] = []
        for _ in range(_MOST_HEATS):
            if self._work() >= enough:
                return
            waiting = waiting if len(waiting) > 1 else self._shuffled(actions)
            heat, waiting = waiting[:_HEAT], waiting[_HEAT:]
            state, luck = self._sample(), self._luck()
            results: list[int] = []
            for action in heat:
                if len(results) < 2 or self._work() < end:
                    results.append(self._play(state, luck, action))
            ratings.add(heat, results)

    def _sample(self) -> bytes:
        """Sampling may be slow, so once it has taken a quarter of the work an old sample serves again."""
        if 3 * self._samples.work > self._played:
            return self._random.choice(self._drawn)
        self._drawn.append(self._samples.offering(self._actions, self._random))
        return self._drawn[-1]

    def _play(self, state: bytes, luck: Luck, action: str) -> int:
        """What happens at once is surer than what random play makes of the rest, so it counts extra."""
        playout, players = Playout(self._samples.game, state, luck), self._samples.players
        tally = self._yardstick.tally
        glance: int | None = None
        before = tally.counts(playout.table)
        playout.move(action)
        while not playout.is_over() and playout.work < _LONGEST:
            may_stop = players > 1 and (playout.steps >= _HORIZON or playout.is_new_round())
            if may_stop and tally.counts(playout.table) != before:
                break
            if playout.steps == players and tally.counts(playout.table) == before:
                glance = self._yardstick.glance(playout.table, self._side, self._sides_left)
            playout.step()
        self._played += playout.work + 2 * STEP
        worth = self._yardstick.worth(playout, self._side, self._sides_left)
        return worth if glance is None else (worth + glance) // 2

    def _luck(self) -> Luck:
        return Luck(self._random.getrandbits(32), self._samples.players)

    def _shuffled(self, actions: list[str]) -> list[str]:
        return self._random.sample(actions, len(actions))

    def _work(self) -> int:
        return self._played + self._samples.work
