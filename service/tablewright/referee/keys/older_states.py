"""The matches in sealed states of versions 1 and 2, which callers may have stored."""

import struct
from typing import Final

from msgspec import msgpack

from tablewright.engine.open_state import read_own_state
from tablewright.match.clock import Clock
from tablewright.match.match import Match
from tablewright.match.seating import Seating

# The position, time, sender and acting seat (or -1), then the lengths of the table and of the state.
_HEADING: Final = struct.Struct(">IqBbII")


def read_version_1(body: bytes) -> Match:
    """An encoded `OpenState`, of a game whose every entry is a move."""
    game = read_own_state(body)
    return Match(game, game.position, 0, None, [])


def read_version_2(body: bytes) -> Match:
    """A heading, any table as a MessagePack list, an encoded `OpenState`, and zeros."""
    position, time_ms, sender, actor, table_length, state_length = _HEADING.unpack_from(body)
    start = _HEADING.size + table_length
    match = Match(read_own_state(body[start : start + state_length]), position, time_ms, None, [])
    match.sender, match.actor = sender, None if actor < 0 else actor
    if not table_length:
        return match
    match.is_paused, clock, seating = msgpack.decode(body[_HEADING.size : start])
    if clock is not None:
        match.clock = Clock(*clock[:4])
        match.clock.spent_ms, match.clock.aside_ms = clock[4:]
    if seating is not None:
        held = match.seating = Seating(dict(seating[0]))
        held.away, held.finishing, held.timed_out, held.changes = seating[1:5]
        held.replacements = [(seat, request_hash) for seat, request_hash in seating[5]]
    return match
