"""Any game's `View`, `Event` and `Outcome` messages: all that a caller is told of the table."""

from typing import Any, Final

from tablewright.engine.game import Game, Outcome
from tablewright.games.refusal import Refusal
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import Event, Viewer
from tablewright.v1 import game_pb2
from tablewright.wire.fields import Field, fields_of

_SEAT: Final = Field(game_pb2.View, "seat")
_VIEWS: Final = fields_of(game_pb2.View, "game")
_EVENTS: Final = fields_of(game_pb2.Event, "kind")
_ENDED: Final = Field(game_pb2.Event, "ended")
_ENDING: Final = Field(game_pb2.Outcome, "ending")
_WINNERS: Final = Field(game_pb2.Outcome, "winners")
_RESIGNED_SEAT: Final = Field(game_pb2.Outcome, "resigned_seat")
_PLUGIN_ENDING: Final = Field(game_pb2.Outcome, "plugin_ending")


def viewer_at(game: Game, seat: int | None) -> Viewer:
    """A seat or, with None, a spectator. Once the game is over, all is public."""
    return Viewer(seat, sees_all=game.outcome is not None)


def write_view(game: Game, viewer: Viewer, faults: list[Refusal] | None = None) -> bytes:
    """With a list for `faults`, a view that the game fails to give goes without its data."""
    try:
        view = game.ruleset.messages.write_view(game.table, viewer)
    except Refusal as fault:
        if faults is None:
            raise
        faults.append(fault)
        view = game.ruleset.messages.write_bare_view(game.table, viewer)
    return _SEAT.optional(viewer.seat) + _VIEWS[game.ruleset.field].data(view)


def write_event(ruleset: Ruleset[Any], event: Event, viewer: Viewer) -> bytes:
    if isinstance(event, Outcome):
        return _ENDED.data(write_outcome(event))
    return _EVENTS[ruleset.field].data(ruleset.messages.write_event(event, viewer))


def write_events(ruleset: Ruleset[Any], events: list[Event], viewer: Viewer) -> list[bytes]:
    return [write_event(ruleset, event, viewer) for event in events]


def write_outcome(outcome: Outcome) -> bytes:
    return b"".join(
        [
            _ENDING.number(outcome.ending.number),
            _WINNERS.numbers(outcome.winners),
            _RESIGNED_SEAT.optional(outcome.resigned_seat),
            _PLUGIN_ENDING.text(outcome.ending.code),
        ]
    )
