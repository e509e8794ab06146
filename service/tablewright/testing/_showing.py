"""A plug-in's `picture` and `tell` must cope with a hidden hand and a private event."""

from tablewright import plugin
from tablewright.games.plugins.data import read_data
from tablewright.games.plugins.moves import as_told
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.table import Viewer
from tablewright.testing._facts import events_for, view_of
from tablewright.testing._playing import Playthrough, Step
from tablewright.v1 import game_pb2

__tracebackhide__ = True


def check_showing(played: Playthrough, step: Step) -> None:
    game, rules = step.after, played.ruleset
    for seat in [None, *range(played.players)]:
        view, events = view_of(game, seat), events_for(Viewer(seat), game, step.events)
        if isinstance(rules, PluginRuleset):
            _check_picture(rules.game, view, game.names())
            for event in events:
                if event.plugin.HasField("happened"):
                    _check_telling(rules.game, event, game.names())


def _check_picture(game: type[plugin.Table], view: game_pb2.View, names: list[str]) -> None:
    try:
        lines = game.picture(read_data(view.plugin.data), names)
    except Exception as error:
        viewer = f"seat {view.seat}" if view.HasField("seat") else "a spectator"
        raise AssertionError(f"`picture` failed on the view of {viewer}.") from error
    if not (lines is None or (isinstance(lines, list | tuple) and all(map(_is_text, lines)))):
        raise AssertionError("`picture` must return a list of lines, or None.")


def _check_telling(game: type[plugin.Table], event: game_pb2.Event, names: list[str]) -> None:
    told = as_told(event.plugin.happened)
    try:
        sentence = game.tell(told, names)
    except Exception as error:
        hint = " A private event has no data for the other seats." if told.private else ""
        raise AssertionError(f"`tell` failed on {told}.{hint}") from error
    if not (sentence is None or _is_text(sentence)):
        raise AssertionError("`tell` must return one line, or None.")


def _is_text(line: object) -> bool:
    return isinstance(line, str) and "\n" not in line
