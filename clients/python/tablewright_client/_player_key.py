"""A player's own key, and its file. docs/records.md specifies the file."""

import errno
import json
import os
from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Final, NoReturn, Self

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tablewright_client._files import FileName, document, draft_beside

KEY_BYTES: Final = 32

_FORMAT: Final = "tablewright-player-key"
_LONGEST_FILE: Final = 65_536


class PlayerKey:
    """The Ed25519 key with which a player sits down and signs. It can serve for many games.

    Get one from `generate` or `load`. Only `save` lets its secret out.
    """

    def __init__(self, private_key: Ed25519PrivateKey) -> None:
        if not isinstance(private_key, Ed25519PrivateKey):
            raise TypeError("Get a key from PlayerKey.generate() or PlayerKey.load(path).")
        self._private_key = private_key

    def __repr__(self) -> str:
        return f"<PlayerKey {self.fingerprint}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("A PlayerKey is secret, so it does not pickle. Use `save` and `load`.")

    @classmethod
    def generate(cls) -> Self:
        return cls(Ed25519PrivateKey.generate())

    @classmethod
    def load(cls, path: FileName) -> Self:
        """Read the key that any client has saved. Another file raises ValueError."""
        with Path(path).open("rb") as file:
            content = file.read(_LONGEST_FILE)
        try:
            return cls(_read(content))
        except ValueError as error:
            raise ValueError(f"{os.fspath(path)} is not a player's key: {error}.") from None

    @property
    def public_key(self) -> bytes:
        """The 32 bytes that a host may name in `player_keys`. They are no secret."""
        return self._private_key.public_key().public_bytes_raw()

    @property
    def fingerprint(self) -> str:
        """16 hexadecimal digits, for people to compare."""
        return sha256(self.public_key).hexdigest()[:16]

    def save(self, path: FileName) -> None:
        """Write a file that only its owner can read. It replaces no other key, and no other file."""
        content = document(
            _FORMAT,
            public_key=b64encode(self.public_key).decode(),
            private_key=b64encode(self._private_key.private_bytes_raw()).decode(),
        )
        with draft_beside(path, content, 0o600) as (draft, target):
            if not Path(path).exists():
                with suppress(FileExistsError):
                    target.hardlink_to(draft)  # A rename could replace a key saved just now.
                    return
            if not self._may_replace(target):
                cause = "it holds something other than this key, so it is not replaced"
                raise PermissionError(errno.EPERM, cause)
            draft.replace(target)

    def _may_replace(self, path: Path) -> bool:
        try:
            return path.is_file() and (
                not path.stat().st_size or self.load(path).public_key == self.public_key
            )
        except ValueError:
            return False

    def _sign(self, message: bytes) -> bytes:
        return self._private_key.sign(message)


def _read(content: bytes) -> Ed25519PrivateKey:
    """No error quotes the file, which may hold a secret."""
    if not content.strip():
        raise ValueError("it is empty")
    try:
        fields = json.loads(content)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON, at line {error.lineno}, column {error.colno}") from None
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise ValueError(f'its "format" is not "{_FORMAT}"')
    if fields.get("version") != 1 or fields["version"] is True:
        raise ValueError('its "version" is not the number 1, the only one that this release reads')
    key = Ed25519PrivateKey.from_private_bytes(_key_in(fields, "private_key"))
    if key.public_key().public_bytes_raw() != _key_in(fields, "public_key"):
        raise ValueError('its "public_key" does not belong to its "private_key"')
    return key


def _key_in(fields: dict[str, Any], name: str) -> bytes:
    with suppress(KeyError, TypeError, ValueError):
        key = b64decode(fields[name])
        if len(key) == KEY_BYTES and b64encode(key).decode() == fields[name]:
            return key
    raise ValueError(f'its "{name}" is not {KEY_BYTES} bytes in standard, padded base64')
