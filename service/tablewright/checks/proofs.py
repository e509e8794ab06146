"""Checking the proof that a record carries, as docs/ledger-format.md says."""

import re
from base64 import b64decode
from collections.abc import Mapping, Sequence
from typing import Final

import orjson

from tablewright.checks.breaks import has_ended
from tablewright.checks.flaws import Fault, Flaw
from tablewright.checks.playback import read_entry
from tablewright.ledger.heads import HASH, read_head
from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.ledger.proofs import Proof, ProvenLeaf
from tablewright.record.chain import Link

_NO_PROOF: Final = "unreadable"


def read_proof(fields: object) -> Proof | None:
    """From the JSON of a record's `ledger`. None if that has another form."""
    match fields:
        case {"head": str(note), "leaves": list(listed)} if head := read_head(note):
            leaves = [leaf for leaf in map(_read_leaf, listed) if leaf is not None]
            return Proof(head, leaves) if len(leaves) == len(listed) else None
    return None


def imported_fields(stored: bytes | None) -> object:
    """The JSON in a game's row of `imports`. What is no JSON comes as a string, and so is no proof."""
    try:
        return orjson.loads(stored or b"null")
    except orjson.JSONDecodeError:
        return _NO_PROOF


def writable(fields: object) -> object:
    """JSON can be read deeper than it can be written. What lies that deep is no part of a proof."""
    try:
        orjson.dumps(fields)
    except orjson.JSONEncodeError:
        return proof.as_json() if (proof := read_proof(fields)) else _NO_PROOF
    return fields


def false_proof(fields: object, links: Sequence[Link], keys: Mapping[str, bytes]) -> Fault | None:
    """`links` are those of a game that is otherwise sound."""
    proof = read_proof(fields)
    if proof is None:
        cause = "it is not a head with leaves and their paths"
    elif not has_ended(links):
        cause = "the game has not ended"
    elif proof.head.signer_among(keys) is None:
        cause = "no key that is known here has signed its head"
    elif not is_of(proof, links):
        cause = "its leaves are not this game's start and end"
    elif not proof.holds():
        cause = "a path does not lead from its leaf to the head's root"
    else:
        return None
    return Fault(Flaw.BAD_PROOF, len(links) - 1, f"The proof of the game's leaves fails: {cause}.")


def is_of(proof: Proof, links: Sequence[Link]) -> bool:
    """Whether its leaves are the start and then the end that these entries give."""
    texts = [leaf.text for leaf in proof.leaves]
    return texts == own_leaves(links) and proof.leaves[0].position < proof.leaves[1].position


def own_leaves(links: Sequence[Link]) -> list[bytes]:
    """The start and the end of a finished game."""
    first, last, event = links[0], links[-1], event_in(links[0])
    return [
        GameLeaf(Kind.START, first.game_id, first.hash(), event).text(),
        GameLeaf(Kind.END, first.game_id, last.hash(), event).text(),
    ]


def event_in(first: Link) -> str:
    entry = read_entry(first)
    return "" if entry is None else entry.setup.event


def _read_leaf(fields: object) -> ProvenLeaf | None:
    match fields:
        case {"index": int() | float() as index, "text": str(text), "path": list(path)}:
            is_whole = (
                not isinstance(index, bool) and index % 1 == 0
            )  # JSON has one kind of number.
            are_hashes = all(isinstance(each, str) and re.fullmatch(HASH, each) for each in path)
            if is_whole and are_hashes and text.isascii():
                return ProvenLeaf(int(index), text.encode(), list(map(b64decode, path)))
    return None
