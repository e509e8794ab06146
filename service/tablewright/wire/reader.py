"""Reading a message that the protobuf library, or this package, has written.

Such bytes are well formed, and have their fields once and in the order of their numbers. So a
caller's message is parsed by the library and written again before it comes here. That is still
several times quicker than asking the library for each field.

Any other bytes give wrong values, an IndexError or a UnicodeDecodeError, in one pass at most.
"""

from typing import Final

from mypy_extensions import i64

from tablewright.wire.fields import SMALL, Field

_NUMBER: Final = 0
_DATA: Final = 2
_VALUES: Final = 1 << 32


class Reader:
    """Ask for fields in the order of their numbers, and leave out any. A number has 32 bits at most."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at: i64 = 0
        self._end: i64 = len(data)

    def number(self, field: Field) -> i64:
        return self._number(field) if self._finds(field.number_tag) else 0

    def optional(self, field: Field) -> int | None:
        return self._number(field) if self._finds(field.number_tag) else None

    def time_ms(self, field: Field) -> i64:
        """An `int64` that is not negative, and below 2^56."""
        return self._varint() if self._finds(field.number_tag) else 0

    def numbers(self, field: Field) -> list[int]:
        values: list[int] = []
        if self._finds(field.data_tag):
            end = self._end_of_data()
            while self._at < end:
                values.append(self._number(field))
        return values

    def data(self, field: Field) -> bytes | None:
        """Bytes or an encoded message. Of a repeated field, the next."""
        if not self._finds(field.data_tag):
            return None
        end = self._end_of_data()
        start, self._at = self._at, end
        return self._data[start:end]

    def text(self, field: Field) -> str:
        data = self.data(field)
        return "" if data is None else data.decode()

    def texts(self, field: Field) -> list[str]:
        texts = []
        while (data := self.data(field)) is not None:
            texts.append(data.decode())
        return texts

    def message(self, field: Field) -> "Reader | None":
        """Of a repeated field, the next."""
        if not self._finds(field.data_tag):
            return None
        inner = Reader(self._data)
        inner._end = self._end_of_data()
        inner._at, self._at = self._at, inner._end
        return inner

    def _finds(self, wanted: i64) -> bool:
        """Pass over earlier fields. The unknown ones come last, and so need not be passed."""
        while self._at < self._end:
            start = self._at
            tag = self._varint()
            if tag == wanted:
                return True
            if tag < wanted and tag & 7 == _NUMBER:
                self._varint()
            elif tag < wanted and tag & 7 == _DATA:
                self._at = self._end_of_data()
            else:
                self._at = start
                break
        return False

    def _end_of_data(self) -> i64:
        length = self._varint()
        return self._at + length

    def _number(self, field: Field) -> i64:
        value = self._varint() & _VALUES - 1
        if field.is_signed:
            return value >> 1 ^ -(value & 1)
        return value if value < _VALUES // 2 else value - _VALUES

    def _varint(self) -> i64:
        """Its lowest 56 bits."""
        first: i64 = self._data[self._at]
        self._at += 1
        return first if first < SMALL else self._long_varint(first)

    def _long_varint(self, group: i64) -> i64:
        value = group - SMALL
        shift: i64 = 7
        while group >= SMALL:
            group = self._data[self._at]
            self._at += 1
            if shift < 56:
                value |= group % SMALL << shift
            shift += 7
        return value
