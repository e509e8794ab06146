"""A plug-in's data, from the `Struct` in which it travels to plain Python."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct


def plugin_data(data: Struct) -> dict[str, Any]:
    """The `data` of a plug-in's view, event or state as a dict, with sorted keys and `int` numbers."""
    return {key: _plain(value) for key, value in sorted(MessageToDict(data).items())}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
