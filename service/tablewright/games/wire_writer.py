"""Writing a message of many small numbers, such as a table, straight into one buffer.

Joining the results of `Field` would make an object for each number. The bytes are the same.
"""

from typing import Final

from mypy_extensions import i64

from tablewright.games.cards import Cards, lowest, without_lowest
from tablewright.games.wire import SMALL, Field, varint, zigzag

_BLANK: Final = bytearray(160)


class Writer:
    """Give it the fields in the order of their numbers."""

    def __init__(self) -> None:
        self._buffer = _BLANK[:]
        self._length: i64 = 0

    def number(self, field: Field, value: i64) -> None:
        """An integer, an enum value or a bool."""
        if value or field.keeps_default:
            self._varint(field.number_tag)
            self._varint(zigzag(value) if field.is_signed else value)

    def numbers(self, field: Field, values: list[int]) -> None:
        if values:
            start = self.begin(field)
            for value in values:
                self._varint(zigzag(value) if field.is_signed else value)
            self.end(start)

    def cards(self, field: Field, cards: Cards) -> None:
        """A repeated `Card`, ascending."""
        if cards:
            start = self.begin(field)
            while cards:
                self._byte(lowest(cards))
                cards = without_lowest(cards)
            self.end(start)

    def data(self, field: Field, payload: bytes) -> None:
        """Bytes, or an encoded message."""
        if payload or field.keeps_default:
            start = self.begin(field)
            self._extend(payload)
            self.end(start)

    def begin(self, field: Field) -> i64:
        """Open a message. Write its fields, and then hand the result to `end`."""
        self._varint(field.data_tag)
        self._byte(0)
        return self._length

    def end(self, start: i64) -> None:
        length = self._length - start
        if length < SMALL:
            self._buffer[start - 1] = length
        else:
            written = varint(length)
            self._buffer[start - 1 : start] = written
            self._length += len(written) - 1

    def finish(self) -> bytes:
        return bytes(self._buffer[: self._length])

    def _varint(self, value: i64) -> None:
        if 0 <= value < SMALL:
            self._byte(value)
        else:
            self._extend(varint(value))

    def _byte(self, value: i64) -> None:
        if self._length == len(self._buffer):
            self._buffer += _BLANK
        self._buffer[self._length] = value
        self._length += 1

    def _extend(self, written: bytes) -> None:
        start = self._length
        self._length += len(written)
        self._buffer[start : self._length] = written
