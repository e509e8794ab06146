"""A plug-in's data, and the `google.protobuf.Struct` in which it travels.

An entry's bytes must be the same each time, so a `Struct` is written here, with its keys sorted. The
library's deterministic order is another ("ab" before "a"), and may change from one release to the next.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final

from google.protobuf.struct_pb2 import NULL_VALUE, Struct, Value

from tablewright.wire import writers

MAX_DEPTH: Final = 16
"""Protobuf's readers stop at 100 nested messages, and a level of data takes up to three."""

_EXACT_IN_A_DOUBLE: Final = 2**53


class BadData(ValueError):
    """Its message quotes none of the data, which may be hidden cards."""


def write_data(data: Mapping[str, Any], depth: int = 1) -> bytes:
    if not isinstance(data, (dict, Mapping)) or not all(isinstance(key, str) for key in data):
        raise BadData("data must be a dict with strings as keys")
    entries = [
        writers.struct_fields_entry(key=key, value=_write_value(data[key], depth))
        for key in sorted(data)
    ]
    return writers.struct(fields=entries)


def _write_value(value: object, depth: int) -> bytes:
    _check_depth(depth)
    if isinstance(value, str):
        return writers.value("string_value", value.encode())
    if value is None or isinstance(value, int):
        return _write_constant(value)
    if isinstance(value, (list, tuple)):
        values = [_write_value(each, depth + 1) for each in value]
        return writers.value("list_value", writers.list_value(values=values))
    if isinstance(value, Mapping):
        return writers.value("struct_value", write_data(value, depth + 1))
    raise BadData(f"data cannot hold a {type(value).__name__}")


@lru_cache(maxsize=1024, typed=True)
def _write_constant(value: object) -> bytes:
    if value is None:
        return Value(null_value=NULL_VALUE).SerializeToString()
    if isinstance(value, bool):
        return Value(bool_value=value).SerializeToString()
    return Value(number_value=_whole(value)).SerializeToString()


def read_data(struct: Struct, depth: int = 1) -> dict[str, Any]:
    """With its keys sorted, and its numbers as `int`."""
    return {key: _read_value(struct.fields[key], depth) for key in sorted(struct.fields)}


def _read_value(value: Value, depth: int) -> Any:
    _check_depth(depth)
    kind = value.WhichOneof("kind")
    if kind == "number_value":
        return _whole(value.number_value)
    if kind == "list_value":
        return [_read_value(each, depth + 1) for each in value.list_value.values]
    if kind == "struct_value":
        return read_data(value.struct_value, depth + 1)
    return None if kind is None or kind == "null_value" else getattr(value, kind)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise BadData(f"data may be nested {MAX_DEPTH} deep at most")


def _whole(number: Any) -> int:
    if not abs(number) <= _EXACT_IN_A_DOUBLE or number != int(number):
        raise BadData("a number in data must be whole, and at most 2^53")
    return int(number)
