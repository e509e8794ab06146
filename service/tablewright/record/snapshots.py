"""Snapshots: a match at every 32nd position, so that catching up never replays more entries than that.

One is the signing key's id, an Ed25519 signature, and the match. The signature has a label of its own,
and covers the hash of the position's entry, so it holds for one history of one game.
"""

from collections.abc import Mapping
from hashlib import sha256
from typing import Final, NamedTuple

from tablewright.match.match import Match
from tablewright.record.chain import Link, verifies

INTERVAL: Final = 32

_LABEL: Final = b"tablewright/v2/snapshot"
_SIGNATURE_START: Final = 8
_MATCH_START: Final = _SIGNATURE_START + 64


class Snapshot(NamedTuple):
    """As it is stored. Nothing in it is believed."""

    position: int
    content: bytes


def has_snapshot(match: Match) -> bool:
    """Nothing follows a game's last entry, so that needs none."""
    return match.position > 0 and match.position % INTERVAL == 0 and match.game.outcome is None


def signed_message(link: Link, written_match: bytes) -> bytes:
    return b"".join([_LABEL, link.hash(), sha256(written_match).digest()])


def snapshot_of(link: Link, written_match: bytes, key_id: str, signature: bytes) -> Snapshot:
    return Snapshot(link.position, bytes.fromhex(key_id) + signature + written_match)


def vouched_match(snapshot: Snapshot, link: Link, keys: Mapping[str, bytes]) -> bytes | None:
    """The bytes of the match, if one of the keys has signed them as what this entry leaves."""
    content = snapshot.content
    public_key, written_match = keys.get(content[:_SIGNATURE_START].hex()), content[_MATCH_START:]
    if public_key is None or snapshot.position != link.position:
        return None
    signature, message = content[_SIGNATURE_START:_MATCH_START], signed_message(link, written_match)
    return written_match if verifies(public_key, signature, message) else None
