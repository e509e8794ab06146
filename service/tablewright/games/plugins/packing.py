"""A plug-in's table as MessagePack: the form whose length `state_size` limits.

A table is packed and unpacked after every step. That sorts its dicts' keys, checks its fields' types, and
parts any list that two fields share. So a game goes the same way whether or not it is stored between moves.
"""

from dataclasses import fields, is_dataclass
from typing import Any, Final

from msgspec import msgpack, to_builtins

from tablewright import plugin
from tablewright.games.plugins.data import write_data

_SORTING: Final = msgpack.Encoder(order="deterministic")
_PLAIN: Final = msgpack.Encoder()
_WIDE_NUMBERS: Final = (0xCB, 0xCF, 0xD3)
"""The first bytes of a float and of the 64-bit integers, which data may not be able to hold."""
_DECODERS: Final[dict[Any, Any]] = {}
_FIELD_COUNTS: Final[dict[Any, int]] = {}


def pack(table: plugin.Table | dict[str, Any]) -> bytes:
    packed: bytes = _SORTING.encode(table)
    return packed


def unpack(game: type[plugin.Table], packed: bytes) -> plugin.Table:
    decode = _DECODERS.get(game)
    if decode is None:
        decode = _DECODERS[game] = msgpack.Decoder(game).decode
    table: plugin.Table = decode(packed)
    return table


def is_untouched(table: plugin.Table, packed: bytes) -> bool:
    """Whether a table is still just what `unpack` gave. Asking is cheaper than unpacking again."""
    return _PLAIN.encode(table) == packed and not _has_stray_attribute(table)


def as_struct(packed: bytes) -> bytes:
    """An encoded `Struct`, as an open state holds it. A field of `bytes` becomes base64."""
    return write_data(to_builtins(msgpack.decode(packed)))


def check_numbers(packed: bytes) -> None:
    for first_byte in _WIDE_NUMBERS:
        if first_byte in packed:
            as_struct(packed)
            return


def _has_stray_attribute(value: object) -> bool:
    """Packing does not show one, such as the value that a `cached_property` keeps."""
    if value is None or isinstance(value, (str, int)):
        return False
    if isinstance(value, list):
        is_of_words = len(value) > 0 and isinstance(value[0], str)
        return not is_of_words and any(_has_stray_attribute(part) for part in value)
    if isinstance(value, dict):
        return any(_has_stray_attribute(part) for part in value.values())
    attributes: dict[str, object] = getattr(value, "__dict__", {})
    return len(attributes) != _field_count(type(value)) or _has_stray_attribute(attributes)


def _field_count(kind: Any) -> int:
    count = _FIELD_COUNTS.get(kind)
    if count is None:
        count = _FIELD_COUNTS[kind] = len(fields(kind)) if is_dataclass(kind) else -1
    return count
