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
"""Up to so many short parts are quicker to add up than to join."""
_BYTES: Final = [bytes([value]) for value in range(256)]
_PAIRS: Final = [first + second for first in _BYTES for second in _BYTES[:SMALL]]
"""By `first * SMALL + second`. Most tags and numbers are two bytes, and a look-up beats making them."""


def _varint(value: int) -> bytes:
    if 0 <= value < SMALL:
        return _BYTES[value]
    if 0 <= value < SMALL * SMALL:
        return _PAIRS[(value & 127 | 128) * SMALL + (value >> 7)]
    rest = value >> 7 if value > 0 else (value + (1 << 64)) >> 7
    return _BYTES[value & 127 | 128] + _varint(rest)


def _tagged(tag: i64, value: int) -> bytes:
    if tag < SMALL and 0 <= value < SMALL:
        return _PAIRS[tag * SMALL + value]
    return _varint(tag) + _varint(value)


def _checked(value: int, bits: i64) -> int:
    if not -INT32_LIMIT <= value < INT32_LIMIT and value >> bits - 1 not in (0, -1):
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
    return _tagged(field << 3 | VARINT, value if 0 <= value < SMALL else _checked(value, bits))


def numbers(field: i64, values: list[int] | bytes) -> bytes:
    """A repeated `int32` or enum. Bytes stand for a number each."""
    if isinstance(values, list):
        return _packed(field, values) if values else b""
    return data(field, values) if values.isascii() else _packed(field, list(values))


def _packed(field: i64, values: list[int]) -> bytes:
    for value in values:
        if not 0 <= value < SMALL:
            return message(field, b"".join([_varint(_checked(each, 32)) for each in values]))
    count: i64 = len(values)
    if count > 6:
        return message(field, bytes(values))
    return b"%b%b%b%b" % (
        _header(field, count),
        _pair(values, 0),
        _pair(values, 2),
        _pair(values, 4),
    )


def _pair(values: list[int], at: i64) -> bytes:
    if at + 1 < len(values):
        return _PAIRS[i64(values[at]) * SMALL + values[at + 1]]
    return _BYTES[values[at]] if at < len(values) else b""


def signed_numbers(field: i64, values: list[int]) -> bytes:
    """A repeated `sint32`."""
    packed = b""
    for value in values:
        written = _varint(zigzag(_checked(value, 32)))
        packed = packed + written if len(packed) else written
    return data(field, packed)


def double(field: i64, value: float) -> bytes:
    return _varint(field << 3 | DOUBLE) + struct.pack("<d", value)


def _header(field: i64, length: int) -> bytes:
    return _tagged(field << 3 | DELIMITED, length)


def message(field: i64, value: bytes | None) -> bytes:
    """An encoded message, or any other bytes that are written even if they are empty."""
    return b"" if value is None else _header(field, len(value)) + value


def messages(field: i64, values: list[bytes]) -> bytes:
    if len(values) > _FEW:
        return b"".join([message(field, value) for value in values])
    written = b""
    for value in values:
        written = b"%b%b%b" % (written, _header(field, len(value)), value)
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
