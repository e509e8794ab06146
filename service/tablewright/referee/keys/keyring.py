"""The server's keys, and the file that holds them.

One secret gives three independent keys by HKDF: to sign entries, to seal states and to make tokens.
"""

import json
import os
import secrets
import tempfile
from base64 import b64decode, b64encode
from enum import StrEnum
from pathlib import Path
from typing import Final

from cryptography.hazmat.primitives.ciphers.aead import AESGCMSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from nacl.bindings import crypto_sign, crypto_sign_BYTES, crypto_sign_seed_keypair

from tablewright.protected_files import KEYS_FORMAT
from tablewright.record.chain import key_id_of

_VERSION: Final = 1
_SECRET_BYTES: Final = 32


class KeysError(Exception):
    """The keys cannot be used. The message is one line for the operator, with no secret in it."""


class Status(StrEnum):
    """Every key opens states and checks tokens. Only the active one signs new entries.

    The key of an entry also seals its state, and that of the first makes the tokens.
    """

    ADDED = "added"
    ACTIVE = "active"
    RETIRED = "retired"


class Key:
    def __init__(self, secret: bytes, status: Status) -> None:
        self.secret = secret
        self.status = status
        self.public_key, self._signing_key = crypto_sign_seed_keypair(self._derive(b"sign"))
        self.key_id = key_id_of(self.public_key)
        self.sealer = AESGCMSIV(self._derive(b"seal"))
        self._token_mac = HMAC(self._derive(b"token"), SHA256())

    def sign(self, message: bytes) -> bytes:
        """Ed25519 by libsodium, which gives the same bytes as OpenSSL in two thirds of the time."""
        return crypto_sign(message, self._signing_key)[:crypto_sign_BYTES]

    def token_mac(self, message: bytes) -> bytes:
        mac = self._token_mac.copy()
        mac.update(message)
        return mac.finalize()

    def _derive(self, purpose: bytes) -> bytes:
        return HKDF(SHA256(), 32, salt=None, info=b"tablewright/v1/" + purpose).derive(self.secret)


def new_key(status: Status) -> Key:
    return Key(secrets.token_bytes(_SECRET_BYTES), status)


class Keyring:
    def __init__(self, keys: list[Key]) -> None:
        active = [key for key in keys if key.status is Status.ACTIVE]
        if len(active) != 1:
            raise KeysError(f"Exactly one key must be active, and {len(active)} are.")
        self.active = active[0]
        self.by_id = {key.key_id: key for key in keys}

    def public_keys(self) -> dict[str, bytes]:
        return {key_id: key.public_key for key_id, key in self.by_id.items()}


def format_keys(keyring: Keyring) -> str:
    keys = [
        {"key_id": key.key_id, "status": key.status, "secret": b64encode(key.secret).decode()}
        for key in keyring.by_id.values()
    ]
    return json.dumps({"format": KEYS_FORMAT, "version": _VERSION, "keys": keys}, indent=2) + "\n"


def parse_keys(text: str | bytes, source: str) -> Keyring:
    try:
        document = json.loads(text)
        if document["format"] != KEYS_FORMAT:
            raise ValueError
        if document["version"] > _VERSION:
            raise KeysError("They are of a later format. Upgrade Tablewright.")
        if document["version"] != _VERSION:
            raise ValueError
        return Keyring([_parse_key(key) for key in document["keys"]])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise KeysError(f"{source} is not a Tablewright key file, or is damaged.") from None
    except KeysError as error:
        raise KeysError(f"Cannot use the keys in {source}. {error}") from None


def _parse_key(fields: dict[str, str]) -> Key:
    key = Key(b64decode(fields["secret"], validate=True), Status(fields["status"]))
    if key.key_id != fields["key_id"] or len(key.secret) != _SECRET_BYTES:
        raise KeysError("A secret does not match its key id.")
    return key


def write_secret_file(path: Path, text: str, *, replace: bool) -> None:
    """Write durably and whole, with mode 0600. Unless `replace`, a file that exists is kept."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        (os.replace if replace else os.link)(draft, path)
    except FileExistsError:
        pass
    finally:
        Path(draft).unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
