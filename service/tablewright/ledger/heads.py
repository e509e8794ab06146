"""A head: the tree's size and root, as a C2SP checkpoint in a signed note."""

import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Final, NamedTuple

from tablewright.record.chain import verifies

# No other message that a server signs starts as an origin does.
_ORIGIN_PREFIX: Final = "tablewright/ledger/"
ORIGIN: Final = _ORIGIN_PREFIX + "[0-9a-f]{32}"
SIZE: Final = "0|[1-9][0-9]{0,17}"
HASH: Final = "[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]="
"""32 bytes in base64, spelt in the one way that encodes back to itself."""

_NOTE: Final = re.compile(
    f"({ORIGIN})\n({SIZE})\n({HASH})\n\n((?:— [^\\s+]+ [A-Za-z0-9+/]+={{0,2}}\n){{1,100}})"
)
_OUR_SIGNATURE: Final = re.compile("[A-Za-z0-9+/]{90}[AEIMQUYcgkosw048]=")
_ED25519: Final = b"\1"


class Tree(NamedTuple):
    """What a head says."""

    origin: str
    size: int
    root: bytes

    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"


class Head(NamedTuple):
    tree: Tree
    note: str
    """All of it, as it is stored and served."""

    def signer_among(self, keys: Mapping[str, bytes]) -> str | None:
        """The id of a key that has signed it. Others' lines, such as a witness's, are passed over."""
        text, origin = self.tree.text(), self.tree.origin
        for line in self.note[len(text) :].strip("\n").split("\n"):
            _, name, encoded = line.split(" ")
            if name == origin and _OUR_SIGNATURE.fullmatch(encoded):
                hint, signature = (signed := b64decode(encoded))[:4], signed[4:]
                for key_id, key in keys.items():
                    if hint == _hint(origin, key) and verifies(key, signature, text.encode()):
                        return key_id
        return None


def first_origin(log_id: bytes) -> str:
    return _ORIGIN_PREFIX + sha256(_ORIGIN_PREFIX.encode() + log_id).hexdigest()[:32]


def new_origin() -> str:
    return _ORIGIN_PREFIX + secrets.token_hex(16)


def sign_head(tree: Tree, public_key: bytes, sign: Callable[[bytes], bytes]) -> Head:
    signature = b64encode(_hint(tree.origin, public_key) + sign(tree.text().encode())).decode()
    return Head(tree, f"{tree.text()}\n— {tree.origin} {signature}\n")


def read_head(note: str) -> Head | None:
    """None if it is no head. Its signature is the caller's to check."""
    if (found := _NOTE.fullmatch(note)) is None:
        return None
    return Head(Tree(found[1], int(found[2]), b64decode(found[3])), note)


def _hint(origin: str, public_key: bytes) -> bytes:
    """What C2SP calls the key's ID."""
    return sha256(origin.encode() + b"\n" + _ED25519 + public_key).digest()[:4]
