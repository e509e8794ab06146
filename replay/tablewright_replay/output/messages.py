"""Events and views in protobuf's JSON form, the same at every run."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message


def message_json(message: Message, **options: Any) -> dict[str, Any]:
    document = MessageToDict(message, **options)
    if "plugin" in document:
        document["plugin"] = _tidy(document["plugin"])
    return document


def _tidy(value: Any) -> Any:
    """The library gives the keys of a plug-in's data in no fixed order, and 3 as 3.0."""
    if isinstance(value, dict):
        return {key: _tidy(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_tidy(each) for each in value]
    return int(value) if isinstance(value, float) else value
