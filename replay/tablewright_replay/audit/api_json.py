"""The API's replies in protobuf's JSON form, recast with the fields of our own files.

Faults are ValueErrors.
"""

from collections.abc import Iterator
from typing import Any, Final

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError
from google.protobuf.message import Message

from tablewright.v1.log_pb2 import Receipt
from tablewright.v1.referee_pb2 import GetPublicKeysResponse

_WAYS_TO_A_RECEIPT: Final = ("results", "result", "update", "receipt")


def public_keys_in(reply: dict[str, Any]) -> dict[str, Any]:
    return {"keys": []} | _recast(reply, GetPublicKeysResponse())


def receipts_in(
    message: object, ways: tuple[str, ...] = _WAYS_TO_A_RECEIPT
) -> Iterator[dict[str, Any]]:
    """Of a receipt, an update or any reply. The rest of a reply is not read."""
    if not isinstance(message, dict):
        return
    if "digest" in message or "signature" in message:
        yield {"position": 0} | _recast(message, Receipt())
    for depth, name in enumerate(ways, 1):
        inner = message.get(name)
        for each in inner if isinstance(inner, list) else [inner]:
            yield from receipts_in(each, ways[depth:])


def _recast(fields: dict[str, Any], message: Message) -> dict[str, Any]:
    try:
        ParseDict(fields, message, ignore_unknown_fields=True)
    except ParseError:
        raise ValueError(f"it is not a {message.DESCRIPTOR.name} as the API gives it") from None
    return MessageToDict(message, preserving_proto_field_name=True)
