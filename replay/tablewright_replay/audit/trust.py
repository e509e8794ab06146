"""Reading what an auditor gives with --public-key and --receipt."""

import re
from base64 import b64decode
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

import click

from tablewright.facade.audit import (
    PLAYER_KEY_FORMAT,
    PUBLIC_KEYS_FORMAT,
    Head,
    KeptHead,
    Receipt,
    Trust,
    is_id_of,
    key_id_of,
    read_head,
)
from tablewright.facade.commands import KEYS_FORMAT, decode, hint, own_public_keys, safe
from tablewright.facade.rules import quote
from tablewright_replay.audit import api_json
from tablewright_replay.errors import BadInput
from tablewright_replay.sources import json_fields

MAX_FILE_BYTES: Final = 64 * 2**20
"""Room for a receipt at every position of the longest game."""
KEY_IN_BASE64: Final = re.compile("[A-Za-z0-9+/]{43}=")

_RECEIPT_FORMAT: Final = "tablewright-receipt"
_VERSION: Final = 1


def read_trust(
    data: Path,
    public_keys: Sequence[str] = (),
    receipts: Sequence[str] = (),
    any_signer: bool = False,
) -> Trust:
    trust = Trust(own={} if public_keys else _own_keys(data), any_signer=any_signer)
    for given in public_keys:
        keys = [b64decode(given)] if KEY_IN_BASE64.fullmatch(given) else _read_keys(given)
        trust.pinned.update({key_id_of(key): key for key in keys})
    for path in receipts:
        its_receipts, heads = _read_receipts(path)
        for receipt in its_receipts:
            trust.receipts.setdefault(receipt.game_id, []).append(receipt)
        trust.heads.extend(KeptHead(path, head) for head in heads)
    return trust


def heads_in_receipts(path: str, text: str) -> list[Head]:
    """Faults are ValueErrors."""
    return _heads_in(_documents(path, text, _RECEIPT_FORMAT))


def _own_keys(data: Path) -> dict[str, bytes]:
    try:
        return own_public_keys(data)
    except ValueError as error:
        click.echo(safe(f"Warning: your own keys vouch for no game. {error}"), err=True)
        return {}


def _read_keys(path: str) -> list[bytes]:
    try:
        keys = [
            key
            for document in _documents(path, read_text(path), PUBLIC_KEYS_FORMAT)
            for key in json_fields.keys_field(
                document if "format" in document else api_json.public_keys_in(document)
            )
        ]
        if not keys:
            raise ValueError("it holds no key")
        if not all(is_id_of(*key) for key in keys):
            raise ValueError("a key does not match its id")
    except ValueError as error:
        raise BadInput(f"Cannot use {path} as public keys: {error}.") from None
    return [key for _, key in keys]


def _read_receipts(path: str) -> tuple[list[Receipt], list[Head]]:
    """A signing client's file holds several, as do the replies of a stream or a batch."""
    try:
        documents = _documents(path, read_text(path), _RECEIPT_FORMAT)
        receipts = [
            _receipt(path, fields)
            for document in documents
            for fields in ([document] if "format" in document else api_json.receipts_in(document))
        ]
        if not receipts:
            raise ValueError("it holds none. Only a reply about a refereed game carries one")
        return list(dict.fromkeys(receipts)), _heads_in(documents)
    except ValueError as error:
        raise BadInput(f"Cannot use {path} as a receipt: {error}.") from None


def _heads_in(receipts: list[dict[str, Any]]) -> list[Head]:
    heads = []
    for receipt in receipts:
        if receipt.get("ledger_head") is not None:
            head = read_head(json_fields.text_field(receipt, "ledger_head"))
            if head is None:
                raise ValueError("its `ledger_head` is not the head of a ledger")
            heads.append(head)
    return list(dict.fromkeys(heads))


def _receipt(path: str, fields: dict[str, Any]) -> Receipt:
    return Receipt(
        path,
        json_fields.game_id_field(fields),
        json_fields.number_field(fields, "position"),
        json_fields.bytes_field(fields, "digest"),
        json_fields.text_field(fields, "key_id"),
        json_fields.bytes_field(fields, "signature"),
    )


def _documents(path: str, text: str, expected_format: str) -> list[dict[str, Any]]:
    """Each is a file of that format, or else has no `format` and may be a reply of the API."""
    documents = json_fields.parse_objects(text)
    if not documents:
        raise ValueError("it is empty")
    for document in documents:
        if "format" in document:
            _check_format(path, document, expected_format)
    return documents


def read_text(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        # JSON in place of a name is not quoted, since it may hold tokens or secret keys.
        if path.lstrip().startswith("{"):
            raise BadInput("Keys, receipts and heads take a file's name, not its JSON.") from None
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB")
    return decode(data)


def _check_format(path: str, document: dict[str, Any], expected: str) -> None:
    found = json_fields.text_field(document, "format")
    if found == KEYS_FORMAT:
        command = hint("keys", "public", "--keys-file", Path(path))
        raise ValueError(
            f"it holds a server's secret keys ('{found}'), so give it to nobody. "
            f"Make the public ones with `{command} > public-keys.json`"
        )
    if found == PLAYER_KEY_FORMAT:
        raise ValueError("it is a player's secret key, which only `audit --player-key` takes")
    if found != expected:
        raise ValueError(f"its format is {quote(found)}, not '{expected}'")
    json_fields.check_version(document, _VERSION)
