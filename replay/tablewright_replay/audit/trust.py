"""What the auditor brings from elsewhere: the keys that it pins or owns, and players' receipts."""

import json
import os
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

import click

from tablewright.command_line.path_types import expand_home
from tablewright.command_line.text_files import decode
from tablewright.games.refusal import quote
from tablewright.protected_files import KEYS_FORMAT as SECRET_KEYS_FORMAT
from tablewright.record.chain import is_id_of, key_id_of, signed_message, verifies
from tablewright_replay.audit import api_json
from tablewright_replay.errors import BadInput
from tablewright_replay.output.hints import hint
from tablewright_replay.output.terminal import safe
from tablewright_replay.sources import json_fields

MAX_FILE_BYTES: Final = 2**20

_KEYS_FORMAT: Final = "tablewright-public-keys"
_RECEIPT_FORMAT: Final = "tablewright-receipt"
_VERSION: Final = 1
_KEY_IN_BASE64: Final = re.compile("[A-Za-z0-9+/]{43}=")


@dataclass(frozen=True)
class Receipt:
    path: str
    game_id: str
    position: int
    digest: bytes
    key_id: str
    signature: bytes

    def doubt(self, keys: Mapping[str, bytes]) -> str | None:
        """Why the receipt is no evidence, unless one of these keys has signed it."""
        if self.key_id not in keys:
            return (
                f"The receipt {self.path} cannot be checked: its key {quote(self.key_id)} is not "
                "known here. If that is the server's, give it with --public-key."
            )
        message = signed_message(self.game_id, self.position, self.digest)
        if not verifies(keys[self.key_id], self.signature, message):
            return f"The receipt {self.path} is forged or damaged: its signature does not hold."
        return None


@dataclass(frozen=True)
class Trust:
    pinned: dict[str, bytes] = field(default_factory=dict)
    """If there are any, a game that another key has signed is unsound."""
    receipts: dict[str, list[Receipt]] = field(default_factory=dict)
    """By game id."""
    own: dict[str, bytes] = field(default_factory=dict)
    """The keys of the user's own server, unless others are pinned. They rule out no other server's."""
    any_signer: bool = False

    def vouched_keys(self) -> dict[str, bytes]:
        return self.pinned or self.own


def read_trust(
    data: Path,
    public_keys: Sequence[str] = (),
    receipts: Sequence[str] = (),
    any_signer: bool = False,
) -> Trust:
    trust = Trust(own={} if public_keys else _own_keys(data), any_signer=any_signer)
    for given in public_keys:
        keys = [b64decode(given)] if _KEY_IN_BASE64.fullmatch(given) else _read_keys(given)
        trust.pinned.update({key_id_of(key): key for key in keys})
    for path in receipts:
        for receipt in _read_receipts(path):
            trust.receipts.setdefault(receipt.game_id, []).append(receipt)
    return trust


def format_public_keys(keys: Mapping[str, bytes]) -> str:
    listed = [
        {"key_id": key_id, "public_key": b64encode(key).decode()}
        for key_id, key in sorted(keys.items())
    ]
    return (
        json.dumps({"format": _KEYS_FORMAT, "version": _VERSION, "keys": listed}, indent=2) + "\n"
    )


def _own_keys(data: Path) -> dict[str, bytes]:
    """Those that `serve` would use. A key file beside a source is not looked for: it may be a stranger's."""
    text, named = os.environ.get("TABLEWRIGHT_KEYS"), os.environ.get("TABLEWRIGHT_KEYS_FILE")
    path = Path(expand_home(named)) if named else data / "keys.json"
    if not (text or named or os.path.lexists(path)):
        return {}
    from tablewright.command_line.server_keys import read_keys  # Slow to import.
    from tablewright.referee.keys.keyring import KeysError

    try:
        return read_keys(path, text, "TABLEWRIGHT_KEYS").public_keys()
    except KeysError as error:
        click.echo(safe(f"Warning: your own keys vouch for no game. {error}"), err=True)
        return {}


def _read_keys(path: str) -> list[bytes]:
    try:
        keys = [
            key
            for document in _read_documents(path, _KEYS_FORMAT)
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


def _read_receipts(path: str) -> list[Receipt]:
    """The replies of a stream or a batch hold several."""
    try:
        receipts = [
            _receipt(path, fields)
            for document in _read_documents(path, _RECEIPT_FORMAT)
            for fields in ([document] if "format" in document else api_json.receipts_in(document))
        ]
        if not receipts:
            raise ValueError("it holds none. Only a reply about a refereed game carries one")
    except ValueError as error:
        raise BadInput(f"Cannot use {path} as a receipt: {error}.") from None
    return list(dict.fromkeys(receipts))


def _receipt(path: str, fields: dict[str, Any]) -> Receipt:
    return Receipt(
        path,
        json_fields.game_id_field(fields),
        json_fields.number_field(fields, "position"),
        json_fields.bytes_field(fields, "digest"),
        json_fields.text_field(fields, "key_id"),
        json_fields.bytes_field(fields, "signature"),
    )


def _read_documents(path: str, expected_format: str) -> list[dict[str, Any]]:
    """Each is a file of that format, or else has no `format` and may be a reply of the API."""
    documents = json_fields.parse_objects(_read_text(path))
    if not documents:
        raise ValueError("it is empty")
    for document in documents:
        if "format" in document:
            _check_format(path, document, expected_format)
    return documents


def _read_text(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        # JSON in place of a name is not quoted, since it may hold tokens or secret keys.
        if path.lstrip().startswith("{"):
            raise BadInput("--public-key and --receipt take a file's name, not its JSON.") from None
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB")
    return decode(data)


def _check_format(path: str, document: dict[str, Any], expected: str) -> None:
    found = json_fields.text_field(document, "format")
    if found == SECRET_KEYS_FORMAT:
        command = hint("keys", "public", "--keys-file", Path(path))
        raise ValueError(
            f"it holds a server's secret keys ('{found}'), so give it to nobody. "
            f"Make the public ones with `{command} > public-keys.json`"
        )
    if found != expected:
        raise ValueError(f"its format is {quote(found)}, not '{expected}'")
    json_fields.check_version(document, _VERSION)
