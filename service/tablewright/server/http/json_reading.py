"""From JSON to an encoded message."""

import json
import re
from base64 import b64decode
from typing import Any, Final

from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.server.http.json_forms import (
    BOOL,
    BYTES,
    DOUBLE,
    ENUM,
    INT64,
    SINT32,
    STRING,
    FieldForm,
    MessageForm,
)
from tablewright.wire import encoding

_DEEPEST: Final = 100
"""In messages, as in the protobuf library."""
_INTEGER: Final = re.compile("-?[0-9]{1,20}")
_LONGEST_PATH: Final = 12


class _Fault(Exception):
    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.path: list[str] = []
        """The fields, keys and places that lead to it, innermost first."""


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is no JSON value")


# An object becomes a tuple of pairs, which is quick and shows a name that is given twice.
_DECODER: Final = json.JSONDecoder(object_pairs_hook=tuple, parse_constant=_no_constant)


def read_json(form: MessageForm, body: bytes) -> bytes:
    try:
        return _write_message(form, _decoded(body), 0)
    except _Fault as fault:
        path = "".join(fault.path[::-1][:_LONGEST_PATH]).removeprefix(".")
        where = f"`{path}`" if path else "it"
        raise Refusal(
            Reason.MALFORMED_REQUEST, f"The request is no {form.name}: {where} {fault.problem}."
        ) from None


def _decoded(body: bytes) -> object:
    try:
        return _DECODER.decode(body.decode("utf-8-sig" if body.startswith(b"\xef") else "utf-8"))
    except UnicodeDecodeError:
        raise _Fault("is not UTF-8") from None
    except RecursionError:
        raise _Fault("is nested too deeply") from None
    except ValueError as error:
        cause = str(error).partition(";")[0] if body else "the body is empty; send at least {}"
        raise _Fault(f"is not JSON ({cause})") from None


def _write_message(form: MessageForm, value: object, depth: int) -> bytes:
    if depth > _DEEPEST:
        raise _Fault("is nested too deeply")
    if form.is_data:
        value = _data_as_message(form, value)
    if not isinstance(value, tuple):
        raise _Fault("must be an object")
    given: list[FieldForm] = []
    parts = []
    for name, item in value:
        field = form.by_name.get(name)
        if field is None:
            known = ", ".join([each.name for each in form.by_number.values()]) or "none"
            raise _Fault(f"has no field {quote(name)} (its fields: {known})")
        if item is None:
            continue
        for other in given:
            if other is field:
                raise _Fault(f"has `{field.name}` twice")
            if field.oneof and other.oneof == field.oneof:
                raise _Fault(f"may have `{other.name}` or `{field.name}`, but not both")
        given.append(field)
        try:
            parts.append(_write_field(field, item, depth))
        except _Fault as fault:
            fault.path.append(f".{field.name}")
            raise
    return b"".join(parts)


def _data_as_message(form: MessageForm, value: object) -> object:
    if form.name == "Struct":
        return (("fields", value),)
    if form.name == "ListValue":
        return (("values", value),)
    if value is None:
        return (("nullValue", 0),)
    if isinstance(value, bool):
        return (("boolValue", value),)
    if isinstance(value, str):
        return (("stringValue", value),)
    if isinstance(value, list):
        return (("listValue", value),)
    return (("structValue" if isinstance(value, tuple) else "numberValue", value),)


def _write_field(field: FieldForm, value: object, depth: int) -> bytes:
    if field.is_map:
        return _write_map(field, value, depth)
    if not field.is_repeated:
        return _write_value(field, value, depth)
    if not isinstance(value, list):
        raise _Fault("must be a list")
    return _write_list(field, value, depth)


def _write_list(field: FieldForm, items: list[object], depth: int) -> bytes:
    numbers, parts = [], []
    for place, item in enumerate(items):
        try:
            if field.kind <= ENUM:
                numbers.append(_number(field, item))
            else:
                parts.append(_write_value(field, item, depth))
        except _Fault as fault:
            fault.path.append(f"[{place}]")
            raise
    if field.kind == SINT32:
        return encoding.signed_numbers(field.number, numbers)
    return encoding.numbers(field.number, numbers) if numbers else b"".join(parts)


def _write_map(field: FieldForm, value: object, depth: int) -> bytes:
    if not isinstance(value, tuple):
        raise _Fault("must be an object")
    assert field.message is not None
    entries: dict[str, bytes] = {}
    for key, item in value:
        if key in entries:
            raise _Fault(f"has the key {quote(key)} twice")
        try:
            written_key = _write_value(field.message.by_number[1], key, depth + 1)
            entries[key] = written_key + _write_value(field.message.by_number[2], item, depth + 1)
        except _Fault as fault:
            fault.path.append(f"[{quote(key)}]")
            raise
    return encoding.messages(field.number, list(entries.values()))


def _write_value(field: FieldForm, value: object, depth: int) -> bytes:
    if field.message is not None:
        return encoding.message(field.number, _write_message(field.message, value, depth + 1))
    if field.kind == STRING or field.kind == BYTES:
        return encoding.message(field.number, _bytes(field, value))
    if field.kind == DOUBLE:
        return encoding.double(field.number, _double(value))
    number = _number(field, value)
    return encoding.present_number(
        field.number, encoding.zigzag(number) if field.kind == SINT32 else number, 64
    )


def _bytes(field: FieldForm, value: object) -> bytes:
    if not isinstance(value, str):
        raise _Fault("must be a string, in double quotes")
    try:
        if field.kind == STRING:
            return value.encode()
        padded = value.rstrip("=")
        padded += "=" * (-len(padded) % 4)
        return b64decode(padded.replace("-", "+").replace("_", "/"), validate=True)
    except ValueError:
        raise _Fault("is not Unicode" if field.kind == STRING else "is not base64") from None


def _double(value: Any) -> float:
    if not abs(value) < 1e308:
        raise _Fault("is out of range")
    return float(value)


def _number(field: FieldForm, value: object) -> int:
    if field.kind == BOOL:
        if not isinstance(value, bool):
            raise _Fault("must be true or false")
        return int(value)
    if field.kind == ENUM and isinstance(value, str):
        named = field.enum_numbers.get(value)
        if named is None:
            example = list(field.enum_numbers)[-1]
            raise _Fault(f"has no value {quote(value)} (one value is {example})")
        return named
    number = _integer(value)
    limit = 2**63 if field.kind == INT64 else 2**31
    if not -limit <= number < limit:
        raise _Fault("is out of range")
    return number


def _integer(value: object) -> int:
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    raise _Fault("must be a whole number")
