"""A plug-in's game as numbers, from its `every_action` and `encode_view`."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from tablewright.games.plugins.learning import (
    METHODS,
    encoded_view,
    every_action,
    missing_methods,
)
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.plugins.table import PluginTable
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright_client.engine import LocalGame


class PluginEncoding:
    """Its faults are the engine's refusals."""

    bound = 1.0
    points_are_good = False

    def __init__(self, game: LocalGame) -> None:
        ruleset, table = game._game.ruleset, _table_of(game)
        missing = missing_methods(ruleset.game) if isinstance(ruleset, PluginRuleset) else METHODS
        if missing:
            lacks = " and ".join(f"`{name}`" for name in missing)
            raise Refusal(
                Reason.WRONG_GAME, f"{ruleset.title} has no learning environment: it lacks {lacks}."
            )
        self.name = ruleset.name
        new = cast(PluginTable, ruleset.new_table(table.players, ruleset.rules_of(table)))
        self.actions = tuple(every_action(new))
        self._numbers = {action: number for number, action in enumerate(self.actions)}
        self._size = len(encoded_view(table, 0))

    def legal_numbers(self, game: LocalGame) -> list[int]:
        try:
            return [self._numbers[action] for action in game.legal_actions()]
        except KeyError as action:
            fault = f"left the legal action {quote(action.args[0])} out of `every_action`"
        raise _blame(game, fault)

    def observe(self, game: LocalGame, seat: int) -> NDArray[np.float32]:
        numbers = np.frombuffer(encoded_view(_table_of(game), seat), np.float32)
        if len(numbers) != self._size:
            fault = f"gave {self._size} numbers from `encode_view`, and then {len(numbers)}"
        elif not self._size:
            fault = "must give numbers from -1 to 1 from `encode_view`, and gave none"
        elif not abs(numbers[worst := np.abs(numbers).argmax()]) <= self.bound:  # NaN too.
            found = f"{numbers[worst]:g} at index {worst}"
            fault = f"must give numbers from -1 to 1 from `encode_view`, and gave {found}"
        else:
            return numbers
        raise _blame(game, fault)


def _table_of(game: LocalGame) -> PluginTable:
    return cast(PluginTable, game._game.table)


def _blame(game: LocalGame, fault: str) -> Refusal:
    return cast(PluginRuleset, game._game.ruleset).blame(fault)
