"""The fields of an encoded message, one after another. Bad bytes raise `DecodeError`."""

import struct
from typing import Final

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import DecodeError
from mypy_extensions import i64, mypyc_attr

from tablewright.wire.encoding import DELIMITED, INT32_LIMIT, SMALL, VARINT

_NO_TAG: Final = -1


def unzigzag(value: int) -> int:
    return value >> 1 ^ -(value & 1)


@mypyc_attr(acyclic=True, free_list_len=1)
class Decoder:
    """A method takes the next field if it is the one named, and otherwise gives the default.

    That is right only if no field is left over, which `finish` checks.
    """

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at: i64 = 0
        self._end: i64 = len(data)
        self._tag: i64 = _NO_TAG
        self._tag_start: i64 = 0
        self._announced: i64 = -1
        self._advance()

    def next_field(self) -> i64:
        """Its number, or -1 at the end. For a loop, which must take that field before it asks again."""
        if self._tag_start == self._announced:
            raise DecodeError(f"Field {self._tag >> 3} is not of the type that was asked for.")
        self._announced = self._tag_start
        return self._tag >> 3

    def number(self, field: i64, bits: i64) -> int:
        if self._tag != field << 3 | VARINT:
            return 0
        value = self._number(bits)
        self._advance()
        return value

    def optional_number(self, field: i64, bits: i64) -> int | None:
        return self.number(field, bits) if self._tag == field << 3 | VARINT else None

    def numbers(self, field: i64, is_signed: bool) -> list[int]:
        """A repeated `int32` or enum, or else `sint32`."""
        values: list[int] = []
        if self._tag == field << 3 | DELIMITED:
            end = self._end_of_data()
            while self._at < end:
                values.append(unzigzag(self._number(33)) if is_signed else self._number(32))
            if self._at != end:
                raise DecodeError("A list ends inside a number.")
            self._advance()
        return values

    def double(self) -> float:
        value: float = struct.unpack("<d", self._take(self._at + 8))[0]
        return value

    def message(self, field: i64) -> bytes | None:
        return self._take(self._end_of_data()) if self._tag == field << 3 | DELIMITED else None

    def messages(self, field: i64) -> list[bytes]:
        values = []
        while self._tag == field << 3 | DELIMITED:
            values.append(self._take(self._end_of_data()))
        return values

    def data(self, field: i64) -> bytes:
        return self._take(self._end_of_data()) if self._tag == field << 3 | DELIMITED else b""

    def text(self, field: i64) -> str:
        return _decoded(self.data(field)) if self._tag == field << 3 | DELIMITED else ""

    def texts(self, field: i64) -> list[str]:
        values = []
        while self._tag == field << 3 | DELIMITED:
            values.append(self.text(field))
        return values

    def finish(self, message_name: str) -> None:
        """Only unknown fields may be left, since the library writes those last."""
        if self._tag_start != self._end:
            descriptor = descriptor_pool.Default().FindMessageTypeByName(message_name)
            rest = self._data[self._tag_start :]
            message = message_factory.GetMessageClass(descriptor).FromString(rest)
            if message.ListFields() or message.ByteSize() != len(rest):
                raise DecodeError(f"This {message_name} is not laid out as the library writes it.")

    def _advance(self) -> None:
        self._tag_start = self._at
        self._tag = self._number(33) if self._at < self._end else _NO_TAG

    def _take(self, end: i64) -> bytes:
        taken = self._data[self._at : end]
        self._at = end
        self._advance()
        return taken

    def _end_of_data(self) -> i64:
        length: i64 = self._number(32)
        if not 0 <= length <= self._end - self._at:
            raise DecodeError("A field is longer than its message.")
        return self._at + length

    def _number(self, bits: i64) -> int:
        if self._at < self._end and (first := self._data[self._at]) < SMALL:
            self._at += 1
            return first
        value = self._varint()
        if not -INT32_LIMIT <= value < INT32_LIMIT and value >> int(bits) - 1 not in (0, -1):
            raise DecodeError("A number is too large for its field.")
        return value

    def _varint(self) -> int:
        value = shift = 0
        while self._at < self._end and shift < 64:
            group = self._data[self._at]
            self._at += 1
            value |= (group & 127) << shift
            if group < SMALL:
                return value - (1 << 64) if shift == 63 and group else value
            shift += 7
        raise DecodeError("A number is cut off, or too long.")


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise DecodeError("A string is not UTF-8.") from None
