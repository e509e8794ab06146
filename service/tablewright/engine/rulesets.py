"""Finding a game among the entry points in the group `tablewright.games`.

The built-in games are loaded at once. Plug-ins are loaded when first asked for, so a program that
plays only built-in games runs nobody else's code.
"""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Final

from tablewright.games.refusal import Reason, Refusal, one_line, quote
from tablewright.games.ruleset import Ruleset
from tablewright.v1.game_pb2 import OpenState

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

_BUILT_IN_BY_FIELD: Final = {ruleset.field: ruleset for ruleset in BUILT_IN}
_BUILT_IN_NAMES: Final = {_spelling(ruleset.name) for ruleset in BUILT_IN}


class _Plugins:
    """Both are by the spelling of a game's name."""

    def __init__(self) -> None:
        self.rulesets: dict[str, list[Ruleset[Any]]] = {}
        self.faults: dict[str, str] = {}


@cache
def _plugins() -> _Plugins:
    claims: dict[str, list[EntryPoint]] = {}
    for entry_point in entry_points(group=_GROUP):
        if not _is_ours(entry_point):
            claims.setdefault(_spelling(entry_point.name), []).append(entry_point)
    plugins = _Plugins()
    for name, claimants in sorted(claims.items()):
        try:
            plugins.rulesets[name] = _load(claimants)
        except (Exception, SystemExit) as error:
            plugins.faults[name] = _fault(claimants, error)
    return plugins


def _load(claimants: list[EntryPoint]) -> list[Ruleset[Any]]:
    from tablewright.games.plugins.loading import BadPlugin, rulesets_in

    name = claimants[0].name
    if is_built_in(name):
        raise BadPlugin("a built-in game has that name")
    if len(claimants) > 1:
        raise BadPlugin("two games may not have one name")
    return rulesets_in(name, claimants[0].load())


def _fault(claimants: list[EntryPoint], error: BaseException) -> str:
    from tablewright.games.plugins.loading import BadPlugin

    packages = sorted([each.dist.name if each.dist else each.module for each in claimants])
    cause = str(error) if isinstance(error, BadPlugin) else f"{type(error).__name__}: {error}"
    return (
        f"The game {quote(claimants[0].name)} from {' and '.join(packages)} is left out: "
        f"{one_line(cause).rstrip('. ')}."
    )


def forget_plugins() -> None:
    """For a test that installs one."""
    _plugins.cache_clear()


def plugin_faults() -> list[str]:
    """A line for each plug-in that cannot be used."""
    return list(_plugins().faults.values())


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
    if _spelling(name) in _plugins().faults:
        return f"The plug-in for {quote(name)} is installed, but it could not be loaded."
    if not BUILT_IN:
        return "No game is registered. Install the package `tablewright` again, with its metadata."
    known = ", ".join(latest_rulesets())
    return f"There is no game called {quote(name)}. Expected one of: {known}."


def ruleset_of(field: str, plugin_name: str, version: int | None) -> Ruleset[Any]:
    """The rules of a state or a view, from the arm of its oneof that is set."""
    ruleset = _BUILT_IN_BY_FIELD.get(field)
    if ruleset is not None and (version is None or version == ruleset.version):
        return ruleset
    if field != "plugin":
        return find_ruleset(field, version)
    if is_built_in(plugin_name):
        raise Refusal(Reason.WRONG_GAME, f"The game {quote(plugin_name)} is no plug-in.")
    return find_ruleset(plugin_name, version)
