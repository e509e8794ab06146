"""Judging a position of a game that nobody has explained.

A few trial games show which *tally* tells who is ahead, whether more or less of it wins, and how large a
usual lead is. The tally is `scores`, if those move during play. Otherwise it is the field with an entry
for each seat that best tells the winners from the losers, such as the dice left or the length of each hand.
"""

from collections.abc import Sized
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import Any, Final, TypeAlias

from tablewright import plugin
from tablewright.games.plugins.packing import unpack
from tablewright.games.plugins.search.playout import STEP, Luck, Playout

WIN: Final = 1_000_000
"""Worths are whole numbers, so that every machine ranks them alike."""

Tally: TypeAlias = tuple[str, str]
"""A field of the table and, if its entries are dataclasses, a field of theirs."""

_SCORES: Final[Tally] = ("scores", "")
_TRIALS: Final = 32
_WORK_OF_TRIALS: Final = 6000 * STEP
_LONGEST_TRIAL: Final = 2000
_TELLING: Final = Fraction(1, 6)
"""How much of the variance of winning a field must explain, to be the tally."""
_MARGIN_PERCENT: Final = 20
"""The tally counts for this much even at the end, so that a bot plays on well in a game that is decided."""
_FINE: Final = 1000


class Yardstick:
    def __init__(self, tally: Tally, sign: int, usual_lead: int, par: int) -> None:
        """`usual_lead` and `par`, which a lone player tries to beat, are in thousandths."""
        self._tally = tally
        self._sign = sign
        self._usual_lead = usual_lead
        self._par = par

    def counts(self, table: plugin.Table) -> list[int]:
        return _counts(table, self._tally)

    def worth(self, playout: Playout, side: int, sides_left: list[int]) -> int:
        """The side's share of the win, or its chance of one."""
        chance = self._chance(self.counts(playout.table), side, sides_left)
        if not playout.is_over():
            return chance
        winners = set(playout.table.winners(None)).intersection(sides_left)
        # Without the haste, a bot that cannot lose might never finish.
        won = WIN // len(winners) - playout.steps if side in winners else 0
        return won + (chance - won) * _MARGIN_PERCENT // 100 if self._usual_lead else won

    def _chance(self, counts: list[int], side: int, sides_left: list[int]) -> int:
        rivals = [counts[each] * _FINE for each in sides_left if each != side] or [self._par]
        leads = [self._sign * (rival - counts[side] * _FINE) for rival in rivals]
        return WIN * WIN // (WIN + sum([self._odds(lead) for lead in leads]))

    def _odds(self, lead: int) -> int:
        """On a side with this lead, in parts of WIN: 4 to 1 with a usual one, and 9 to 1 with twice that."""
        usual = self._usual_lead or _FINE
        level, ahead = usual * usual, (usual + abs(lead)) * (usual + abs(lead))
        return WIN * ahead // level if lead > 0 else WIN * level // ahead


class _Trial:
    """A game from its start. One that runs on and on is stopped, and is asked who would win."""

    def __init__(self, playout: Playout) -> None:
        self.turns: list[plugin.Table] = []
        """The table before each move."""
        while not playout.is_over() and playout.steps < _LONGEST_TRIAL:
            before = playout.table
            playout.step()
            if not playout.dealt:
                self.turns.append(before)
        self.last = playout.table
        self.winners: list[int] = []
        with suppress(Exception):  # A game need not know before its end.
            self.winners = list(self.last.winners(None))


@lru_cache(maxsize=64)
def yardstick_for(game: type[plugin.Table], start: bytes) -> Yardstick:
    """It depends on the new table alone, so keeping it changes no move."""
    trials: list[_Trial] = []
    players, work = unpack(game, start).players, 0
    while work < _WORK_OF_TRIALS and len(trials) < _TRIALS:
        playout = Playout(game, start, Luck(len(trials), players))
        trials.append(_Trial(playout))
        work += playout.work
    tally = _SCORES if _moves_in_play(_SCORES, trials) else _most_telling(trials)
    finals = [[count * _FINE for count in _counts(trial.last, tally)] for trial in trials]
    par = sum([counts[0] for counts in finals]) // len(finals)
    leads = [counts[0] - other for counts in finals for other in counts[1:] or [par]]
    usual_lead = isqrt(sum([lead * lead for lead in leads]) // len(leads))
    return Yardstick(tally, -1 if _fit(tally, trials) < 0 else 1, usual_lead, par)


def _moves_in_play(tally: Tally, trials: list[_Trial]) -> bool:
    return any(len({tuple(_counts(each, tally)) for each in trial.turns}) > 1 for trial in trials)


def _most_telling(trials: list[_Trial]) -> Tally:
    best, best_fit = _SCORES, _TELLING
    for tally in _tallies(trials[0].last):
        fit = abs(_fit(tally, trials))
        if fit > best_fit and _moves_in_play(tally, trials):
            best, best_fit = tally, fit
    return best


def _tallies(table: plugin.Table) -> list[Tally]:
    found: list[Tally] = []
    for field in fields(table):
        entries = getattr(table, field.name)
        if isinstance(entries, list) and len(entries) in (table.players, len(table.scores)):
            parts = [each.name for each in fields(entries[0])] if is_dataclass(entries[0]) else [""]
            found += [(field.name, part) for part in parts]
    return found


def _counts(table: plugin.Table, tally: Tally) -> list[int]:
    """By side. An entry counts as its number, or its length."""
    name, part = tally
    counts = [0] * len(table.scores)
    for seat, whole in enumerate(getattr(table, name) or ()):
        entry: Any = getattr(whole, part, None) if part else whole
        count = len(entry) if isinstance(entry, Sized) else entry
        counts[seat % len(counts)] += count if isinstance(count, int) else 0
    return counts


def _fit(tally: Tally, trials: list[_Trial]) -> Fraction:
    """The square of the correlation between a side's final lead and its winning, with its sign."""
    leads: list[int] = []
    wins: list[int] = []
    for trial in trials:
        counts = _counts(trial.last, tally)
        for side, count in enumerate(counts):
            leads.append(count * len(counts) - sum(counts) if len(counts) > 1 else count)
            wins.append(int(side in trial.winners))
    both = _covariance(leads, wins)
    return Fraction(both * abs(both), _covariance(leads, leads) * _covariance(wins, wins) or 1)


def _covariance(first: list[int], second: list[int]) -> int:
    """Times the square of their number, so that it is whole."""
    products = sum([one * other for one, other in zip(first, second, strict=True)])
    return len(first) * products - sum(first) * sum(second)
