"""A plug-in's states, views, actions and events, in the `plugin` arm of each oneof."""

from typing import Any, Final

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
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader

_STATE_RULESET: Final = Field(PluginState, "ruleset")
_STATE_DATA: Final = Field(PluginState, "data")
_RULESET: Final = Field(PluginView, "ruleset")
_RULES_VERSION: Final = Field(PluginView, "rules_version")
_PLAYER_COUNT: Final = Field(PluginView, "player_count")
_TABLE_RULES: Final = Field(PluginView, "table_rules")
_RULE_NAME: Final = Field(PluginView.TableRulesEntry, "key")
_RULE_VALUE: Final = Field(PluginView.TableRulesEntry, "value")
_SCORES: Final = Field(PluginView, "scores")
_REVEALED: Final = Field(PluginView, "revealed")
_DATA: Final = Field(PluginView, "data")


class PluginMessages(Messages[PluginTable]):
    def __init__(self, game: PluginGame) -> None:
        self._game = game
        self.state_room = game.rules.state_size

    def read_state(self, written: bytes) -> PluginTable:
        return self._game.read_table(Reader(written).data(_STATE_DATA) or b"")

    def write_state(self, table: PluginTable) -> bytes:
        return _STATE_RULESET.text(self._game.name) + _STATE_DATA.data(table.position.state)

    def write_view(self, table: PluginTable, viewer: Viewer) -> bytes:
        seats = frozenset([seat for seat in range(table.players) if viewer.sees(seat)])
        with Contained(self._game.title, "give a view"):
            data = write_data(table.position.table().view(seats))
        return self.write_bare_view(table, viewer) + _DATA.data(data)

    def write_bare_view(self, table: PluginTable, viewer: Viewer) -> bytes:
        rules = sorted(self._game.rules_of(table).items())
        return b"".join(
            [
                _RULESET.text(self._game.name),
                _RULES_VERSION.number(self._game.version),
                _PLAYER_COUNT.number(table.players),
                _TABLE_RULES.each(
                    [_RULE_NAME.text(name) + _RULE_VALUE.text(text) for name, text in rules]
                ),
                _SCORES.numbers(table.scores),
                _REVEALED.number(viewer.sees_all),
            ]
        )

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
