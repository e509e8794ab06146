"""A whole match as a `MatchState` message, for a snapshot or a sealed state.

Both are authenticated before they come here, so this is trusted.
"""

from typing import Final

from google.protobuf.message import DecodeError
from msgspec import MsgspecError, msgpack

from tablewright.engine.chance import ByDeal
from tablewright.engine.game import ABORT, Game
from tablewright.engine.open_state import read_own_state, write_own_state
from tablewright.engine.players import default_names
from tablewright.engine.setups import game_from, setup_of
from tablewright.match.clock import Clock
from tablewright.match.match import Match
from tablewright.match.roster import Roster
from tablewright.match.seating import AS_DEALT, Seating
from tablewright.record.match_state_pb2 import MatchState
from tablewright.v1.game_pb2 import OpenState, Setup

VERSION: Final = 5
"""Raise it when a match gains a part, or an entry after the first can need a new feature.

Snapshots of any other version then count as absent, and an older server refuses the new sealed states.
"""

_AROUND_THE_TABLE: Final = 256
"""Room for the rest of an `OpenState`: the game's name and version, the moves, chance and outcome."""


def write_match(match: Match) -> bytes:
    game, packed = _write_game(match)
    return _message(match, game, packed).SerializeToString()


def padded_length(match: Match) -> int:
    """A length that depends on public facts only, or 0 if that of `write_match` does already."""
    room = match.game.ruleset.messages.state_room
    return room and room + _AROUND_THE_TABLE + _message(match, b"", b"").ByteSize()


def read_match(message: MatchState) -> Match:
    written, packed = message.game, message.packed_table
    game = read_own_state(written, packed) if written else _read_undealt(message.roster.undealt)
    match = Match(game, message.position, message.time_ms, None, [])
    match.hints, match.in_round = message.hints, message.in_round
    match.sender, match.is_paused = message.sender, message.is_paused
    match.actor = message.actor if message.HasField("actor") else None
    if message.HasField("clock"):
        match.clock = _read_clock(message.clock)
    if message.HasField("seating"):
        match.seating = _read_seating(message.seating)
    if message.HasField("roster"):
        match.roster = _read_roster(message.roster, game)
    return match


def is_state_of(match: Match, state: MatchState) -> bool:
    """By value, since protobuf and MessagePack each have more than one way to write the same."""
    game, packed = _write_game(match)
    try:
        is_same_game = game == state.game or OpenState.FromString(game) == OpenState.FromString(
            state.game
        )
        stored = state.packed_table
        is_same_table = packed == stored or _repacked(packed) == _repacked(stored)
    except (DecodeError, MsgspecError, ValueError, TypeError, RecursionError):
        return False
    return is_same_game and is_same_table and _message(match, state.game, stored) == state


def _repacked(packed: bytes) -> bytes:
    """Comparing the data itself would take `true` for 1."""
    return msgpack.encode(msgpack.decode(packed), order="sorted")


def _write_game(match: Match) -> tuple[bytes, bytes]:
    """The players' names are left out. They are in the setup, and would only lengthen every state."""
    game = match.game
    if game.awaits_players:
        return b"", b""
    if game.given_names:
        game = game.copy()
        game.given_names = []
    return write_own_state(game)


def _message(match: Match, game: bytes, packed: bytes) -> MatchState:
    message = MatchState(
        version=VERSION,
        position=match.position,
        time_ms=match.time_ms,
        sender=match.sender,
        actor=match.actor,
        is_paused=match.is_paused,
        game=game,
        packed_table=packed,
        hints=match.hints,
        in_round=match.in_round,
    )
    if match.clock is not None:
        _write_clock(match.clock, message.clock)
    if match.seating is not AS_DEALT:
        _write_seating(match.seating, message.seating)
    if match.roster is not None:
        _write_roster(match.roster, match.game, message.roster)
    return message


def _write_clock(clock: Clock, message: MatchState.Clock) -> None:
    message.move_ms, message.increment_ms = clock.move_ms, clock.increment_ms
    message.forfeits = clock.forfeits
    message.banks.extend(clock.banks)
    message.spent_ms, message.aside_ms = clock.spent_ms, clock.aside_ms


def _read_clock(message: MatchState.Clock) -> Clock:
    clock = Clock(message.move_ms, message.increment_ms, message.forfeits, message.banks[:])
    clock.spent_ms, clock.aside_ms = message.spent_ms, message.aside_ms
    return clock


def _write_seating(seating: Seating, message: MatchState.Seating) -> None:
    message.SetInParent()
    for seat in sorted(seating.levels):
        message.bot_seats.append(seat)
        message.bot_levels.append(seating.levels[seat])
    message.away.extend(seating.away)
    if seating.finishing is not None:
        message.finishing = seating.finishing
    message.timed_out.extend(seating.timed_out)
    message.changes.extend(seating.changes)
    for holder, request_hash in seating.replacements:
        message.replacements.add(seat=holder, request_hash=request_hash)
    message.host_replacements.extend(seating.host_replacements)


def _read_seating(message: MatchState.Seating) -> Seating:
    seating = Seating(dict(zip(message.bot_seats[:], message.bot_levels[:], strict=True)))
    seating.away, seating.timed_out = message.away[:], message.timed_out[:]
    seating.finishing = message.finishing if message.HasField("finishing") else None
    seating.changes = message.changes[:]
    seating.replacements = [
        (each.seat if each.HasField("seat") else None, each.request_hash)
        for each in message.replacements
    ]
    seating.host_replacements = message.host_replacements[:]
    return seating


def _write_roster(roster: Roster, game: Game, message: MatchState.Roster) -> None:
    message.named_keys.extend(roster.named_keys)
    message.keys.extend(roster.keys)
    message.cut_hashes.extend(roster.cut_hashes)
    message.signed_at.extend(roster.signed_at)
    message.moved_at, message.is_closed = roster.moved_at, roster.is_closed
    message.secret = game.chance.reveal()
    if roster.cuts is not None:
        setup, undealt = setup_of(game, {}), message.undealt
        setup.players[:] = default_names(game.table.players)
        undealt.game_id, undealt.setup = roster.game_id, setup.SerializeToString(deterministic=True)
        undealt.cuts.extend(roster.cuts)
        undealt.is_aborted = game.outcome is not None


def _read_roster(message: MatchState.Roster, game: Game) -> Roster:
    """It also gives the game's chance its secret, which an open state does not hold."""
    roster, chance = Roster("", message.named_keys[:]), game.chance
    roster.keys, roster.cut_hashes = message.keys[:], message.cut_hashes[:]
    roster.signed_at, roster.moved_at = message.signed_at[:], message.moved_at
    roster.is_closed = message.is_closed
    if not game.awaits_players:
        assert isinstance(chance, ByDeal)
        roster.cuts, game.chance = None, ByDeal(chance.seed, chance.deals, message.secret)
    else:
        roster.game_id, roster.cuts = message.undealt.game_id, message.undealt.cuts[:]
        game.chance = ByDeal(message.secret)
    return roster


def _read_undealt(message: MatchState.Undealt) -> Game:
    game = game_from(Setup.FromString(message.setup))
    game.given_names, game.awaits_players = [], True
    if message.is_aborted:
        game.act(None, ABORT)
    return game
