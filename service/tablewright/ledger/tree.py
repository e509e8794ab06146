"""The Merkle tree of RFC 6962, kept as the hashes of its perfect subtrees, which never change.

Each is stored with the leaf that completes it. So adding a leaf or proving one takes O(log n) of them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Final, NamedTuple, TypeAlias

HASH_BYTES: Final = 32
EMPTY_ROOT: Final = sha256().digest()


class Subtree(NamedTuple):
    """The 2**height leaves that end with the one at `last`."""

    height: int
    last: int


ReadHashes: TypeAlias = Callable[[Sequence[Subtree]], Mapping[Subtree, bytes]]
"""It gives every one that is asked for, or raises."""


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class Frontier:
    """The largest perfect subtrees that make up a tree. They are all that it takes to extend it."""

    def __init__(self, size: int = 0, hashes: Iterable[bytes] = ()) -> None:
        self.size = size
        self._hashes = list(hashes)

    def add(self, leaf: bytes) -> bytes:
        """Return the hashes of the subtrees that the leaf completes, joined, from its own up."""
        self.size += 1
        completed = [leaf_hash(leaf)]
        while self.size % 2 ** len(completed) == 0:
            completed.append(node_hash(self._hashes.pop(), completed[-1]))
        self._hashes.append(completed[-1])
        return b"".join(completed)

    def root(self) -> bytes:
        return _joined(self._hashes) if self.size else EMPTY_ROOT


def frontier_at(size: int, read: ReadHashes) -> Frontier:
    subtrees = _subtrees(0, size)
    hashes = read(subtrees)
    return Frontier(size, [hashes[each] for each in subtrees])


def inclusion_paths(indexes: Sequence[int], size: int, read: ReadHashes) -> list[list[bytes]]:
    paths = [[_subtrees(*span) for span in _siblings(index, size)] for index in indexes]
    hashes = read([each for path in paths for sibling in path for each in sibling])
    return [[_joined([hashes[each] for each in sibling]) for sibling in path] for path in paths]


def is_included(leaf: bytes, index: int, path: Sequence[bytes], size: int, root: bytes) -> bool:
    if not 0 <= index < size or len(siblings := _siblings(index, size)) != len(path):
        return False
    node = leaf_hash(leaf)
    for (start, _), sibling in zip(siblings, path, strict=True):
        node = node_hash(sibling, node) if start < index else node_hash(node, sibling)
    return node == root and all(len(sibling) == HASH_BYTES for sibling in path)


def _siblings(index: int, size: int) -> list[tuple[int, int]]:
    """The start and the stop of the leaves beside each node, on the way from a leaf to the root."""
    spans = []
    for height in range((size - 1).bit_length()):
        start = (index >> height ^ 1) << height
        if start < size:
            spans.append((start, min(start + 2**height, size)))
    return spans


def _subtrees(start: int, stop: int) -> list[Subtree]:
    """Those that make up one node of a tree, largest first."""
    subtrees = []
    while start < stop:
        height = (stop - start).bit_length() - 1
        start += 2**height
        subtrees.append(Subtree(height, start - 1))
    return subtrees


def _joined(hashes: Sequence[bytes]) -> bytes:
    node = hashes[-1]
    for left in reversed(hashes[:-1]):
        node = node_hash(left, node)
    return node
