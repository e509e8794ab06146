"""Any game's `View`, `Event` and `Outcome` messages: all that a caller is told of the table."""

from typing import Any

from tablewright.engine.game import Game, Outcome
from tablewright.games.refusal import Refusal
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import Event, Viewer
from tablewright.v1 import game_pb2
from tablewright.wire import writers


def viewer_at(game: Game, seat: int | None) -> Viewer:
    """A seat or, with None, a spectator. Once the game is over, all is public."""
    return Viewer(seat, sees_all=game.outcome is not None)


def write_view(game: Game, viewer: Viewer, faults: list[Refusal] | None = None) -> bytes:
    """With a list for `faults`, a view that the game fails to give goes without its data."""
    if game.awaits_players:
        return game_pb2.View(seat=viewer.seat).SerializeToString()
    try:
        view = game.ruleset.messages.write_view(game.table, viewer)
    except Refusal as fault:
        if faults is None:
            raise
        faults.append(fault)
        view = game.ruleset.messages.write_bare_view(game.table, viewer)
    return writers.view(seat=viewer.seat, game=(game.ruleset.field, view))


def write_event(ruleset: Ruleset[Any], event: Event, viewer: Viewer) -> bytes:
    if isinstance(event, Outcome):
        return writers.event("ended", write_outcome(event))
    return writers.event(ruleset.field, ruleset.messages.write_event(event, viewer))


def write_events(ruleset: Ruleset[Any], events: list[Event], viewer: Viewer) -> list[bytes]:
    return [write_event(ruleset, event, viewer) for event in events]


def write_outcome(outcome: Outcome) -> bytes:
    return game_pb2.Outcome(
        ending=game_pb2.Ending.ValueType(outcome.ending.number),
        winners=outcome.winners,
        resigned_seat=outcome.resigned_seat,
        plugin_ending=outcome.ending.code,
    ).SerializeToString()
