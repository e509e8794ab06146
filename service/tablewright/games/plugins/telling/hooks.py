"""Calling a plug-in's own words and pictures, any of which it may lack or fail to give."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from tablewright import plugin
from tablewright.games.plugins.data import read_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.telling.layouts import Drawn, read_layout
from tablewright.games.plugins.telling.marking import Marker
from tablewright.games.refusal import Refusal
from tablewright.processes.time_limit import TookTooLong
from tablewright.v1.game_pb2 import Event, View
from tablewright.v1.plugin_pb2 import PluginEvent

_Given = TypeVar("_Given")


class Hooks:
    """Each gives text that has been marked, or None. One that fails leaves its refusal in `faults`."""

    def __init__(
        self, game: type[plugin.Table], marker: Marker, faults: dict[str, Refusal]
    ) -> None:
        self._game = game
        self._marker = marker
        self._names = tuple(marker.names)
        self._faults = faults

    def picture(self, view: View) -> list[str] | None:
        def call() -> list[str] | None:
            lines = self._game.picture(read_data(view.plugin.data), self._names)
            if lines is None:
                return None
            if not isinstance(lines, list | tuple) or not all(type(line) is str for line in lines):
                raise BrokenPromise("`picture` must give a list of strings")
            return [self._marker.mark(line.expandtabs()) for line in lines]

        return self._contained("draw the table", call) if _has_data(view) else None

    def layout(self, view: View, events: Sequence[Event]) -> Drawn | None:
        def call() -> Drawn | None:
            seat = view.seat if view.HasField("seat") else None
            told = [_as_told(each.plugin.happened) for each in events if _has_happened(each)]
            layout = self._game.lay_out_view(read_data(view.plugin.data), told, seat, self._names)
            return None if layout is None else read_layout(layout, self._marker, self._game.verbs)

        return self._contained("lay out the table", call) if _has_data(view) else None

    def tell(self, event: PluginEvent, view_before: View | None) -> str | None:
        """Of a move, only what follows the mover's name."""
        match event.WhichOneof("kind"):
            case "moved":
                return self._tell_move(event.moved, view_before)
            case "dealt":
                return self._tell_deal(event.dealt)
            case "happened":
                return self._tell_event(event.happened)
        return None

    def _tell_move(self, moved: PluginEvent.Moved, view: View | None) -> str | None:
        if view is None or not _has_data(view):
            return None
        action, data = " ".join([moved.action.verb, *moved.action.words]), view.plugin.data
        return self._sentence(
            "tell a move",
            "tell_move",
            lambda: self._game.tell_move(action, moved.seat, read_data(data), self._names),
        )

    def _tell_deal(self, dealt: PluginEvent.Dealt) -> str | None:
        seat = dealt.seat if dealt.HasField("seat") else None
        deal = plugin.Deal(dealt.items[:], dealt.count, seat)
        return self._sentence(
            "tell a deal", "tell_deal", lambda: self._game.tell_deal(deal, self._names)
        )

    def _tell_event(self, happened: PluginEvent.Happened) -> str | None:
        event = _as_told(happened)
        return self._sentence("tell an event", "tell", lambda: self._game.tell(event, self._names))

    def _sentence(self, doing: str, hook: str, tell: Callable[[], Any]) -> str | None:
        def call() -> str | None:
            sentence = tell()
            if sentence is not None and type(sentence) is not str:
                raise BrokenPromise(f"`{hook}` must give a string")
            return None if sentence is None else self._marker.mark(sentence)

        return self._contained(doing, call)

    def _contained(self, doing: str, call: Callable[[], _Given | None]) -> _Given | None:
        """One that has run out of time is not called again until its fault has been taken."""
        if doing in self._faults and _took_too_long(self._faults[doing]):
            return None
        try:
            with Contained(self._game.title, doing):
                return call()
        except Refusal as refusal:
            if doing not in self._faults or _took_too_long(refusal):
                self._faults[doing] = refusal
        return None


def _took_too_long(fault: Refusal) -> bool:
    return isinstance(fault.__cause__, TookTooLong)


def _has_data(view: View) -> bool:
    """A view that the plug-in has failed to give has none."""
    return view.plugin.HasField("data")


def _has_happened(event: Event) -> bool:
    return event.plugin.HasField("happened")


def _as_told(happened: PluginEvent.Happened) -> plugin.Event:
    """The event is private if this viewer was not given its data."""
    seat = happened.seat if happened.HasField("seat") else None
    return plugin.Event(
        happened.name, read_data(happened.data), seat, not happened.HasField("data")
    )
