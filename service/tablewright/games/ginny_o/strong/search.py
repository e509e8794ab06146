"""How the strong bot chooses.

candidates.py   picks the turns that look best: plays from options.py, and exchanges.
openings.py     finds what the board then offers, to this seat and to the others.
valuation.py    adds to a turn's points the worth of that board and of the tiles kept,
draws.py        over sampled racks and draws.
endgame.py      takes over when the box is empty, and plays the game out.
"""

from typing import Final

from tablewright.games.appraisal import Appraisal, appraisals
from tablewright.games.ginny_o.strong.candidates import Candidates
from tablewright.games.ginny_o.strong.endgame import played_out
from tablewright.games.ginny_o.strong.valuation import POINT, Valuation
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.table import Action

_PLAYS: Final = 24
_FINALISTS: Final = 12
_BATCHES: Final = 16


def appraise(table: GinnyOTable, sizes: list[int], also: Action | None) -> list[Appraisal]:
    """Best first. The table is read from the view of the seat to move, and `sizes` are the racks'."""
    valuation = Valuation(table, sizes)
    candidates = Candidates(table, valuation, _PLAYS)
    turns = candidates.best_first()[:_FINALISTS]
    actions = [turn.action for turn in turns]
    extra = [] if also is None or also in actions else [also]
    has_a_choice = len(actions) + len(extra) > 1
    if not table.drew and has_a_choice and (found := played_out(table, sizes, actions, extra)):
        return found
    turns += [candidates.starting_with(action) for action in extra]
    return appraisals(actions + extra, [valuation.results(turn, _BATCHES) for turn in turns], POINT)
