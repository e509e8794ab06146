"""A whole match as bytes, for a sealed state or a snapshot. Those are authenticated, so this is trusted.

It is a fixed heading, the table, an encoded `OpenState`, and zeros as padding. The table is a MessagePack
list, or nothing for a game that has used no clock, bot or table action. The length depends on public
facts only, and one match always gives the same bytes.
"""

import struct
from typing import Any, Final

from msgspec import msgpack

from tablewright.engine.game import Game
from tablewright.engine.open_state import read_written_state, write_state
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.match.clock import Clock
from tablewright.match.match import Match
from tablewright.match.seating import AS_DEALT, Seating
from tablewright.v1.game_pb2 import OpenState

# The position, time, sender and acting seat (or -1), then the lengths of the table and of the state.
_HEADING: Final = struct.Struct(">IqBbII")
_AROUND_THE_TABLE: Final = 256
"""Room for the rest of an `OpenState`: the game's name and version, the moves, seed and outcome."""


def write_match(match: Match) -> bytes:
    """The players' names are left out. They are in the setup, and would only lengthen every state."""
    game = match.game
    if game.given_names:
        game = game.copy()
        game.given_names = []
    table, state, room = _write_table(match), write_state(game), game.ruleset.state_room
    actor = -1 if match.actor is None else match.actor
    heading = _HEADING.pack(
        match.position, match.time_ms, match.sender, actor, len(table), len(state)
    )
    if room:
        assert len(state) <= room + _AROUND_THE_TABLE, "its length would tell of its cards"
        state = state.ljust(room + _AROUND_THE_TABLE, b"\0")
    return b"".join([heading, table, state])


def read_match(data: bytes) -> Match:
    position, time_ms, sender, actor, table_length, state_length = _HEADING.unpack_from(data)
    table_start: int = _HEADING.size
    start: int = table_start + table_length
    match = Match(read_game(data[start : start + state_length]), position, time_ms, None, [])
    match.sender, match.actor = sender, None if actor < 0 else actor
    if table_length:
        match.is_paused, clock, seating = msgpack.decode(data[table_start:start])
        match.clock = None if clock is None else _read_clock(clock)
        match.seating = AS_DEALT if seating is None else _read_seating(seating)
    return match


def read_game(state: bytes) -> Game:
    try:
        return read_written_state(state)
    except Refusal as refusal:
        message = OpenState.FromString(state)
        if refusal.reason is Reason.UNKNOWN_RULESET or not message.HasField("plugin"):
            raise
        # The plug-in's own words may name hidden cards.
        raise Refusal(
            Reason.PLUGIN_FAULT,
            f"The plug-in for {quote(message.plugin.ruleset)} failed to read a state of its own.",
        ) from refusal


def _write_table(match: Match) -> bytes:
    clock, seating = match.clock, match.seating
    if clock is None and seating is AS_DEALT and not match.is_paused:
        return b""
    return msgpack.encode(
        [
            match.is_paused,
            None if clock is None else _clock_fields(clock),
            None if seating is AS_DEALT else _seating_fields(seating),
        ]
    )


def _clock_fields(clock: Clock) -> list[object]:
    setting = [clock.move_ms, clock.increment_ms, clock.forfeits]
    return [*setting, clock.banks, clock.spent_ms, clock.aside_ms]


def _read_clock(fields: list[Any]) -> Clock:
    move_ms, increment_ms, forfeits, banks, spent_ms, aside_ms = fields
    clock = Clock(move_ms, increment_ms, forfeits, banks)
    clock.spent_ms, clock.aside_ms = spent_ms, aside_ms
    return clock


def _seating_fields(seating: Seating) -> list[object]:
    return [
        sorted(seating.levels.items()),
        seating.away,
        seating.finishing,
        seating.timed_out,
        seating.changes,
        seating.replacements,
    ]


def _read_seating(fields: list[Any]) -> Seating:
    levels, away, finishing, timed_out, changes, replacements = fields
    seating = Seating(dict(levels))
    seating.away, seating.finishing, seating.timed_out = away, finishing, timed_out
    seating.changes = changes
    seating.replacements = [(seat, request_hash) for seat, request_hash in replacements]
    return seating
