"""Events and views in protobuf's JSON form, the same at every run."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from tablewright_client._plugin_data import tidied


def message_json(message: Message, **options: Any) -> dict[str, Any]:
    document = MessageToDict(message, **options)
    if "plugin" in document:
        document["plugin"] = tidied(document["plugin"])
    return document
