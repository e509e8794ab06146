"""The JSON that records, receipts and key files have in common. Faults are ValueErrors."""

import json
import re
from base64 import b64decode, b64encode
from typing import Any, Final

import orjson

from tablewright.facade.commands import is_game_id

_VISIBLE: Final = re.compile(r"\S")


def parse_object(text: str) -> dict[str, Any]:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise _cut_off(error) from None
    return _as_object(document)


def parse_objects(text: str) -> list[dict[str, Any]]:
    """One after another, as grpcurl prints a stream."""
    decoder, documents, end = json.JSONDecoder(), [], 0
    while start := _VISIBLE.search(text, end):
        try:
            document, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise _cut_off(error) from None
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        documents.append(_as_object(document))
    return documents


def _cut_off(error: json.JSONDecodeError) -> ValueError:
    return ValueError(f"it is not whole JSON, from character {error.pos + 1:,} on")


def _as_object(document: object) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    return document


def check_version(document: dict[str, Any], known: int) -> None:
    version = number_field(document, "version")
    if version > known:
        raise ValueError(f"its format is version {version}, which needs a later Tablewright")
    if version < 1:
        raise ValueError("its `version` is below 1")


def text_field(document: dict[str, Any], name: str) -> str:
    value = document.get(name)
    if not isinstance(value, str):
        raise _unexpected(document, name, "a string")
    return value


def number_field(document: dict[str, Any], name: str) -> int:
    value = document.get(name)
    if isinstance(value, float) and value.is_integer():  # JSON has one kind of number.
        value = int(value)
    if type(value) is not int or not 0 <= value < 2**31:
        raise _unexpected(document, name, "a whole number from 0, without quotes")
    return value


def game_id_field(document: dict[str, Any]) -> str:
    game_id = text_field(document, "game_id")
    if not is_game_id(game_id):
        raise ValueError("its `game_id` is not 32 lower-case hexadecimal digits")
    return game_id


def bytes_field(document: dict[str, Any], name: str) -> bytes:
    """Base64 has spare bits. Unless they must be zero, a changed file could decode the same."""
    text = text_field(document, name).encode()
    try:
        data = b64decode(text)
        if b64encode(data) == text:
            return data
    except ValueError:
        pass
    raise ValueError(f"its `{name}` is not standard padded base64")


def keys_field(document: dict[str, Any]) -> list[tuple[str, bytes]]:
    keys = document.get("keys")
    if not isinstance(keys, list) or not all(isinstance(key, dict) for key in keys):
        raise _unexpected(document, "keys", "a list of keys")
    return [(text_field(key, "key_id"), bytes_field(key, "public_key")) for key in keys]


def _unexpected(document: dict[str, Any], name: str, expected: str) -> ValueError:
    return ValueError(f"its `{name}` is {f'not {expected}' if name in document else 'missing'}")
