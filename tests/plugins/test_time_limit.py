"""A plug-in that loops is interrupted wherever the loop is."""

from time import monotonic

import pytest

from tablewright.games.plugins.faults import Contained, limited_to
from tablewright.games.refusal import Refusal


class SlowToLeave:
    def __enter__(self):
        pass

    def __exit__(self, *_):
        give_up = monotonic() + 60
        while monotonic() < give_up:
            pass


def test_a_loop_in_a_plug_ins_own_context_manager_is_interrupted():
    overdue = pytest.raises(Refusal, match=r"failed to move: it ran for over 0\.25 s")
    with overdue, limited_to(0.25), Contained("Pebbles", "move"), SlowToLeave():
        pass
