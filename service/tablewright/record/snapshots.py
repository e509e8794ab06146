"""Snapshots: the match at every 32nd position, so that catching up never replays more entries than that.

One is the signing key's id, an Ed25519 signature, and a `MatchState`. The signature covers the hash of
the position's entry, so it holds for one history of one game. Any release can check it, but uses only a
snapshot of its own version: the others are as good as absent.
"""

from collections.abc import Mapping
from hashlib import sha256
from typing import Final, NamedTuple

from google.protobuf.message import DecodeError

from tablewright.match.match import Match
from tablewright.record.chain import Link, verifies
from tablewright.record.match_state import VERSION
from tablewright.record.match_state_pb2 import MatchState

INTERVAL: Final = 32

_LABEL: Final = b"tablewright/v1/snapshot"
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


def is_signed(snapshot: Snapshot, link: Link, keys: Mapping[str, bytes]) -> bool:
    """Whether one of the keys has signed it as what this entry leaves."""
    content = snapshot.content
    public_key = keys.get(content[:_SIGNATURE_START].hex())
    if public_key is None or snapshot.position != link.position:
        return False
    message = signed_message(link, content[_MATCH_START:])
    return verifies(public_key, content[_SIGNATURE_START:_MATCH_START], message)


def state_in(snapshot: Snapshot) -> MatchState | None:
    """None if it is of another version."""
    try:
        state = MatchState.FromString(snapshot.content[_MATCH_START:])
    except DecodeError:
        return None
    return state if state.version == VERSION else None


def trusted_state(snapshot: Snapshot, link: Link, keys: Mapping[str, bytes]) -> MatchState | None:
    return state_in(snapshot) if is_signed(snapshot, link, keys) else None
