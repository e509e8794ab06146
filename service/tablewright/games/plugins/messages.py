"""A plug-in's states, views, actions and events, in the `plugin` arm of each oneof."""

from typing import Any

from google.protobuf.struct_pb2 import Struct

from tablewright.games.messages import Messages
from tablewright.games.plugins import moves
from tablewright.games.plugins.data import write_data
from tablewright.games.plugins.faults import Contained
from tablewright.games.plugins.game import PluginGame
from tablewright.games.plugins.moves import Dealt, Move
from tablewright.games.plugins.table import PluginTable
from tablewright.games.refusal import (
    Reason,
    Refusal,
    quote,
)
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1.plugin_pb2 import PluginState, PluginView
from tablewright.wire import writers


class PluginMessages(Messages[PluginTable]):
    def __init__(self, game: PluginGame) -> None:
        self._game = game
        self.state_room = game.rules.state_size

    def read_state(self, written: bytes) -> PluginTable:
        return self._game.read_table(PluginState.FromString(written).data.SerializeToString())

    def write_state(self, table: PluginTable) -> bytes:
        return writers.plugin_state(ruleset=self._game.name, data=table.position.state)

    def write_view(self, table: PluginTable, viewer: Viewer) -> bytes:
        seats = frozenset([seat for seat in range(table.players) if viewer.sees(seat)])
        with Contained(self._game.title, "give a view"):
            data = write_data(table.position.table().view(seats))
        return self._write_view(table, viewer, Struct.FromString(data))

    def write_bare_view(self, table: PluginTable, viewer: Viewer) -> bytes:
        return self._write_view(table, viewer, None)

    def _write_view(self, table: PluginTable, viewer: Viewer, data: Struct | None) -> bytes:
        return PluginView(
            ruleset=self._game.name,
            rules_version=self._game.version,
            player_count=table.players,
            table_rules=self._game.rules_of(table),
            scores=table.scores,
            revealed=viewer.sees_all,
            data=data,
        ).SerializeToString(deterministic=True)

    def read_action(self, message: Any) -> Action:
        if message.verb not in self._game.rules.verbs:
            verbs = ", ".join(self._game.rules.verbs)
            raise Refusal(
                Reason.MALFORMED_ACTION,
                f"{quote(message.verb)} is no action in {self._game.title}. Expected one of: {verbs}.",
            )
        move = moves.checked_move(message.verb, message.words[:])
        return self._game.read_move(move.verb, move.words)

    def write_action(self, action: Action) -> bytes:
        assert isinstance(action, Move)
        return moves.write_move(action)

    def read_chance(self, message: Any) -> Event | None:
        if not message.HasField("dealt"):
            return None
        dealt = message.dealt
        return Dealt(dealt.seat if dealt.HasField("seat") else None, dealt.items[:])

    def write_event(self, event: Event, viewer: Viewer) -> bytes:
        return moves.write_event(event, viewer)
