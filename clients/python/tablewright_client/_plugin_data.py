"""A plug-in's data, from the `Struct` in which it travels to plain Python."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct


def plugin_data(data: Struct) -> dict[str, Any]:
    """The `data` of a plug-in's view, event or state as a dict, with sorted keys and `int` numbers."""
    return {key: tidied(value) for key, value in sorted(MessageToDict(data).items())}


def tidied(value: Any) -> Any:
    """The library gives the keys of a plug-in's data in no fixed order, and 3 as 3.0."""
    if isinstance(value, dict):
        return {key: tidied(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [tidied(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
