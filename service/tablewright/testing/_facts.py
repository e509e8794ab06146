"""What a viewer is told, in a form that can be compared, and the first place where two such differ."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any, TypeAlias

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from tablewright.engine.actions import format_action
from tablewright.engine.advice import suggest
from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.engine.views import viewer_at, write_events, write_view
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action, Event, Viewer
from tablewright.testing._playing import LISTED
from tablewright.v1 import game_pb2

__tracebackhide__ = True

Facts: TypeAlias = dict[str, Any]
"""Data and messages. Where a plug-in's method gives the fact, the key is that method's name."""


def state_of(game: Game) -> game_pb2.OpenState:
    return game_pb2.OpenState.FromString(write_state(game))


def view_of(game: Game, seat: int | None) -> game_pb2.View:
    return game_pb2.View.FromString(write_view(game, viewer_at(game, seat)))


def events_for(viewer: Viewer, game: Game, events: list[Event]) -> list[game_pb2.Event]:
    return [game_pb2.Event.FromString(each) for each in write_events(game.ruleset, events, viewer)]


def refusal_of(game: Game, action: Action) -> str | None:
    try:
        game.copy().act(None, action)
    except Refusal as refusal:
        if refusal.reason is Reason.PLUGIN_FAULT:
            text = format_action(game.ruleset, action)
            raise refusal.reworded(f"On `{text}`: {refusal.message}") from refusal.__cause__
        return f"{refusal.code}: {refusal.message}"
    return None


def told(game: Game, seat: int | None, tries: Iterable[Action] = ()) -> Facts:
    """All that a seat, or a spectator, can learn in a position by asking, and by trying some actions."""
    facts: Facts = {"view": view_of(game, seat), "turn": game.turn()}
    if seat is not None and seat == game.turn():
        rules = game.ruleset
        listed = game.legal_actions(None, LISTED)
        facts["legal_actions"] = [format_action(rules, action) for action in listed]
        facts["why_not"] = {format_action(rules, each): refusal_of(game, each) for each in tries}
        facts["suggest"] = format_action(rules, suggest(game))
    return facts


def _as_data(fact: Any) -> Any:
    """Without the messages that are only a plug-in's envelope."""
    if isinstance(fact, Message):
        data = MessageToDict(fact, preserving_proto_field_name=True)
        arm = data.pop("plugin", {})
        inner = arm.pop("data", {})
        return data | arm | inner
    if isinstance(fact, dict):
        return {key: _as_data(each) for key, each in fact.items()}
    return [_as_data(each) for each in fact] if isinstance(fact, list) else fact


def difference(one: Facts, other: Facts) -> str | None:
    """
    >>> difference({"view": {"hands": [["QS"], ["2C"]]}}, {"view": {"hands": [["QS"], ["3D"]]}})
    "view['hands'][1][0] is '2C' here, and '3D' there"
    """
    for name in one | other:
        if one.get(name) != other.get(name):
            return _difference(name, _as_data(one.get(name)), _as_data(other.get(name)))
    return None


def _difference(path: str, one: Any, other: Any) -> str:
    parts: Iterable[tuple[Any, tuple[Any, Any]]] = ()
    if isinstance(one, dict) and isinstance(other, dict):
        parts = [(key, (one.get(key), other.get(key))) for key in sorted(one | other)]
    elif isinstance(one, list) and isinstance(other, list):
        parts = enumerate(zip_longest(one, other))
    for key, (mine, theirs) in parts:
        if mine != theirs:
            return _difference(f"{path}[{key!r}]", mine, theirs)
    return f"{path} is {one!r} here, and {other!r} there"
