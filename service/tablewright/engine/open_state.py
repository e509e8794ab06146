"""The `OpenState` message: a whole game, which a caller may have built and so is always checked."""

from collections.abc import Iterable
from typing import Any, Final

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
from tablewright.wire.fields import Field, fields_of
from tablewright.wire.reader import Reader

MAX_SCRIPT_EVENTS: Final = 2000

_RULES_VERSION: Final = Field(OpenState, "rules_version")
_POSITION: Final = Field(OpenState, "position")
_PLAYERS: Final = Field(OpenState, "players")
_SEED: Final = Field(OpenState, "seed")
_SCRIPT: Final = Field(OpenState, "script")
_SCRIPT_EVENTS: Final = Field(game_pb2.Script, "events")
_OUTCOME: Final = Field(OpenState, "outcome")
_BY_DEAL: Final = Field(OpenState, "by_deal")
_TABLES: Final = fields_of(OpenState, "game")
_LOSSES: Final = {ending.number: ending for ending in (RESIGNED, TIMED_OUT)}


def write_state(game: Game) -> bytes:
    ruleset, chance, by_move_or_script, by_deal = game.ruleset, game.chance, b"", b""
    if isinstance(chance, ByDeal):
        by_deal = _BY_DEAL.data(
            DealChance(seed=chance.reveal(), deals=chance.deals).SerializeToString()
        )
    elif isinstance(chance, Scripted):
        events = write_events(ruleset, chance.events, ALL_SEEING)
        by_move_or_script = _SCRIPT.data(_SCRIPT_EVENTS.each(events))
    else:
        by_move_or_script = _SEED.data(chance.reveal())
    return b"".join(
        [
            _RULES_VERSION.number(ruleset.version),
            _POSITION.number(game.position),
            _PLAYERS.texts(game.given_names),
            by_move_or_script,
            b"" if game.outcome is None else _OUTCOME.data(write_outcome(game.outcome)),
            by_deal,
            _TABLES[ruleset.field].data(ruleset.messages.write_state(game.table)),
        ]
    )


def read_state(message: OpenState) -> Game:
    try:
        return read_written_state(message.SerializeToString())
    except (EncodeError, DecodeError):  # Only a message that was built in this process.
        raise impossible_state("it is nested too deeply") from None


def read_own_state(written: bytes) -> Game:
    """From a sealed state or a snapshot, of whose cards a refusal may tell nothing."""
    try:
        return read_written_state(written)
    except Refusal as refusal:
        message = OpenState.FromString(written)
        field = message.WhichOneof("game") or ""
        table = getattr(message, field).SerializeToString()
        ruleset = ruleset_of_state(field, table, message.rules_version)
        if (blame := ruleset.blame("failed to read a state of its own")) is None:
            raise
        raise blame from refusal


def read_written_state(written: bytes) -> Game:
    """From bytes that `write_state` or the protobuf library has written."""
    message = Reader(written)
    version, position = message.number(_RULES_VERSION), message.number(_POSITION)
    names, seed = message.texts(_PLAYERS), message.data(_SEED)
    script, outcome = message.data(_SCRIPT), message.data(_OUTCOME)
    by_deal = message.data(_BY_DEAL)
    game = _read_game(message, version or 1, names)
    table = game.table

    if names:
        if len(names) != table.players:
            raise impossible_state(f"it has {table.players} seats but {len(names)} names")
        check_names(names)
    if position < 0:
        raise impossible_state("its position is negative")
    game.position = position
    if seed is not None:
        game.chance = ByMove(seed)
    if script is not None:
        game.chance = read_script(game.ruleset, game_pb2.Script.FromString(script))
    if by_deal is not None:
        game.chance = _read_by_deal(DealChance.FromString(by_deal), position)
    if outcome is not None:
        game.outcome = _read_outcome(table, game_pb2.Outcome.FromString(outcome))
    elif table.turn() is None:
        raise impossible_state("no seat is to move, and yet it has no outcome")
    return game


def _read_game(message: Reader, version: int, names: list[str]) -> Game:
    for name, field in _TABLES.items():
        if (arm := message.data(field)) is not None:
            ruleset = ruleset_of_state(name, arm, version)
            return Game(ruleset, ruleset.messages.read_state(arm), names)
    raise impossible_state("it holds no game")


def _read_by_deal(message: DealChance, position: int) -> ByDeal:
    if not 0 <= message.deals <= min(position + 1, MAX_POSITION - 1):
        raise impossible_state(f"it cannot have dealt {message.deals} times in {position} actions")
    return ByDeal(message.seed, message.deals)


def read_script(ruleset: Ruleset[Any], script: game_pb2.Script) -> Scripted:
    if len(script.events) > MAX_SCRIPT_EVENTS:
        raise Refusal(Reason.LIMIT_EXCEEDED, f"A script has at most {MAX_SCRIPT_EVENTS} events.")
    if not all(event.HasField(ruleset.field) for event in script.events):  # type: ignore[arg-type]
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
    else:
        outcome = outcome_of(table, ABORTED)
    if game_pb2.Outcome.FromString(write_outcome(outcome)) != message:
        raise impossible_state("its outcome does not follow from its table")
    return outcome
