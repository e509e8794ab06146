"""Writing `Entry` messages, and playing them back through the rules."""

from google.protobuf.message import DecodeError

from tablewright.engine.actions import listed_action
from tablewright.engine.chance import ByDeal, Scripted, chance_named
from tablewright.engine.game import Game
from tablewright.engine.open_state import chances_among
from tablewright.engine.setups import game_from
from tablewright.engine.views import write_events
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import ALL_SEEING
from tablewright.match.clock import new_clock
from tablewright.match.deeds import Deed, Signature
from tablewright.match.hints import stored_hints
from tablewright.match.match import Match, new_match
from tablewright.match.roster import new_roster, no_signing
from tablewright.match.rounds import MAX_GAMES
from tablewright.match.seating import new_seating
from tablewright.match.table_actions import read_any_action, write_any_action
from tablewright.record.chain import is_game_id
from tablewright.record.events import IN_EVENT, is_event
from tablewright.v1.game_pb2 import Action, Setup
from tablewright.v1.log_pb2 import Entry
from tablewright.wire import readers, writers


def write_heading(
    game_id: str, position: int, previous_hash: bytes, key_id: str, salt: bytes, time_ms: int
) -> bytes:
    """An entry is its heading, then its creation or its deed, then its result, then any signature."""
    return writers.entry_heading(
        game_id=game_id,
        position=position,
        previous_hash=previous_hash,
        key_id=key_id,
        salt=salt,
        time_ms=time_ms,
    )


def write_creation(setup: Setup, match: Match) -> bytes:
    entry = Entry(setup=setup, commitment=match.game.chance.commitment())
    return entry.SerializeToString(deterministic=True)


def write_body(match: Match) -> bytes:
    """All but the heading, of any entry after the first."""
    deed = match.deed
    assert deed is not None, "only a creation has no deed"
    action = write_any_action(match.game.ruleset, deed.action)
    body = writers.entry_deed(sender=deed.sender, seat=deed.seat, action=action, note=deed.note)
    body += write_result(match)
    if (signed := deed.signed) is None:
        return body
    return body + writers.entry_signed(
        signed=writers.player_signature(
            answers=signed.answers, spelling=signed.spelling, signature=signed.signature
        )
    )


def features_needed(match: Match, setup: Setup | None) -> list[str]:
    """`setup` is given for the first entry. An event is no concern of the match."""
    return (
        sorted([*match.needs(), IN_EVENT]) if setup is not None and setup.event else match.needs()
    )


def write_result(match: Match, setup: Setup | None = None) -> bytes:
    """The entry that ends the game reveals its seed."""
    game = match.game
    return writers.entry_result(
        events=write_events(game.ruleset, match.events, ALL_SEEING),
        scores=game.table.scores,
        seed=b"" if game.outcome is None else game.chance.reveal(),
        needs=features_needed(match, setup),
    )


def read_deed(match: Match, entry: Entry) -> Deed:
    seat = entry.seat if entry.HasField("seat") else None
    deed = Deed(entry.sender, seat, read_any_action(match.game.ruleset, entry.action), entry.note)
    if entry.HasField("signed"):
        deed.signed = Signature(entry.signed.answers, entry.signed.spelling, entry.signed.signature)
    return deed


def replay_exactly(before: Match, game_id: str, last_hash: bytes, stored: bytes) -> Match | None:
    """The match after an entry, if that is byte for byte what the referee writes for its deed.

    So it does not matter what is read from any other bytes, and the library need not parse them.
    """
    ruleset = before.game.ruleset
    try:
        entry = readers.Entry(stored)
        encoded, time_ms = entry.action or b"", entry.time_ms
        action = listed_action(ruleset, encoded)
        if action is None:
            action = read_any_action(ruleset, Action.FromString(encoded))
        if isinstance(before.game.chance, Scripted):
            before = script_from(Entry.FromString(stored), before)
        deed = Deed(entry.sender, entry.seat, action, entry.note)
        if entry.signed is not None:
            signed = readers.PlayerSignature(entry.signed)
            deed.signed = Signature(signed.answers, signed.spelling, signed.signature)
        match = before.after(deed, time_ms)
        heading = write_heading(
            game_id, match.position, last_hash, entry.key_id, entry.salt, time_ms
        )
        written = heading + write_body(match)
    except (Refusal, DecodeError):
        return None
    return match if written == stored and time_ms >= 0 else None


def replay_creation(entry: Entry, seed: bytes | None) -> Match:
    """With no seed, the match takes its deals and draws on the entries' word."""
    game = game_from(entry.setup)
    game.chance = chance_named(entry.needs[:], seed or b"")
    if entry.setup.players_sign or entry.setup.round:  # These go by deal, so `needs` must say so.
        game.chance = ByDeal(seed or b"")
    if seed is None:
        game.chance = Scripted(chances_among(game.ruleset, entry.events), game.chance)
    return match_from(entry.setup, game, entry.time_ms, entry.game_id)


def match_from(setup: Setup, game: Game, time_ms: int, game_id: str = "") -> Match:
    """Position 0, at the table that the setup describes. Signing and rounds need the game's id."""
    players, seating, roster = game.table.players, new_seating(setup.bots[:], game), None
    if setup.players_sign:
        roster = new_roster(game_id, setup.player_keys[:], players, seating)
    elif setup.player_keys:
        raise no_signing().reworded("`player_keys` is only for a table with `players_sign`.")
    if setup.event and not is_event(setup.event):
        raise Refusal(Reason.MALFORMED_REQUEST, "The event's name is not one that a server allows.")
    if in_round := bool(setup.round):
        _check_round(setup.round[:], game_id)
    match = new_match(game, time_ms, roster)
    match.clock = new_clock(setup.clock, players) if setup.HasField("clock") else None
    match.seating, match.is_paused = seating, setup.start_paused
    match.hints, match.in_round = stored_hints(setup.hints, setup.players_sign), in_round
    return match


def _check_round(game_ids: list[str], own_id: str) -> None:
    are_distinct = 2 <= len(set(game_ids)) == len(game_ids) <= MAX_GAMES
    if not (are_distinct and own_id in game_ids and all(map(is_game_id, game_ids))):
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            f"A round must list from 2 to {MAX_GAMES} games by their ids, each once, with this one.",
        )


def script_from(entry: Entry, match: Match) -> Match:
    """The match to play an entry on: itself, unless it lacks the seed."""
    game = match.game
    if not isinstance(game.chance, Scripted):
        return match
    return match.with_script(chances_among(game.ruleset, entry.events))
