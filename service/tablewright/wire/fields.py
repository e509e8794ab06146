"""Writing protobuf messages field by field.

The protobuf library parses all input. Its Python API is too slow for replies, though: setting the
fields of one costs several times what the move does. So a reply is the join of its encoded fields.
Numbers and types come from the generated descriptors and, with fields joined in the order of their
numbers, the bytes are those that the library would write.
"""

from typing import Final

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

SMALL: Final = 128
"""A number below this is written as one byte, itself."""

_SMALL_VARINTS: Final = [bytes([value]) for value in range(SMALL)]
_CONTINUED: Final = [bytes([value | 128]) for value in range(SMALL)]


def varint(value: int) -> bytes:
    if value < 0:
        value += 1 << 64  # As protobuf writes an `int32` or an `int64`.
    if SMALL <= value < SMALL * SMALL:
        return _CONTINUED[value & 127] + _SMALL_VARINTS[value >> 7]
    groups = []
    while value >= SMALL:
        groups.append(value & 127 | 128)
        value >>= 7
    groups.append(value)
    return bytes(groups)


def zigzag(value: int) -> int:
    return value * 2 if value >= 0 else -value * 2 - 1


class Field:
    """One field of a message type."""

    def __init__(self, message: type[Message], name: str) -> None:
        field = message.DESCRIPTOR.fields_by_name[name]
        self.is_signed: bool = field.type == FieldDescriptor.TYPE_SINT32
        self.keeps_default: bool = field.has_presence or field.is_repeated
        self.number_tag: int = field.number << 3
        self.data_tag: int = field.number << 3 | 2
        self._number_start = varint(self.number_tag)
        self._data_start = varint(self.data_tag)
        self._small_numbers = [self._number_start + value for value in _SMALL_VARINTS]
        self._short_headers = [self._data_start + length for length in _SMALL_VARINTS]
        if not self.keeps_default:
            self._small_numbers[0] = self._short_headers[0] = b""

    def number(self, value: int) -> bytes:
        """An integer, an enum value or a bool."""
        if self.is_signed:
            value = zigzag(value)
        if 0 <= value < SMALL:
            return self._small_numbers[value]
        return self._number_start + varint(value)

    def optional(self, value: int | None) -> bytes:
        return b"" if value is None else self.number(value)

    def numbers(self, values: list[int]) -> bytes:
        """A repeated integer or enum."""
        if not values:
            return b""
        if self.is_signed:
            values = [zigzag(value) for value in values]
        for value in values:
            if not 0 <= value < SMALL:
                return self.data(b"".join([varint(each) for each in values]))
        return self.data(bytes(values))

    def data(self, payload: bytes) -> bytes:
        """Bytes, or an encoded message."""
        length = len(payload)
        if length < SMALL:
            return self._short_headers[length] + payload
        return b"".join([self._data_start, varint(length), payload])

    def message(self, fields: list[bytes]) -> bytes:
        """A message, from its encoded fields."""
        return self.data(b"".join(fields))

    def each(self, payloads: list[bytes]) -> bytes:
        """A repeated message."""
        if len(payloads) == 1:
            return self.data(payloads[0])
        return b"".join([self.data(payload) for payload in payloads])

    def text(self, value: str) -> bytes:
        return self.data(value.encode())

    def texts(self, values: list[str]) -> bytes:
        return b"".join([self.text(value) for value in values]) if values else b""


def fields_of(message: type[Message], oneof: str) -> dict[str, Field]:
    """The arms of a oneof, by name."""
    arms = message.DESCRIPTOR.oneofs_by_name[oneof].fields
    return {arm.name: Field(message, arm.name) for arm in arms}
