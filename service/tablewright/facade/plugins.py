"""Showing a plug-in's game: its data, its deals, and its own `picture` and `tell`, which may fail."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from tablewright import plugin
from tablewright.engine.game import new_game
from tablewright.games.plugins.data import read_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.moves import Dealt, as_told
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.refusal import Refusal
from tablewright.v1.plugin_pb2 import PluginEvent, PluginView


def opening_deals(ruleset: PluginRuleset, players: int) -> list[Sequence[str]]:
    """The items of each deal with which a new game opens. There are none if the plug-in fails."""
    with suppress(Refusal):
        events = new_game(ruleset, players, [], {}).settle([])
        return [event.items for event in events if isinstance(event, Dealt)]
    return []


class Hooks:
    """A hook that fails gives None, and leaves a sentence for the user in `faults`."""

    def __init__(self, game: type[plugin.Table], names: list[str], faults: dict[str, str]) -> None:
        self._game = game
        self._names = tuple(names)
        self._faults = faults

    def picture(self, view: PluginView) -> list[str] | None:
        with self._contained("draw the table"):
            lines = self._game.picture(read_data(view.data), self._names)
            if lines is None:
                return None
            if not isinstance(lines, list | tuple) or not all(type(line) is str for line in lines):
                raise BrokenPromise("`picture` must give a list of strings")
            return [line.expandtabs() for line in lines]
        return None

    def tell(self, happened: PluginEvent.Happened) -> str | None:
        event = as_told(happened)
        with self._contained("tell an event"):
            sentence = self._game.tell(event, self._names)
            if sentence is not None and type(sentence) is not str:
                raise BrokenPromise("`tell` must give a string")
            return sentence
        return None

    @contextmanager
    def _contained(self, doing: str) -> Iterator[None]:
        try:
            with Contained(self._game.title, doing):
                yield
        except Refusal as refusal:
            self._faults.setdefault(doing, f"{refusal.message} Its data is shown instead.")
