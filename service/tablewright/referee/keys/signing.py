"""Making a game's next signed entry, and its snapshots."""

import os
import time

from tablewright.match.match import Match
from tablewright.record import snapshots
from tablewright.record.chain import Link, signed_message
from tablewright.record.entries import write_body, write_creation, write_heading, write_result
from tablewright.record.match_state import write_match
from tablewright.referee.keys.keyring import Key
from tablewright.v1.game_pb2 import Setup


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def sign_creation(key: Key, game_id: str, setup: Setup, match: Match) -> Link:
    body = write_creation(setup, match) + write_result(match, setup)
    return sign(key, game_id, match.position, b"", match.time_ms, body)


def sign_deed(
    key: Key, game_id: str, previous_hash: bytes, match: Match, salt: bytes = b""
) -> Link:
    """The entry that has led to `match`. With no salt it gets a random one."""
    return sign(key, game_id, match.position, previous_hash, match.time_ms, write_body(match), salt)


def sign_snapshot(key: Key, link: Link, match: Match) -> snapshots.Snapshot:
    """`match` must be what `link` leaves, by entries that the signer trusts."""
    written = write_match(match)
    signature = key.sign(snapshots.signed_message(link, written))
    return snapshots.snapshot_of(link, written, key.key_id, signature)


def sign(
    key: Key,
    game_id: str,
    position: int,
    previous_hash: bytes,
    time_ms: int,
    body: bytes,
    salt: bytes = b"",
) -> Link:
    heading = write_heading(
        game_id, position, previous_hash, key.key_id, salt or os.urandom(16), time_ms
    )
    link = Link(game_id, position, heading + body, b"")
    link.signature = key.sign(signed_message(game_id, position, link.digest()))
    return link
