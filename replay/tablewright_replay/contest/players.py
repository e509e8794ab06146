"""The players of a match: a bot's level, or an author's own function."""

import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Final, TypeAlias

from tablewright.facade import rules
from tablewright.facade.commands import keep_traceback
from tablewright.facade.processes import TookTooLong
from tablewright.v1.game_pb2 import View
from tablewright_replay.errors import BadInput

Player: TypeAlias = Callable[[rules.Game], None]
"""It takes an action for the seat to move, and leaves any deal or draw due."""

_MOST_ACTIONS: Final = 1_000_000
"""A plug-in's legal actions need not fit in memory."""


class Foul(Exception):
    """What a player did in place of a legal move, as the end of a sentence."""


@cache
def load_player(name: str) -> Player:
    if name in rules.LEVELS:
        return partial(_move_by_level, name)
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise BadInput(
            f"{rules.quote(name)} is no player. Expected {', '.join(rules.LEVELS)} or module:function."
        )
    # An installed command does not look in the current folder, where an author's file is likely to be.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        function = resolve_name(name)
    except (Exception, SystemExit, TookTooLong) as error:
        raise BadInput(f"The player {name} cannot be loaded: {_described(name, error)}.") from None
    if not callable(function):
        raise BadInput(f"The player {name} is not a function.")
    return partial(_move_by_function, name, function)


def _move_by_level(level: str, game: rules.Game) -> None:
    game.act(None, rules.suggest(game, level))


def _move_by_function(
    name: str, function: Callable[[View, list[str]], object], game: rules.Game
) -> None:
    view = View.FromString(rules.write_view(game, rules.Viewer(game.turn())))
    texts = [
        rules.format_action(game.ruleset, each) for each in game.legal_actions(None, _MOST_ACTIONS)
    ]
    try:
        chosen = function(view, texts)
    except TookTooLong as error:
        raise Foul(
            f"gave no move: {_described(name, error)}. --move-seconds allows more."
        ) from None
    except (Exception, SystemExit) as error:
        raise Foul(f"raised {_described(name, error)}.") from None
    if not isinstance(chosen, str):
        raise Foul(f"returned {type(chosen).__name__}, and not the text of an action.")
    try:
        action = rules.parse_action(game.ruleset, str(chosen))
        if action is rules.RESIGN or action is rules.ABORT:
            raise Foul(
                f"chose {rules.quote(chosen)}, but the games of a match are played to the end."
            )
        game.act(None, action)
    except rules.Refusal as refusal:
        if refusal.reason is rules.Reason.PLUGIN_FAULT:
            raise
        raise Foul(f"chose {rules.quote(chosen)}, which is not legal. {refusal.message}") from None


def _described(name: str, error: BaseException) -> str:
    """Its traceback is shown as the command ends."""
    keep_traceback(f"The player {name} failed", error, is_quoted=True)
    return rules.one_line(f"{type(error).__name__}: {error}").rstrip(".: ")
