"""What a viewer is told, in a form that can be compared, and the first place where two such differ."""

from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest
from typing import Any, TypeAlias

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from msgspec import msgpack

from tablewright.engine.actions import format_action
from tablewright.engine.advice import suggest
from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.engine.views import viewer_at, write_events, write_view
from tablewright.games.plugins.data import read_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.moves import Move
from tablewright.games.plugins.packing import pack
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.plugins.table import PluginTable
from tablewright.games.plugins.table import gives as class_gives
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1 import game_pb2

__tracebackhide__ = True

LISTED = 40
"""How many legal actions are looked at in a position. A game may have millions."""
CHOICES = 1000
"""And how many a move is chosen from."""

Policy: TypeAlias = Callable[[Mapping[str, Any], int, list[str]], str | None]
Facts: TypeAlias = dict[str, Any]
"""Data and messages. Where a plug-in's method gives the fact, the key is that method's name."""


def state_of(game: Game) -> game_pb2.OpenState:
    return game_pb2.OpenState.FromString(write_state(game))


def view_of(game: Game, seat: int | None) -> game_pb2.View:
    return game_pb2.View.FromString(write_view(game, viewer_at(game, seat)))


def view_data(game: Game, seat: int | None) -> Any:
    """A plug-in's view as its static methods get it. This is several times as quick as the message."""
    assert isinstance(game.table, PluginTable)
    viewer = viewer_at(game, seat)
    seats = frozenset(filter(viewer.sees, range(game.table.players)))
    try:
        return msgpack.decode(pack(dict(game.table.position.table().view(seats))))
    except Exception:
        pass  # The message can hold a little more, and explains what it cannot.
    return read_data(view_of(game, seat).plugin.data)


def fields_of(game: Game) -> Any:
    """All that is on the table: a plug-in's fields, or a built-in game's message."""
    if isinstance(game.table, PluginTable):
        return msgpack.decode(game.table.position.state)
    return state_of(game)


def legal_texts(game: Game, limit: int) -> list[str]:
    return [] if game.turn() is None else game.ruleset.notation.format_legal(game.table, limit)


def choices(game: Game) -> list[str]:
    """Those of the seat to move, which must have one."""
    if texts := legal_texts(game, CHOICES):
        return texts
    raise AssertionError(
        f"Seat {game.turn()} is to move, and has no legal action. `turn` must skip such a seat, "
        "or `legal_actions` must let it pass."
    )


def own_choice(game: Game, policy: Policy | None = None) -> Action | None:
    """The move of a policy, or else of the game's own bot. A search would take too long."""
    if not isinstance(game.ruleset, PluginRuleset):
        return suggest(game)
    if policy is None and not gives(game, "suggest"):
        return None
    seat = game.check_turn(None)
    view, texts = view_data(game, seat), choices(game)
    with Contained(game.ruleset.title, "follow `policy`" if policy else "suggest a move"):
        chosen = (policy or game.ruleset.game.suggest)(view, seat, texts.copy())
        if chosen is not None and chosen not in texts:
            raise BrokenPromise(f"it chose {chosen!r}, which is no legal action")
    return None if chosen is None else Move.of(chosen)


def gives(game: Game, method: str) -> bool:
    """Whether it is a plug-in that has this optional method."""
    return isinstance(game.ruleset, PluginRuleset) and class_gives(game.ruleset.game, method)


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
    is_plugin = isinstance(game.table, PluginTable)
    view = view_data(game, seat) if is_plugin else view_of(game, seat)
    facts: Facts = {"view": view, "scores": game.table.scores, "turn": game.turn()}
    if seat is not None and seat == game.turn():
        rules = game.ruleset
        facts["legal_actions"] = legal_texts(game, CHOICES if is_plugin else LISTED)
        facts["why_not"] = {format_action(rules, each): refusal_of(game, each) for each in tries}
        choice = own_choice(game)
        facts["suggest"] = choice and format_action(rules, choice)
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
