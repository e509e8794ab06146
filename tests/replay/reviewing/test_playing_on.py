"""A loss is about what the better move gains. tests/bench/review_quality.py measures this closely."""

from itertools import islice

import pytest

from tablewright.engine.advice import suggest
from tablewright.games.ginny_o.scoring import rack_value
from tests.replay.reviewing import planting
from tests.replay.reviewing.playing_on import fault_in, faults, gain, hasty


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
@pytest.mark.parametrize("bot", [suggest, hasty])
def test_both_moves_meet_the_same_luck(ruleset, bot):
    fault = next(faults(ruleset, 2, "luck"))
    assert gain(fault._replace(better=fault.made), bot) == 0


def test_passing_up_the_games_last_play_loses_its_points_and_its_tiles():
    def last_faults():
        for game in planting.quick_positions("ginny-o", 2, "last"):
            if (passing := planting.last_play_passed_up(game)) is not None:
                fault = fault_in(game, passing, "last")
                game = game.copy()
                game.apply(None, fault.better)
                while game.outcome is None and game.legal_actions(None, 2) == [passing]:
                    game.apply(None, passing)
                if game.outcome is not None:
                    yield fault

    for fault in islice(last_faults(), 3):
        on_paper = fault.game.table.points(fault.better) + rack_value(fault.better.tiles())
        assert fault.grading.loss == gain(fault, suggest) == on_paper
