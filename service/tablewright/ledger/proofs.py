"""A game's leaves under one head, as its record carries them."""

from base64 import b64encode
from typing import Any, NamedTuple

from tablewright.ledger.heads import Head
from tablewright.ledger.tree import is_included


class ProvenLeaf(NamedTuple):
    position: int
    text: bytes
    path: list[bytes]


class Proof(NamedTuple):
    head: Head
    leaves: list[ProvenLeaf]

    def holds(self) -> bool:
        """Whether each leaf is in the head's tree. The head's signature is the caller's to check."""
        _, size, root = self.head.tree
        return all(is_included(text, index, path, size, root) for index, text, path in self.leaves)

    def as_json(self) -> dict[str, Any]:
        leaves = [
            {"index": index, "text": text.decode(), "path": [b64encode(h).decode() for h in path]}
            for index, text, path in self.leaves
        ]
        return {"head": self.head.note, "leaves": leaves}
