"""Finding a game among the entry points in the group `tablewright.games`.

The built-in games are loaded at once. Plug-ins are loaded when first asked for, so a program that
plays only built-in games runs nobody else's code.
"""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Final

from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.ruleset import PLUGINS, WITHDRAWALS, Ruleset
from tablewright.tracebacks import keep_traceback
from tablewright.v1.game_pb2 import OpenState, View
from tablewright.v1.plugin_pb2 import PluginState

_GROUP: Final = "tablewright.games"


def _spelling(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


def _is_ours(entry_point: EntryPoint) -> bool:
    return entry_point.value.startswith("tablewright.games.")


def _place_in_api(ruleset: Ruleset[Any]) -> tuple[int, int]:
    return OpenState.DESCRIPTOR.fields_by_name[ruleset.field].number, ruleset.version


BUILT_IN: Final[list[Ruleset[Any]]] = sorted(
    [each.load()() for each in entry_points(group=_GROUP) if _is_ours(each)], key=_place_in_api
)
"""Oldest version first. A version stays forever, for the games played under it."""

GAME_FEATURES: Final = frozenset([PLUGINS, WITHDRAWALS]).union(
    *[each.known_features for each in BUILT_IN]
)
"""All that any ruleset's `features` can name."""

_BUILT_IN_BY_FIELD: Final[dict[str, Ruleset[Any]]] = {
    ruleset.field: ruleset for ruleset in BUILT_IN
}
_BUILT_IN_NAMES: Final = {_spelling(ruleset.name) for ruleset in BUILT_IN}


class _Plugins:
    """Both are by the spelling of a game's name."""

    def __init__(self) -> None:
        self.rulesets: dict[str, list[Ruleset[Any]]] = {}
        self.faults: dict[str, Refusal] = {}


@cache
def _plugins() -> _Plugins:
    claims: dict[str, list[EntryPoint]] = {}
    for entry_point in entry_points(group=_GROUP):
        if not _is_ours(entry_point):
            claims.setdefault(_spelling(entry_point.name), []).append(entry_point)
    plugins = _Plugins()
    for name, claimants in sorted(claims.items()):
        from tablewright.games.plugins.loading import load_plugin  # It is slow to import.

        try:
            plugins.rulesets[name] = load_plugin(claimants, name in _BUILT_IN_NAMES)
        except Refusal as fault:
            plugins.faults[name] = fault
    return plugins


def forget_plugins() -> None:
    """For a test that installs one."""
    _plugins.cache_clear()


def plugin_faults() -> list[str]:
    """A line for each plug-in that cannot be used."""
    return [fault.message for fault in _plugins().faults.values()]


def plugin_rulesets() -> list[Ruleset[Any]]:
    """Every version of every plug-in that can be used."""
    return [ruleset for versions in _plugins().rulesets.values() for ruleset in versions]


def latest_rulesets() -> dict[str, Ruleset[Any]]:
    """By name: the built-in games, then the plug-ins."""
    newest = [versions[-1] for versions in _plugins().rulesets.values()]
    return {ruleset.name: ruleset for ruleset in BUILT_IN + newest}


def is_built_in(name: str) -> bool:
    return _spelling(name) in _BUILT_IN_NAMES


def is_installed(name: str, version: int | None = None) -> bool:
    return any(version is None or each.version == version for each in _versions_of(name))


def _versions_of(name: str) -> list[Ruleset[Any]]:
    spelling = _spelling(name)
    if spelling in _BUILT_IN_NAMES:
        return [ruleset for ruleset in BUILT_IN if _spelling(ruleset.name) == spelling]
    return _plugins().rulesets.get(spelling, [])


def find_ruleset(name: str, version: int | None = None) -> Ruleset[Any]:
    """A game's rules by name, however it is hyphenated: the latest, unless a version is given."""
    versions = _versions_of(name)
    if not versions:
        raise Refusal(Reason.UNKNOWN_RULESET, _no_such_game(name))
    for ruleset in versions[::-1]:
        if version is None or ruleset.version == version:
            return ruleset
    raise Refusal(
        Reason.UNKNOWN_RULESET,
        f"This release does not know version {version} of the rules of {versions[0].title}.",
    )


def _no_such_game(name: str) -> str:
    """A plug-in's fault may name its files, so only the commands print it."""
    fault = _plugins().faults.get(_spelling(name))
    if fault is not None:
        heading = f"The plug-in for {quote(name)} failed to load"
        keep_traceback(heading, fault.__cause__ or fault, is_quoted=True)
        return f"The plug-in for {quote(name)} is installed, but it could not be loaded."
    if not BUILT_IN:
        return "No game is registered. Install the package `tablewright` again, with its metadata."
    known = ", ".join(latest_rulesets())
    return f"There is no game called {quote(name)}. Expected one of: {known}."


def ruleset_of_state(field: str, table: bytes, version: int) -> Ruleset[Any]:
    """From the arm of an `OpenState` that is set."""
    ruleset = _BUILT_IN_BY_FIELD.get(field)
    if ruleset is None:
        return _plugin_named(PluginState.FromString(table).ruleset, version)
    return ruleset if version == ruleset.version else find_ruleset(field, version)


def ruleset_of_view(view: View) -> Ruleset[Any]:
    ruleset = _BUILT_IN_BY_FIELD.get(view.WhichOneof("game") or "")
    return ruleset or _plugin_named(view.plugin.ruleset, view.plugin.rules_version or None)


def _plugin_named(name: str, version: int | None) -> Ruleset[Any]:
    if is_built_in(name):
        raise Refusal(Reason.WRONG_GAME, f"The game {quote(name)} is no plug-in.")
    return find_ruleset(name, version)
