"""Writing a message of many small numbers, such as a table, straight into one buffer.

Joining the results of `Field` would make an object for each number. The bytes are the same.
"""

from typing import Final

from tablewright.games.cards import JOKER, Cards, lowest, without_lowest
from tablewright.wire.fields import SMALL, Field, varint, zigzag

_BLANK: Final = bytearray(192)


class Writer:
    """Give it the fields in the order of their numbers, which must be below 16."""

    def __init__(self) -> None:
        self._buffer = _BLANK[:]
        self._length = 0

    def number(self, field: Field, value: int) -> None:
        """An integer, an enum value or a bool."""
        if not 0 <= value < SMALL or field.is_signed:
            self.fields(field.number(value))
        elif value or field.keeps_default:
            self._pair(field.number_tag, value)

    def numbers(self, field: Field, values: list[int]) -> None:
        """A repeated integer or enum."""
        if not values:
            return
        buffer, at = self._room_for(2 + len(values)), self._length + 2
        for value in values:
            written = zigzag(value) if field.is_signed else value
            if not 0 <= written < SMALL or len(values) >= SMALL:
                self.fields(field.numbers(values))
                return
            buffer[at] = written
            at += 1
        self._pair(field.data_tag, len(values))
        self._length = at

    def cards(self, field: Field, cards: Cards) -> None:
        """A repeated `Card`, ascending."""
        if not cards:
            return
        buffer, at = self._room_for(2 + JOKER), self._length + 2
        while cards:
            buffer[at] = lowest(cards)
            cards = without_lowest(cards)
            at += 1
        self._pair(field.data_tag, at - self._length - 2)
        self._length = at

    def fields(self, written: bytes) -> None:
        """Fields that are encoded already."""
        start = self._length
        self._length += len(written)
        self._buffer[start : self._length] = written

    def begin(self, field: Field) -> int:
        """Open a message. Write its fields, and then hand the result to `end`."""
        self._pair(field.data_tag, 0)
        return self._length

    def end(self, start: int) -> None:
        length = self._length - start
        if length < SMALL:
            self._buffer[start - 1] = length
        else:
            written = varint(length)
            self._buffer[start - 1 : start] = written
            self._length += len(written) - 1

    def finish(self) -> bytes:
        return bytes(self._buffer[: self._length])

    def _pair(self, tag: int, value: int) -> None:
        buffer, at = self._room_for(2), self._length
        buffer[at] = tag
        buffer[at + 1] = value
        self._length = at + 2

    def _room_for(self, count: int) -> bytearray:
        if self._length + count > len(self._buffer):
            self._buffer += bytes(count + len(_BLANK))
        return self._buffer
