"""From an encoded message to JSON. It reads only what this server has written, so it checks nothing."""

from binascii import b2a_base64
from typing import Any

import orjson

from tablewright.server.http.json_forms import (
    BOOL,
    DOUBLE,
    ENUM,
    INT32,
    INT64,
    SINT32,
    STRING,
    FieldForm,
    MessageForm,
)
from tablewright.wire.decoding import Decoder, unzigzag


def write_json(form: MessageForm, encoded: bytes) -> bytes:
    return orjson.dumps(_message(form, encoded))


def _message(form: MessageForm, encoded: bytes) -> Any:
    fields: dict[str, Any] = {}
    decoder = Decoder(encoded)
    while (number := decoder.next_field()) >= 0:
        field = form.by_number[number]
        if not field.is_repeated:
            fields[field.name] = _value(field, decoder)
        elif field.is_map:
            entry = _value(field, decoder)
            fields.setdefault(field.name, {})[entry.get("key", "")] = entry.get("value", "")
        elif field.kind <= ENUM:
            numbers = decoder.numbers(number, field.kind == SINT32)
            is_plain = field.kind == INT32 or field.kind == SINT32
            fields[field.name] = numbers if is_plain else [_number(field, each) for each in numbers]
        else:
            fields.setdefault(field.name, []).append(_value(field, decoder))
    return _plain_data(form, fields) if form.is_data else fields


def _value(field: FieldForm, decoder: Decoder) -> Any:
    if field.kind <= ENUM:
        value = decoder.number(field.number, 64)
        return _number(field, unzigzag(value) if field.kind == SINT32 else value)
    if field.message is not None:
        return _message(field.message, decoder.data(field.number))
    if field.kind == STRING:
        return decoder.text(field.number)
    if field.kind == DOUBLE:
        number = decoder.double()
        return int(number) if number.is_integer() and abs(number) <= 2.0**53 else number
    return b2a_base64(decoder.data(field.number), newline=False).decode()


def _number(field: FieldForm, value: int) -> Any:
    if field.kind == BOOL:
        return value != 0
    if field.kind == ENUM:
        return field.enum_names.get(value, value)
    return str(value) if field.kind == INT64 else value


def _plain_data(form: MessageForm, fields: dict[str, Any]) -> Any:
    if form.name == "Struct":
        return fields.get("fields", {})
    if form.name == "ListValue":
        return fields.get("values", [])
    return None if "nullValue" in fields else next(iter(fields.values()), None)
