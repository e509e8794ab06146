"""Checking what an entry point names, so that a mistake shows at the start and not in a game."""

import inspect
import re
from importlib.metadata import EntryPoint
from typing import Any, Final

from tablewright import plugin
from tablewright.games.plugins.moves import WORD
from tablewright.games.plugins.notation import CHANCE, DEAL
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.refusal import Reason, Refusal, one_line, quote
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import MAX_PLAYERS
from tablewright.tracebacks import keeping_in

MAX_STATE_SIZE: Final = 65_536

_GAME_NAME: Final = re.compile("[a-z][a-z0-9-]{0,31}")
_LOWER_CASE_WORD: Final = re.compile("[a-z][a-z0-9_]{0,31}")
_TAKEN_VERBS: Final = (DEAL, CHANCE, "resign", "abort")
_LARGEST_RULE: Final = 999_999_999


class BadPlugin(Exception):
    """Its message ends the sentence "The game is left out: ..."."""


def load_plugin(claimants: list[EntryPoint], is_name_taken: bool) -> list[Ruleset[Any]]:
    """From all the entry points of one name: its versions, or a refusal that says why it is left out.

    The refusal's cause is what the plug-in raised, if anything.
    """
    name = claimants[0].name
    try:
        if is_name_taken:
            raise BadPlugin("a built-in game has that name")
        if len(claimants) > 1:
            raise BadPlugin("two games may not have one name")
        with keeping_in(""):  # Nobody has asked for this game yet.
            return _rulesets_in(name, claimants[0].load())
    except BadPlugin as bad:  # mypyc gives each name one type, so this may not be `error` too.
        raise _left_out(claimants, str(bad)) from bad.__cause__
    except (Exception, SystemExit) as error:
        raise _left_out(claimants, f"{type(error).__name__}: {error}") from error


def _left_out(claimants: list[EntryPoint], cause: str) -> Refusal:
    packages = sorted([each.dist.name if each.dist else each.module for each in claimants])
    return Refusal(
        Reason.PLUGIN_FAULT,
        f"The game {quote(claimants[0].name)} from {' and '.join(packages)} is left out: "
        f"{one_line(cause).rstrip('. ')}.",
    )


def _rulesets_in(name: str, loaded: object) -> list[Ruleset[Any]]:
    """From a `Table` class, or a list with one for each version of the rules. Oldest first."""
    games = list(loaded) if isinstance(loaded, list | tuple) else [loaded]
    rulesets = [_ruleset(name, game) for game in games]
    versions = {ruleset.version: ruleset for ruleset in rulesets}
    _need(0 < len(versions) == len(rulesets), "each of its classes needs a `version` of its own")
    return [versions[version] for version in sorted(versions)]


def _ruleset(name: str, game: Any) -> Ruleset[Any]:
    _check_class(game)
    _check_attributes(name, game)
    for rule in game.table_rules:
        _check_rule(rule)
    ruleset = PluginRuleset(game)
    try:
        for players in ruleset.player_counts:
            ruleset.new_table(players, {})
    except Refusal as refusal:
        cause = refusal.__cause__ or refusal
        raise BadPlugin(f"it cannot start a game ({type(cause).__name__}: {cause})") from cause
    return ruleset


def _check_class(game: Any) -> None:
    _need(
        isinstance(game, type) and issubclass(game, plugin.Table),
        "its entry point must name a subclass of `tablewright.plugin.Table`",
    )
    lacking = [
        name for name in ("name", "title", "player_counts", "verbs") if not hasattr(game, name)
    ]
    lacking += sorted(game.__abstractmethods__)
    _need(not lacking, f"it lacks {', '.join([f'`{name}`' for name in lacking])}")
    for name in sorted(game.__dataclass_fields__):
        _need(
            not callable(getattr(plugin.Table, name, None)),
            f"`{name}` is a method, so no field may have that name",
        )
    # It would run again whenever a state is read.
    _need(not hasattr(game, "__post_init__"), "it must set up in `start`, not in `__post_init__`")
    for kind in game.__mro__:
        # Otherwise its fields would be left out of every state, in silence.
        is_whole = "__dataclass_fields__" in vars(kind) or not inspect.get_annotations(kind)
        _need(
            is_whole or not issubclass(kind, plugin.Table), f"`{kind.__name__}` needs `@dataclass`"
        )


def _check_attributes(name: str, game: Any) -> None:
    _need(
        game.name == name and _GAME_NAME.fullmatch(name),
        "its `name` must be its entry point's, in up to 32 lower-case letters, digits and hyphens",
    )
    _need(isinstance(game.title, str) and game.title.isprintable(), "its `title` must be one line")
    _need(
        isinstance(game.how_to_play, list | tuple)
        and all(isinstance(line, str) and line.isprintable() for line in game.how_to_play),
        "its `how_to_play` must be a list of paragraphs, each on one line",
    )
    _need(type(game.version) is int and 0 < game.version < 2**31, "its `version` must be 1 or more")
    _need(
        game.player_counts
        and all(count in range(1, MAX_PLAYERS + 1) for count in game.player_counts),
        f"its `player_counts` must be from 1 to {MAX_PLAYERS}",
    )
    _need(
        _is_list_of(_LOWER_CASE_WORD, game.verbs) and not set(game.verbs) & set(_TAKEN_VERBS),
        f"its `verbs` must be a list of lower-case words other than {', '.join(_TAKEN_VERBS)}",
    )
    _need(set(game.secret_verbs) <= set(game.verbs), "its `secret_verbs` must be among its `verbs`")
    _need(0 < game.state_size <= MAX_STATE_SIZE, f"its `state_size` may be up to {MAX_STATE_SIZE}")
    names = [rule.name for rule in game.table_rules]
    _need(len(set(names)) == len(names), "two of its table rules have one name")


def _check_rule(rule: plugin.TableRule) -> None:
    _need(_LOWER_CASE_WORD.fullmatch(rule.name), f"the rule {rule.name!r} needs a lower-case name")
    allowed = rule.allowed
    if isinstance(rule.default, bool):
        return
    if isinstance(allowed, range):
        is_plain = allowed.step == 1 and 0 <= allowed.start < allowed.stop <= _LARGEST_RULE + 1
    else:
        is_plain = _is_list_of(WORD, allowed)
    _need(
        is_plain and rule.default in allowed,
        f"the rule {rule.name} needs `allowed`, with its default: some words, or a range from 0 or more",
    )


def _is_list_of(pattern: re.Pattern[str], words: Any) -> bool:
    return bool(words) and not isinstance(words, str) and all(map(pattern.fullmatch, words))


def _need(condition: object, fault: str) -> None:
    if not condition:
        raise BadPlugin(fault)
