"""Finding a game's teller."""

from collections.abc import Callable
from typing import Any, Final

from tablewright.games.ginny_o.telling.teller import GinnyOTeller
from tablewright.games.pepper.telling.teller import PepperTeller
from tablewright.games.plugins.telling.teller import PluginTeller
from tablewright.games.ruleset import Ruleset
from tablewright.games.telling.teller import Teller

_BY_FIELD: Final[dict[str, Callable[[Any, list[str]], Teller]]] = {
    "pepper": PepperTeller,
    "ginny_o": GinnyOTeller,
    "plugin": PluginTeller,
}


def teller_for(ruleset: Ruleset[Any], names: list[str]) -> Teller:
    return _BY_FIELD[ruleset.field](ruleset, names)
