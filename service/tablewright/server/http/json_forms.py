"""What `json_reading.py` and `json_writing.py` need to know of each type of message.

They go between JSON and encoded messages, as protobuf's JSON mapping has it. The library's own
`json_format` takes several times as long as the rest of a call. Tests hold these equal to it.
"""

from typing import Any, Final

from google.protobuf.descriptor import FieldDescriptor

BOOL: Final = 0
INT32: Final = 1
SINT32: Final = 2
INT64: Final = 3
ENUM: Final = 4
DOUBLE: Final = 5
STRING: Final = 6
BYTES: Final = 7
MESSAGE: Final = 8

_KINDS: Final[dict[int, int]] = {
    FieldDescriptor.TYPE_BOOL: BOOL,
    FieldDescriptor.TYPE_INT32: INT32,
    FieldDescriptor.TYPE_SINT32: SINT32,
    FieldDescriptor.TYPE_INT64: INT64,
    FieldDescriptor.TYPE_ENUM: ENUM,
    FieldDescriptor.TYPE_DOUBLE: DOUBLE,
    FieldDescriptor.TYPE_STRING: STRING,
    FieldDescriptor.TYPE_BYTES: BYTES,
    FieldDescriptor.TYPE_MESSAGE: MESSAGE,
}
_DATA: Final = ("google.protobuf.Struct", "google.protobuf.ListValue", "google.protobuf.Value")


class FieldForm:
    def __init__(self, field: Any) -> None:
        self.name: str = field.json_name
        self.number: int = field.number
        self.kind: int = _KINDS[field.type]
        self.is_repeated: bool = field.is_repeated
        self.oneof: str = field.containing_oneof.name if field.containing_oneof else ""
        self.message: MessageForm | None = None
        self.is_map = False
        if field.message_type is not None:
            self.message = form_of(field.message_type)
            self.is_map = bool(field.message_type.GetOptions().map_entry)
        values = field.enum_type.values if field.enum_type else []
        self.enum_names: dict[int, str] = {value.number: value.name for value in values}
        self.enum_numbers: dict[str, int] = {value.name: value.number for value in values}


class MessageForm:
    def __init__(self, descriptor: Any) -> None:
        self.name: str = descriptor.name
        self.is_data: bool = descriptor.full_name in _DATA
        """Whether its JSON is the plain data that it holds."""
        self.by_name: dict[str, FieldForm] = {}
        self.by_number: dict[int, FieldForm] = {}


_FORMS: Final[dict[str, MessageForm]] = {}


def form_of(descriptor: Any) -> MessageForm:
    form = _FORMS.get(descriptor.full_name)
    if form is None:
        # It is kept before it is filled, since a message may hold its own type.
        form = _FORMS[descriptor.full_name] = MessageForm(descriptor)
        for field in descriptor.fields:
            each = FieldForm(field)
            form.by_name[field.name] = form.by_name[each.name] = form.by_number[each.number] = each
    return form
