"""Any plug-in's game in a review. What its scores mean is unknown, so a loss is in winning chances."""

import re
from collections.abc import Iterator
from textwrap import shorten
from typing import Final

from tablewright.facade.plugins import Marker, PluginTeller, Row
from tablewright.facade.rules import Action, Table, format_action
from tablewright.facade.telling import player
from tablewright_replay.renderers.critic import WIN_PERCENT, Critic, Scale
from tablewright_replay.renderers.scene import Scene

_FACE_DOWN: Final = re.compile(r"\[?\?\?\]?(?: \[?\?\?\]?)+")
_LONGEST_PART: Final = 160


class PluginCritic(Critic):
    unit = WIN_PERCENT
    ranks_every_candidate = False

    def __init__(self, teller: PluginTeller) -> None:
        self._teller = teller
        self._marker = Marker(teller.names, teller.has_cards)

    def scale(self, table: Table) -> Scale:
        """The more sides there are, the less chance each has to lose."""
        share = 100 / len(table.scores)
        return Scale(
            WIN_PERCENT, 1, tie=0.1, doubt=share / 25, mistake=share / 5, blunder=share / 2.5
        )

    def phrase(self, table: Table, action: Action) -> str:
        """Its verbs need not be English verbs."""
        return f'choose "{self._marker.mark(format_action(self._teller.ruleset, action))}"'

    def situation(self, scene: Scene) -> str:
        """The table as a terminal draws it, on one line."""
        assert scene.seat is not None
        parts = self._teller.lines(scene) or _fields(self._teller.rows(scene))
        told = [shorten(_counting_hidden(part), _LONGEST_PART, placeholder=" …") for part in parts]
        return f"{player(scene.seat)} saw: {'; '.join(filter(None, told)) or 'nothing'}."


def _counting_hidden(line: str) -> str:
    """
    >>> _counting_hidden("<1> holds [??] [??] [??], and <2> ?? ??")
    '<1> holds (3 hidden), and <2> (2 hidden)'
    """
    return _FACE_DOWN.sub(lambda run: f"({run[0].count('??')} hidden)", line)


def _fields(rows: list[Row]) -> Iterator[str]:
    """
    >>> list(_fields([Row(0, "cups", []), Row(1, "0", ["2", "6"]), Row(1, "1", ["-"])]))
    ['cups (0: 2 6) (1: -)']
    """
    field = ""
    for depth, label, words in rows:
        if depth:
            field += f" ({' '.join([f'{label}:', *words])})"
        else:
            yield from filter(None, [field])
            field = " ".join([label, *words])
    yield field
