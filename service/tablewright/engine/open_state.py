"""The `OpenState` message: a whole game, which a caller may have built and so is always checked."""

from collections.abc import Iterable
from typing import Any, Final, Literal

from google.protobuf.message import DecodeError, EncodeError

from tablewright.engine.chance import ByDeal, ByMove, Scripted
from tablewright.engine.game import MAX_POSITION, Game, Outcome, outcome_of
from tablewright.engine.players import check_names
from tablewright.engine.rulesets import ruleset_of_state
from tablewright.engine.views import write_events, write_outcome
from tablewright.games.refusal import Reason, Refusal, impossible_state
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import ABORTED, ALL_SEEING, RESIGNED, TIMED_OUT, Event, Table
from tablewright.v1 import game_pb2
from tablewright.v1.game_pb2 import DealChance, OpenState
from tablewright.wire import readers, writers

MAX_SCRIPT_EVENTS: Final = 2000

_GAMES: Final = [arm.name for arm in OpenState.DESCRIPTOR.oneofs_by_name["game"].fields]
_LOSSES: Final = {ending.number: ending for ending in (RESIGNED, TIMED_OUT)}


def write_state(game: Game) -> bytes:
    return _write_around(game, game.ruleset.messages.write_state(game.table))


def write_own_state(game: Game) -> tuple[bytes, bytes]:
    """For a sealed state or a snapshot: the message, and any packed table that it leaves out."""
    written_table, packed = game.ruleset.messages.write_packed(game.table)
    return _write_around(game, written_table), packed


def _write_around(game: Game, written_table: bytes) -> bytes:
    ruleset = game.ruleset
    return writers.open_state(
        rules_version=ruleset.version,
        position=game.position,
        players=game.given_names,
        chance=_write_chance(game),
        outcome=None if game.outcome is None else write_outcome(game.outcome),
        game=(ruleset.field, written_table),
    )


def _write_chance(game: Game) -> tuple[Literal["seed", "script", "by_deal"], bytes]:
    chance = game.chance
    if isinstance(chance, ByDeal):
        return "by_deal", DealChance(seed=chance.seed, deals=chance.deals).SerializeToString()
    if isinstance(chance, Scripted):
        events = write_events(game.ruleset, chance.events, ALL_SEEING)
        return "script", writers.script(events=events)
    return "seed", chance.seed


def read_state(message: OpenState) -> Game:
    try:
        return read_written_state(message.SerializeToString())
    except (EncodeError, DecodeError):  # Only a message that was built in this process.
        raise impossible_state("it is nested too deeply") from None


def read_own_state(written: bytes, packed: bytes = b"") -> Game:
    """From a sealed state or a snapshot, of whose cards a refusal may tell nothing."""
    try:
        return read_written_state(written, packed)
    except Refusal as refusal:
        ruleset, _ = _game_in(readers.OpenState(written))
        if (blame := ruleset.blame("failed to read a state of its own")) is None:
            raise
        raise blame from refusal


def read_written_state(written: bytes, packed: bytes = b"") -> Game:
    """From bytes that `write_state` or the protobuf library has written."""
    state = readers.OpenState(written)
    ruleset, written_table = _game_in(state)
    messages = ruleset.messages
    table: Table = (
        messages.read_packed(written_table, packed)
        if packed
        else messages.read_state(written_table)
    )
    names, position = state.players, state.position
    game = Game(ruleset, table, names)

    if names:
        if len(names) != table.players:
            raise impossible_state(f"it has {table.players} seats but {len(names)} names")
        check_names(names)
    if position < 0:
        raise impossible_state("its position is negative")
    game.position = position
    if state.seed is not None:
        game.chance = ByMove(state.seed)
    if state.script is not None:
        game.chance = read_script(ruleset, game_pb2.Script.FromString(state.script))
    if state.by_deal is not None:
        game.chance = _read_by_deal(DealChance.FromString(state.by_deal), position)
    if state.outcome is not None:
        game.outcome = _read_outcome(table, game_pb2.Outcome.FromString(state.outcome))
    elif table.turn() is None:
        raise impossible_state("no seat is to move, and yet it has no outcome")
    return game


def _game_in(state: readers.OpenState) -> tuple[Ruleset[Any], bytes]:
    """Its rules, and its encoded table."""
    for name in _GAMES:
        arm: bytes | None = getattr(state, name)
        if arm is not None:
            return ruleset_of_state(name, arm, state.rules_version or 1), arm
    raise impossible_state("it holds no game")


def _read_by_deal(message: DealChance, position: int) -> ByDeal:
    if not 0 <= message.deals <= min(position + 1, MAX_POSITION - 1):
        raise impossible_state(f"it cannot have dealt {message.deals} times in {position} actions")
    return ByDeal(message.seed, message.deals)


def read_script(ruleset: Ruleset[Any], script: game_pb2.Script) -> Scripted:
    if len(script.events) > MAX_SCRIPT_EVENTS:
        raise Refusal(Reason.LIMIT_EXCEEDED, f"A script has at most {MAX_SCRIPT_EVENTS} events.")
    if not all(event.HasField(ruleset.field) for event in script.events):
        raise Refusal(
            Reason.WRONG_GAME, f"The script holds an event that is not {ruleset.title}'s."
        )
    chances = chances_among(ruleset, script.events)
    if len(chances) != len(script.events):
        raise Refusal(
            Reason.IMPOSSIBLE_CHANCE, "The script holds an event that is no deal or draw."
        )
    return Scripted(chances)


def chances_among(ruleset: Ruleset[Any], events: Iterable[game_pb2.Event]) -> list[Event]:
    """The deals and draws in some unfiltered events."""
    chances = [ruleset.messages.read_chance(getattr(event, ruleset.field)) for event in events]
    return [chance for chance in chances if chance is not None]


def _read_outcome(table: Table, message: game_pb2.Outcome) -> Outcome:
    ending = table.ending()
    if ending is not None:
        outcome = outcome_of(table, ending)
    elif message.ending in _LOSSES and 0 <= message.resigned_seat < table.players:
        outcome = outcome_of(table, _LOSSES[message.ending], message.resigned_seat)
        if table.withdrawn() and len(outcome.winners) > 1:
            raise impossible_state("it would have gone on, since two sides are left")
    else:
        outcome = outcome_of(table, ABORTED)
    if game_pb2.Outcome.FromString(write_outcome(outcome)) != message:
        raise impossible_state("its outcome does not follow from its table")
    return outcome
