"""What is hashed and what is signed. docs/records.md specifies it.

Hashes cover an entry's stored bytes, because protobuf has no canonical encoding.
"""

import re
from hashlib import sha256
from typing import Final

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

_SIGNATURE_LABEL: Final = b"tablewright/v1/entry"
_GAME_ID: Final = re.compile("[0-9a-f]{32}")


class Link:
    """An entry as it is stored: an encoded `Entry` and its signature."""

    def __init__(self, game_id: str, position: int, entry: bytes, signature: bytes) -> None:
        self.game_id = game_id
        self.position = position
        self.entry = entry
        self.signature = signature
        self._digest = b""
        self._hash = b""

    def digest(self) -> bytes:
        """What the signature and a receipt cover."""
        if not self._digest:
            self._digest = sha256(self.entry).digest()
        return self._digest

    def hash(self) -> bytes:
        """What the next entry holds. It covers the signature, so the last one vouches for all."""
        if not self._hash:
            self._hash = sha256(self.entry + self.signature).digest()
        return self._hash

    def is_signed_by(self, public_key: bytes) -> bool:
        if not 0 <= self.position < 2**32:
            return False
        message = signed_message(self.game_id, self.position, self.digest())
        return verifies(public_key, self.signature, message)


def is_game_id(text: str) -> bool:
    return _GAME_ID.fullmatch(text) is not None


def key_id_of(public_key: bytes) -> str:
    return sha256(public_key).hexdigest()[:16]


def is_id_of(key_id: str, public_key: bytes) -> bool:
    return len(public_key) == 32 and key_id_of(public_key) == key_id


def signed_message(game_id: str, position: int, digest: bytes) -> bytes:
    """A receipt holds just these three, so it can be checked without its entry."""
    return b"".join([_SIGNATURE_LABEL, game_id.encode(), position.to_bytes(4, "big"), digest])


def verifies(public_key: bytes, signature: bytes, message: bytes) -> bool:
    try:
        VerifyKey(public_key).verify(message, signature)
    except (BadSignatureError, ValueError):
        return False
    return True
