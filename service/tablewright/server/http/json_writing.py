"""From an encoded message to JSON. It reads only what this server has written, so it checks nothing."""

import struct
from binascii import b2a_base64
from typing import Any

import orjson

from tablewright.server.http.json_forms import (
    BOOL,
    DOUBLE,
    ENUM,
    INT64,
    SINT32,
    STRING,
    FieldForm,
    MessageForm,
)


def write_json(form: MessageForm, encoded: bytes) -> bytes:
    return orjson.dumps(_Reader(encoded).message(form, len(encoded)))


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def message(self, form: MessageForm, end: int) -> Any:
        fields: dict[str, Any] = {}
        while self._at < end:
            tag = self._varint()
            field = form.by_number[tag >> 3]
            if not field.is_repeated:
                fields[field.name] = self._value(field)
            elif field.is_map:
                entry = self._value(field)
                fields.setdefault(field.name, {})[entry.get("key", "")] = entry.get("value", "")
            elif field.kind <= ENUM and tag & 7 == 2:
                fields[field.name] = self._packed(field)
            else:
                fields.setdefault(field.name, []).append(self._value(field))
        return _plain_data(form, fields) if form.is_data else fields

    def _packed(self, field: FieldForm) -> list[Any]:
        end = self._varint()
        end += self._at
        numbers = []
        while self._at < end:
            numbers.append(_number(field, self._varint()))
        return numbers

    def _value(self, field: FieldForm) -> Any:
        if field.kind <= ENUM:
            return _number(field, self._varint())
        length = 8 if field.kind == DOUBLE else self._varint()
        if field.message is not None:
            return self.message(field.message, self._at + length)
        part = self._data[self._at : self._at + length]
        self._at += length
        if field.kind == STRING:
            return part.decode()
        if field.kind == DOUBLE:
            number: float = struct.unpack("<d", part)[0]
            return int(number) if number.is_integer() and abs(number) <= 2.0**53 else number
        return b2a_base64(part, newline=False).decode()

    def _varint(self) -> int:
        value = shift = 0
        while True:
            group = self._data[self._at]
            self._at += 1
            value |= (group & 127) << shift
            if group < 128:
                return value
            shift += 7


def _number(field: FieldForm, value: int) -> Any:
    if field.kind == BOOL:
        return value != 0
    if field.kind == SINT32:
        return value >> 1 ^ -(value & 1)
    if value >> 63:
        value -= 2**64
    if field.kind == ENUM:
        return field.enum_names.get(value, value)
    return str(value) if field.kind == INT64 else value


def _plain_data(form: MessageForm, fields: dict[str, Any]) -> Any:
    if form.name == "Struct":
        return fields.get("fields", {})
    if form.name == "ListValue":
        return fields.get("values", [])
    return None if "nullValue" in fields else next(iter(fields.values()), None)
