"""One field's bytes, from its number and its value. As in the library, a default value has none."""

import struct
from typing import Final

from mypy_extensions import i64

VARINT: Final = 0
DOUBLE: Final = 1
DELIMITED: Final = 2
SMALL: Final = 128
"""A number below this is written as one byte, itself."""

_TABLED_FIELDS: Final = 32
_BYTES: Final = [bytes([value]) for value in range(256)]


def _varint(value: int) -> bytes:
    if value < 0:
        value += 1 << 64
    written = b""
    while value >= SMALL:
        written += _BYTES[value & 127 | 128]
        value >>= 7
    return written + _BYTES[value]


def _table(kind: int) -> list[bytes]:
    """Each low field's tag with each small number after it, so that most fields are one look-up."""
    tags = [_varint(field << 3 | kind) for field in range(_TABLED_FIELDS)]
    return [tag + _BYTES[value] for tag in tags for value in range(SMALL)]


_NUMBERS: Final = _table(VARINT)
_HEADERS: Final = _table(DELIMITED)


def _checked(value: int, bits: i64) -> int:
    if value >> bits - 1 not in (0, -1):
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
    if 0 <= value < SMALL and field < _TABLED_FIELDS:
        return _NUMBERS[field * SMALL + value]
    return _varint(field << 3 | VARINT) + _varint(_checked(value, bits))


def numbers(field: i64, values: list[int] | bytes) -> bytes:
    """A repeated `int32` or enum. Bytes stand for a number each."""
    if isinstance(values, bytes):
        return data(field, values) if values.isascii() else numbers(field, list(values))
    for value in values:
        if not 0 <= value < SMALL:
            return data(field, b"".join([_varint(_checked(each, 32)) for each in values]))
    return data(field, bytes(values)) if values else b""


def signed_numbers(field: i64, values: list[int]) -> bytes:
    """A repeated `sint32`."""
    packed = b""
    for value in values:
        packed += _varint(zigzag(_checked(value, 32)))
    return data(field, packed)


def double(field: i64, value: float) -> bytes:
    return _varint(field << 3 | DOUBLE) + struct.pack("<d", value)


def _header(field: i64, length: i64) -> bytes:
    if length < SMALL and field < _TABLED_FIELDS:
        return _HEADERS[field * SMALL + length]
    return _varint(field << 3 | DELIMITED) + _varint(length)


def message(field: i64, value: bytes | None) -> bytes:
    """An encoded message, or any other bytes that are written even if they are empty."""
    return b"" if value is None else _header(field, len(value)) + value


def messages(field: i64, values: list[bytes]) -> bytes:
    if len(values) <= 1:
        return message(field, values[0]) if values else b""
    parts = [b""] * (2 * len(values))
    for place, value in enumerate(values):
        parts[2 * place], parts[2 * place + 1] = _header(field, len(value)), value
    return b"".join(parts)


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
