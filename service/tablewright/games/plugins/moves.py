"""A plug-in's actions and events."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Final

from tablewright.games.plugins.faults import BrokenPromise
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

    @staticmethod
    def of(text: str) -> "Move":
        words = text.split(" ")
        return Move(words[0], words[1:])


class Verbs:
    """It checks a whole list of a game's actions at once, since a list may be long."""

    def __init__(self, verbs: Iterable[str]) -> None:
        action = f"(?:{'|'.join(verbs)})(?: {WORD.pattern})*"
        self._lines = re.compile(f"(?:{action}\n)*+")
        self.move: Callable[[str], Move] = lru_cache(1024)(self._move)
        """Of one action. A playout meets the same few again and again."""

    def _move(self, text: str) -> Move:
        return Move.of(self.checked([text])[0])

    def checked(self, texts: list[str]) -> list[str]:
        lines = "\n".join([*texts, ""])
        is_readable = self._lines.fullmatch(lines) and lines.count("\n") == len(texts)
        if not is_readable or any(len(text) > MAX_ACTION_LENGTH for text in texts):
            raise BrokenPromise(
                "an action must be one of `verbs` and plain words, with single spaces"
            )
        return texts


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
