"""Trying actions on the same samples, and dropping the worse half until one is left."""

from collections.abc import Callable
from random import Random
from typing import Final

from tablewright import plugin
from tablewright.games.plugins.search.playout import STEP, Luck, Playout
from tablewright.games.plugins.search.yardstick import worth

_LONGEST: Final = 200 * STEP


class Contest:
    def __init__(self, sample: Callable[[Random], plugin.Table], seat: int, seed: int) -> None:
        self._sample = sample
        self._seat = seat
        self._random = Random(seed)
        self._work = 0

    def best(self, actions: list[str], steps: int) -> str:
        left = self._random.sample(actions, min(len(actions), max(2, steps // 500)))
        totals = dict.fromkeys(left, 0)
        stages = (len(left) - 1).bit_length()
        for _ in range(stages):
            for action, results in zip(left, self.results(left, steps // stages), strict=True):
                totals[action] += sum(results)
            left = sorted(left, key=lambda action: -totals[action])[: (len(left) + 1) // 2]
        return left[0]

    def results(self, actions: list[str], steps: int) -> list[list[int]]:
        results: list[list[int]] = [[] for _ in actions]
        enough = self._work + steps * STEP
        while self._work < enough:
            table, luck = self._sample(self._random), Luck(self._random.getrandbits(32))
            self._work += 50 * STEP
            for action, own in zip(actions, results, strict=True):
                playout = Playout(table, luck)
                playout.move(action)
                while not playout.is_over() and playout.work < _LONGEST:
                    playout.step()
                own.append(worth(playout.table, self._seat % len(table.scores)))
                self._work += playout.work
        return results
