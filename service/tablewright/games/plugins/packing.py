"""A plug-in's table as MessagePack: the form whose length `state_size` limits.

A table is packed and unpacked after every step. That sorts its dicts' keys, checks its fields' types, and
parts any list that two fields share. So a game goes the same way whether or not it is stored between moves.
"""

from dataclasses import is_dataclass
from functools import cached_property
from typing import Any, Final, get_args, get_type_hints

from msgspec import msgpack

from tablewright import plugin
from tablewright.games.plugins.data import write_data

_SORTING: Final = msgpack.Encoder(order="deterministic")
_PLAIN: Final = msgpack.Encoder()
_WIDE_NUMBERS: Final = (0xCB, 0xCF, 0xD3)
"""The first bytes of a float and of the 64-bit integers, which data may not be able to hold."""


class Packing:
    """Of one class of table."""

    def __init__(self, game: type[plugin.Table]) -> None:
        self._decode: Any = msgpack.Decoder(game).decode
        self._caches = _has_cached_property(game, set())
        self._fields = len(game.__dataclass_fields__)

    def unpack(self, packed: bytes) -> plugin.Table:
        table: plugin.Table = self._decode(packed)
        return table

    def is_untouched(self, table: plugin.Table, packed: bytes) -> bool:
        """Whether a table is still just what `unpack` gave. Asking is cheaper than unpacking again."""
        if self._caches or len(table.__dict__) > self._fields:
            return False
        return _PLAIN.encode(table) == packed


_PACKINGS: Final[dict[type[plugin.Table], Packing]] = {}


def packing_of(table: plugin.Table) -> Packing:
    game = type(table)
    if game not in _PACKINGS:
        _PACKINGS[game] = Packing(game)
    return _PACKINGS[game]


def pack(table: plugin.Table | dict[str, Any]) -> bytes:
    packed: bytes = _SORTING.encode(table)
    return packed


def rebuilt(table: plugin.Table) -> plugin.Table:
    """The table as its next step is to find it."""
    return packing_of(table).unpack(pack(table))


def as_struct(packed: bytes) -> bytes:
    """An encoded `Struct`, as an open state holds it."""
    return write_data(msgpack.decode(packed))


def check_numbers(packed: bytes) -> None:
    for first_byte in _WIDE_NUMBERS:
        if first_byte in packed:
            as_struct(packed)
            return


def _has_cached_property(kind: Any, seen: set[Any]) -> bool:
    """Anywhere in a type. It would keep a value that packing does not show."""
    parts = list(get_args(kind))
    if is_dataclass(kind) and kind not in seen:
        seen.add(kind)
        if any(isinstance(getattr(kind, name, None), cached_property) for name in dir(kind)):
            return True
        parts += get_type_hints(kind).values()
    return any(_has_cached_property(part, seen) for part in parts)
