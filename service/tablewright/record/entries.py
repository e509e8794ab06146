"""Writing `Entry` messages, and playing them back through the rules."""

from typing import Final

from google.protobuf.message import DecodeError

from tablewright.engine.actions import listed_action
from tablewright.engine.chance import Scripted, chance_named
from tablewright.engine.game import Game
from tablewright.engine.open_state import chances_among
from tablewright.engine.setups import game_from
from tablewright.engine.views import write_events
from tablewright.games.refusal import Refusal
from tablewright.games.table import ALL_SEEING
from tablewright.match.clock import new_clock
from tablewright.match.match import Deed, Match, new_match
from tablewright.match.seating import new_seating
from tablewright.match.table_actions import read_any_action, write_any_action
from tablewright.v1.game_pb2 import Action, Setup
from tablewright.v1.log_pb2 import Entry
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader

_GAME_ID: Final = Field(Entry, "game_id")
_POSITION: Final = Field(Entry, "position")
_PREVIOUS_HASH: Final = Field(Entry, "previous_hash")
_KEY_ID: Final = Field(Entry, "key_id")
_SALT: Final = Field(Entry, "salt")
_TIME_MS: Final = Field(Entry, "time_ms")
_SETUP: Final = Field(Entry, "setup")
_COMMITMENT: Final = Field(Entry, "commitment")
_SENDER: Final = Field(Entry, "sender")
_SEAT: Final = Field(Entry, "seat")
_ACTION: Final = Field(Entry, "action")
_NOTE: Final = Field(Entry, "note")
_EVENTS: Final = Field(Entry, "events")
_SCORES: Final = Field(Entry, "scores")
_SEED: Final = Field(Entry, "seed")
_NEEDS: Final = Field(Entry, "needs")


def write_heading(
    game_id: str, position: int, previous_hash: bytes, key_id: str, salt: bytes, time_ms: int
) -> bytes:
    """An entry is its heading, then its creation or its deed, then its result."""
    return b"".join(
        [
            _GAME_ID.text(game_id),
            _POSITION.number(position),
            _PREVIOUS_HASH.data(previous_hash),
            _KEY_ID.text(key_id),
            _SALT.data(salt),
            _TIME_MS.number(time_ms),
        ]
    )


def write_creation(setup: Setup, match: Match) -> bytes:
    encoded = setup.SerializeToString(deterministic=True)
    return _SETUP.data(encoded) + _COMMITMENT.data(match.game.chance.commitment())


def write_deed(match: Match) -> bytes:
    deed = match.deed
    assert deed is not None, "only a creation has no deed"
    return b"".join(
        [
            _SENDER.number(deed.sender),
            _SEAT.optional(deed.seat),
            _ACTION.data(write_any_action(match.game.ruleset, deed.action)),
            _NOTE.text(deed.note),
        ]
    )


def write_result(match: Match) -> bytes:
    """The entry that ends the game reveals its seed."""
    game, needs = match.game, match.needs()
    return b"".join(
        [
            _EVENTS.each(write_events(game.ruleset, match.events, ALL_SEEING)),
            _SCORES.numbers(game.table.scores),
            b"" if game.outcome is None else _SEED.data(game.chance.reveal()),
            _NEEDS.texts(needs) if needs else b"",
        ]
    )


def read_deed(match: Match, entry: Entry) -> Deed:
    seat = entry.seat if entry.HasField("seat") else None
    return Deed(entry.sender, seat, read_any_action(match.game.ruleset, entry.action), entry.note)


def replay_exactly(before: Match, game_id: str, last_hash: bytes, stored: bytes) -> Match | None:
    """The match after an entry, if that is byte for byte what the referee writes for its deed.

    So it does not matter what is read from any other bytes, and the library need not parse them.
    """
    message, ruleset = Reader(stored), before.game.ruleset
    try:
        key_id, salt = message.text(_KEY_ID), message.data(_SALT) or b""
        time_ms, sender = message.time_ms(_TIME_MS), message.number(_SENDER)
        seat, encoded = message.optional(_SEAT), message.data(_ACTION) or b""
        action = listed_action(ruleset, encoded)
        if action is None:
            action = read_any_action(ruleset, Action.FromString(encoded))
        if isinstance(before.game.chance, Scripted):
            before = script_from(Entry.FromString(stored), before)
        match = before.after(Deed(sender, seat, action, message.text(_NOTE)), time_ms)
        heading = write_heading(game_id, match.position, last_hash, key_id, salt, time_ms)
        written = b"".join([heading, write_deed(match), write_result(match)])
    except (Refusal, DecodeError, IndexError, UnicodeDecodeError):
        return None
    return match if written == stored else None


def replay_creation(entry: Entry, seed: bytes | None) -> Match:
    """With no seed, the match takes its deals and draws on the entries' word."""
    game = game_from(entry.setup)
    game.chance = chance_named(entry.needs[:], seed or b"")
    if seed is None:
        game.chance = Scripted(chances_among(game.ruleset, entry.events), game.chance)
    return match_from(entry.setup, game, entry.time_ms)


def match_from(setup: Setup, game: Game, time_ms: int) -> Match:
    """Position 0, with the clock and the bots of the game's setup."""
    clock = new_clock(setup.clock, game.table.players) if setup.HasField("clock") else None
    return new_match(game, time_ms, clock, new_seating(setup.bots[:], game))


def script_from(entry: Entry, match: Match) -> Match:
    """The match to play an entry on: itself, unless it lacks the seed."""
    game = match.game
    if not isinstance(game.chance, Scripted):
        return match
    return match.with_script(chances_among(game.ruleset, entry.events))
