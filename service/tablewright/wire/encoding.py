"""One field's bytes, from its number and its value. As in the library, a default value has none."""

import struct
from typing import Final

from mypy_extensions import i64

VARINT: Final = 0
DOUBLE: Final = 1
DELIMITED: Final = 2
SMALL: Final = 128
"""A number below this is written as one byte, itself."""
INT32_LIMIT: Final = 1 << 31

_FEW: Final = 8
"""Up to so many items, a plain loop is quicker than a call such as `join`."""
_BYTES: Final = tuple([bytes([value]) for value in range(256)])
_PAIRS: Final = tuple([first + second for first in _BYTES for second in _BYTES[:SMALL]])
"""By `first * SMALL + second`. Most tags and numbers are two bytes, and a look-up beats making them."""


def _varint(value: int) -> bytes:
    if value < 0:
        value += 1 << 64
    if value < SMALL:
        return _BYTES[value]
    low = value & 127 | 128
    if value < SMALL * SMALL:
        return _PAIRS[low * SMALL + (value >> 7)]
    return _BYTES[low] + _varint(value >> 7)


def _pair(first: i64, second: i64) -> bytes:
    return _PAIRS[int(first * SMALL + second)]


def _checked(value: int, bits: i64) -> int:
    if not -INT32_LIMIT <= value < INT32_LIMIT and value >> int(bits) - 1 not in (0, -1):
        raise ValueError(f"{value} does not fit in a field of {bits} bits")
    return value


def zigzag(value: int) -> int:
    return value * 2 if value >= 0 else -value * 2 - 1


def number(field: i64, value: int, bits: i64) -> bytes:
    """An integer, an enum value or a bool."""
    return present_number(field, value, bits) if value else b""


def optional_number(field: i64, value: int | None, bits: i64) -> bytes:
    return b"" if value is None else present_number(field, value, bits)


def present_number(field: i64, value: int, bits: i64) -> bytes:
    if field < 16 and 0 <= value < SMALL:
        return _pair(field << 3 | VARINT, value)
    return _varint(field << 3 | VARINT) + _varint(_checked(value, bits))


def numbers(field: i64, values: list[int] | bytes) -> bytes:
    """A repeated `int32` or enum. Bytes stand for a number each."""
    if isinstance(values, list):
        return _packed(field, values) if values else b""
    is_small = values.isascii() if len(values) > _FEW else all(each < SMALL for each in values)
    return data(field, values) if is_small else _packed(field, list(values))


def _packed(field: i64, values: list[int]) -> bytes:
    for value in values:
        if not 0 <= value < SMALL:
            return message(field, b"".join([_varint(_checked(each, 32)) for each in values]))
    count: i64 = len(values)
    if count <= 2:
        return _header(field, count) + _two(values, 0)
    if count <= 4:
        return b"%b%b%b" % (_header(field, count), _two(values, 0), _two(values, 2))
    return message(field, bytes(values))


def _two(values: list[int], at: int) -> bytes:
    return _pair(values[at], values[at + 1]) if at + 1 < len(values) else _BYTES[values[at]]


def signed_numbers(field: i64, values: list[int]) -> bytes:
    """A repeated `sint32`."""
    if len(values) == 2:  # As most scores are.
        first, second = _varint(_signed(values[0])), _varint(_signed(values[1]))
        return b"%b%b%b" % (_header(field, len(first) + len(second)), first, second)
    return data(field, b"".join([_varint(_signed(value)) for value in values])) if values else b""


def _signed(value: int) -> int:
    return zigzag(_checked(value, 32))


def double(field: i64, value: float) -> bytes:
    return _varint(field << 3 | DOUBLE) + struct.pack("<d", value)


def _header(field: i64, length: i64) -> bytes:
    if field < 16 and length < SMALL:
        return _pair(field << 3 | DELIMITED, length)
    return _varint(field << 3 | DELIMITED) + _varint(length)


def message(field: i64, value: bytes | None) -> bytes:
    """An encoded message, or any other bytes that are written even if they are empty."""
    return b"" if value is None else _header(field, len(value)) + value


def messages(field: i64, values: list[bytes]) -> bytes:
    if len(values) > _FEW:
        return b"".join([message(field, value) for value in values])
    written = b""
    for value in values:
        written = written + message(field, value) if len(written) else message(field, value)
    return written


def data(field: i64, value: bytes) -> bytes:
    return message(field, value) if len(value) else b""


def text(field: i64, value: str) -> bytes:
    return message(field, value.encode()) if value else b""


def texts(field: i64, values: list[str]) -> bytes:
    return messages(field, [value.encode() for value in values]) if values else b""


def arm(fields: dict[str, int], first: i64, last: i64, name: str, value: bytes) -> bytes:
    """The named arm of a oneof, if its place is here: other fields may stand between the arms."""
    field = fields[name]
    return message(field, value) if first <= field <= last else b""
