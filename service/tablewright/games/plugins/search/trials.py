"""Learning what matters in a game that nobody has explained, by playing it a few times."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import isqrt
from typing import Final

from tablewright import plugin
from tablewright.games.plugins.packing import unpack
from tablewright.games.plugins.search.playout import STEP, Luck, Playout
from tablewright.games.plugins.search.tallies import (
    SCORES,
    Fit,
    Tally,
    by_side,
    is_by_seat,
    tallies_of,
)
from tablewright.games.plugins.search.yardstick import FINE, Yardstick

_TRIALS: Final = 32
_WORK: Final = 6000 * STEP
_LONGEST: Final = 2500 * STEP
_MOST_VIEWS: Final = 100
_TELLS_WINNERS: Final = Fraction(1, 6)
_TELLS_GAINS: Final = Fraction(1, 3)
"""How much of the variance a count must explain, to be believed."""


class _Trial:
    """A game from its start. One that runs on and on is stopped, and is asked who would win."""

    def __init__(self, playout: Playout) -> None:
        self.turns: list[plugin.Table] = []
        """The table before each move."""
        while not playout.is_over() and playout.work < _LONGEST:
            before = playout.table
            playout.step()
            if playout.last_deal is None:
                self.turns.append(before)
        self.last = playout.table
        winners: list[int] = []
        with suppress(Exception):  # A game need not know before its end.
            winners = list(self.last.winners(None))
        self.wins = [int(side in winners) for side in range(len(self.last.scores))]


@lru_cache(maxsize=64)
def yardstick_for(game: type[plugin.Table], start: bytes) -> Yardstick:
    """It depends on the new table alone, so keeping it changes no move."""
    trials: list[_Trial] = []
    players, work = unpack(game, start).players, 0
    while work < _WORK and len(trials) < _TRIALS:
        playout = Playout(game, start, Luck(len(trials), players))
        trials.append(_Trial(playout))
        work += playout.work
    tally = SCORES if _moves_in_play(SCORES, trials) else _most_telling(trials)
    sign = -1 if _fit_to_wins(tally, trials).slope < 0 else 1
    finals = [[count * FINE for count in tally.counts(trial.last)] for trial in trials]
    par = sum([counts[0] for counts in finals]) // len(finals)
    leads = [counts[0] - other for counts in finals for other in counts[1:] or [par]]
    usual_lead = isqrt(sum([lead * lead for lead in leads]) // len(leads))
    takings, rate = _takings(tally, trials)
    return Yardstick(tally, sign, usual_lead, par, takings, rate)


def _moves_in_play(tally: Tally, trials: list[_Trial]) -> bool:
    return any(len({tuple(tally.counts(each)) for each in trial.turns}) > 1 for trial in trials)


def _fit_to_wins(tally: Tally, trials: list[_Trial]) -> Fit:
    return Fit([tally.counts(trial.last) for trial in trials], [trial.wins for trial in trials])


def _most_telling(trials: list[_Trial]) -> Tally:
    """Such as the dice left, or the length of each hand. With none, the scores at the end must do."""
    best, most = SCORES, _TELLS_WINNERS
    for tally in tallies_of(trials[0].last):
        explained = _fit_to_wins(tally, trials).explained
        if explained > most and _moves_in_play(tally, trials):
            best, most = tally, explained
    return best


def _takings(tally: Tally, trials: list[_Trial]) -> tuple[str | None, int]:
    """The key of the public view that foretells the tally's next change, and its rate in thousandths."""
    tables: list[plugin.Table] = []
    gains: list[list[int]] = []
    for trial in trials:
        for before, after in pairwise([*trial.turns, trial.last]):
            old, new = tally.counts(before), tally.counts(after)
            if old != new and len(tables) < _MOST_VIEWS:
                tables.append(before)
                gains.append([now - then for now, then in zip(new, old, strict=True)])
    views = [table.view(frozenset()) for table in tables]
    best: tuple[str | None, int] = (None, 0)
    most = _TELLS_GAINS
    for key in sorted(views[0] if views else []):
        if is_by_seat(views[0][key], tables[0]):
            fit = Fit([by_side(view.get(key), tables[0]) for view in views], gains)
            if fit.explained > most:
                best, most = (key, int(fit.slope * FINE)), fit.explained
    return best
