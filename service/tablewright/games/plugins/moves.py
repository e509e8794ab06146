"""A plug-in's actions and events, and their messages."""

import re
from typing import Final

from tablewright import plugin
from tablewright.games.plugins.data import read_data
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.table import MAX_ACTION_LENGTH, Action, Event, Viewer
from tablewright.v1.plugin_pb2 import PluginAction, PluginEvent
from tablewright.wire.fields import Field

WORD: Final = re.compile(r"[A-Za-z0-9@=+*/._-]{1,32}")
"""What a sheet reads back as one word."""

_VERB: Final = Field(PluginAction, "verb")
_WORDS: Final = Field(PluginAction, "words")
_MOVED: Final = Field(PluginEvent, "moved")
_MOVED_SEAT: Final = Field(PluginEvent.Moved, "seat")
_MOVED_ACTION: Final = Field(PluginEvent.Moved, "action")
_DEALT: Final = Field(PluginEvent, "dealt")
_DEALT_SEAT: Final = Field(PluginEvent.Dealt, "seat")
_DEALT_COUNT: Final = Field(PluginEvent.Dealt, "count")
_DEALT_ITEMS: Final = Field(PluginEvent.Dealt, "items")
_HAPPENED: Final = Field(PluginEvent, "happened")
_HAPPENED_NAME: Final = Field(PluginEvent.Happened, "name")
_HAPPENED_SEAT: Final = Field(PluginEvent.Happened, "seat")
_HAPPENED_DATA: Final = Field(PluginEvent.Happened, "data")


class Move(Action):
    def __init__(self, verb: str, words: list[str]) -> None:
        self.verb = verb
        self.words = words

    def text(self) -> str:
        return " ".join([self.verb, *self.words])


class Moved(Event):
    def __init__(self, seat: int, move: Move, is_secret: bool) -> None:
        self.seat = seat
        self.move = move
        self.is_secret = is_secret


class Dealt(Event):
    def __init__(
        self, seat: int | None, items: list[str], face_up: bool = False, scored: bool = False
    ) -> None:
        self.seat = seat
        self.items = items
        self.face_up = face_up
        self.scored = scored
        """Whether receiving it changed the scores."""


class Happened(Event):
    def __init__(self, name: str, seat: int | None, data: bytes, is_private: bool) -> None:
        self.name = name
        self.seat = seat
        self.data = data
        """An encoded `Struct`."""
        self.is_private = is_private


def checked_move(verb: str, words: list[str]) -> Move:
    for word in words:
        if not WORD.fullmatch(word):
            raise Refusal(Reason.MALFORMED_ACTION, f"{quote(word)} is no word of an action.")
    move = Move(verb, words)
    if len(move.text()) > MAX_ACTION_LENGTH:
        raise Refusal(Reason.MALFORMED_ACTION, f"{quote(move.text())} is too long to be an action.")
    return move


def write_move(move: Move) -> bytes:
    return _VERB.text(move.verb) + _WORDS.texts(move.words)


def write_event(event: Event, viewer: Viewer) -> bytes:
    if isinstance(event, Moved):
        is_seen = not event.is_secret or viewer.sees(event.seat)
        move = event.move if is_seen else Move(event.move.verb, [])
        return _MOVED.data(_MOVED_SEAT.number(event.seat) + _MOVED_ACTION.data(write_move(move)))
    if isinstance(event, Dealt):
        return _DEALT.message(
            [
                _DEALT_SEAT.optional(event.seat),
                _DEALT_COUNT.number(len(event.items)),
                _DEALT_ITEMS.texts(event.items)
                if event.face_up or _is_for(viewer, event.seat)
                else b"",
            ]
        )
    assert isinstance(event, Happened)
    is_told = not event.is_private or _is_for(viewer, event.seat)
    return _HAPPENED.message(
        [
            _HAPPENED_NAME.text(event.name),
            _HAPPENED_SEAT.optional(event.seat),
            _HAPPENED_DATA.data(event.data) if is_told else b"",
        ]
    )


def as_told(happened: PluginEvent.Happened) -> plugin.Event:
    """For a game's `tell`. The event is private if this viewer was not given its data."""
    seat = happened.seat if happened.HasField("seat") else None
    return plugin.Event(
        happened.name, read_data(happened.data), seat, not happened.HasField("data")
    )


def _is_for(viewer: Viewer, seat: int | None) -> bool:
    return viewer.sees_all if seat is None else viewer.sees(seat)
