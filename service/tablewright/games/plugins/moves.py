"""A plug-in's actions and events."""

import re
from typing import Final

from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.table import MAX_ACTION_LENGTH, Action, Event

WORD: Final = re.compile(r"[A-Za-z0-9@=+*/._-]{1,32}")
"""What a sheet reads back as one word."""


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


class Withdrew(Event):
    def __init__(self, seat: int) -> None:
        self.seat = seat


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
