"""What a proxy can make of the `firstLeaf` in a reply of Sit, as the changes of a `Forgery`."""

import sqlite3
from base64 import b64decode, b64encode
from contextlib import closing

from tablewright.ledger.tree import HASH_BYTES, inclusion_paths


def under_latest_head(log, game_id):
    """A true proof. The server's is mostly of a tree's last leaf, whose siblings are all on the left."""
    with closing(sqlite3.connect(log)) as db:
        rows = db.execute("SELECT game_id, leaf, hashes, head FROM leaves ORDER BY position")
        games, leaves, hashes, heads = zip(*rows, strict=True)

    def read(subtrees):
        return {s: hashes[s.last][s.height * HASH_BYTES :][:HASH_BYTES] for s in subtrees}

    index = games.index(game_id)
    [path] = inclusion_paths([index], len(leaves), read)
    encoded = [b64encode(each).decode() for each in path]
    leaf = {"index": str(index), "text": leaves[index].decode(), "path": encoded}
    return {"head": heads[-1], "leaves": [leaf]}


def _flipped(encoded):
    *start, last = b64decode(encoded)
    return b64encode(bytes([*start, last ^ 1])).decode()


def _badly_signed(head):
    start, _, signature = head.rpartition(" ")
    return f"{start} {_flipped(signature)}\n"


def _witnessed(head):
    return head.replace("\n\n", f"\n\n— witness.example/é {b64encode(bytes(76)).decode()}\n")


CHANGES = {
    "missing": {"firstLeaf": None},
    "doubled": {"firstLeaf.leaves": lambda leaves: leaves * 2},
    "wrong_path": {"firstLeaf.leaves.0.path.0": _flipped},
    "long_path": {"firstLeaf.leaves.0.path": lambda path: [*path, path[0]]},
    "far_index": {"firstLeaf.leaves.0.index": str(2**40)},
    "no_head": {"firstLeaf.head": "tablewright"},
    "badly_signed": {"firstLeaf.head": _badly_signed},
    "witnessed": {"firstLeaf.head": _witnessed},
}
