"""Whether the ledger has a game's start, so that the operator cannot leave the game out of its event.

docs/ledger-format.md specifies the check. The service's own reader of heads would load the rules.
"""

import re
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Final

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tablewright.ledger.tree import is_included
from tablewright.v1.log_pb2 import LedgerProof, PublicKey

_HASH: Final = "[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]="
_HEAD: Final = re.compile(
    "(?P<text>(?P<origin>tablewright/ledger/[0-9a-f]{32})\n"
    f"(?P<size>0|[1-9][0-9]{{0,17}})\n(?P<root>{_HASH})\n)"
    "\n(?:— [^\\s+]+ [A-Za-z0-9+/]+={0,2}\n){1,100}"
)


def fault_in_proof(proof: LedgerProof, game_id: str, event: str, keys: Sequence[PublicKey]) -> str:
    """Empty if there is none."""
    start = f"start {re.escape(game_id)} {_HASH} {re.escape(event)}"
    if len(proof.leaves) != 1 or not re.fullmatch(start, proof.leaves[0].text):
        return "The server has shown another leaf than this game's start in its event."
    head, [leaf] = _HEAD.fullmatch(proof.head), proof.leaves
    if head is None or not any(_has_signed(key.public_key, head) for key in keys):
        return "The server has shown a head of the ledger that none of its keys has signed."
    size, root = int(head["size"]), b64decode(head["root"])
    if not is_included(leaf.text.encode(), leaf.index, leaf.path, size, root):
        return "The server's proof does not lead from this game's start to the ledger's head."
    return ""


def _has_signed(key: bytes, head: re.Match[str]) -> bool:
    hint = sha256(head["origin"].encode() + b"\n\1" + key).digest()[:4]
    own_line = f"^— {head['origin']} ([A-Za-z0-9+/]{{90}}[AEIMQUYcgkosw048]=)$"
    for signed in map(b64decode, re.findall(own_line, head.string, re.MULTILINE)):
        if signed[:4] == hint:
            with suppress(InvalidSignature, ValueError):
                Ed25519PublicKey.from_public_bytes(key).verify(signed[4:], head["text"].encode())
                return True
    return False
