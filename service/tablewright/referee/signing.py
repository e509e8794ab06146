"""Making a game's next signed entry."""

import os
import time
from hashlib import sha256

from tablewright.engine.game import Game
from tablewright.games.table import Event
from tablewright.log.chain import Link, signed_message
from tablewright.log.entries import write_heading, write_result
from tablewright.referee.keys import Key


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def sign_entry(
    key: Key, game_id: str, previous_hash: bytes, cause: bytes, game: Game, events: list[Event]
) -> Link:
    """`cause` is the written creation or deed that has just led to `game`."""
    return sign(key, game_id, game.position, previous_hash, cause + write_result(game, events))


def sign(key: Key, game_id: str, position: int, previous_hash: bytes, body: bytes) -> Link:
    heading = write_heading(game_id, position, previous_hash, key.key_id, os.urandom(16), now_ms())
    entry = heading + body
    signature = key.signer.sign(signed_message(game_id, position, sha256(entry).digest()))
    return Link(game_id, position, entry, signature)
