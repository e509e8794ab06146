"""A plug-in's states, views, actions and events, in the `plugin` arm of each oneof."""

from typing import Any

from tablewright.games.messages import Messages
from tablewright.games.plugins.data import write_data
from tablewright.games.plugins.faults import Contained
from tablewright.games.plugins.game import PluginGame
from tablewright.games.plugins.moves import Dealt, Happened, Move, Moved, Withdrew, checked_move
from tablewright.games.plugins.packing import as_struct
from tablewright.games.plugins.table import PluginTable
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1.plugin_pb2 import PluginAction, PluginEvent
from tablewright.wire import readers, writers


class PluginMessages(Messages[PluginTable]):
    def __init__(self, game: PluginGame) -> None:
        self._game = game
        self.state_room = game.rules.state_size

    def read_state(self, written: bytes) -> PluginTable:
        state = readers.PluginState(written)
        return self._game.read_struct(state.data or b"", state.withdrawn)

    def write_state(self, table: PluginTable) -> bytes:
        with Contained(self._game.title, "give its state"):
            data = as_struct(table.position.state)
        return writers.plugin_state(ruleset=self._game.name, data=data, withdrawn=table.withdrawn())

    def read_packed(self, written: bytes, packed: bytes) -> PluginTable:
        return self._game.read_table(packed, readers.PluginState(written).withdrawn)

    def write_packed(self, table: PluginTable) -> tuple[bytes, bytes]:
        written = writers.plugin_state(ruleset=self._game.name, withdrawn=table.withdrawn())
        return written, table.position.state

    def write_view(self, table: PluginTable, viewer: Viewer) -> bytes:
        seats = frozenset([seat for seat in range(table.players) if viewer.sees(seat)])
        with Contained(self._game.title, "give a view"):
            data = write_data(table.position.table().view(seats))
        return self._write_view(table, viewer, data)

    def write_bare_view(self, table: PluginTable, viewer: Viewer) -> bytes:
        return self._write_view(table, viewer, None)

    def _write_view(self, table: PluginTable, viewer: Viewer, data: bytes | None) -> bytes:
        rules = [
            writers.plugin_view_table_rules_entry(key=name, value=text)
            for name, text in sorted(self._game.rules_of(table).items())
        ]
        return writers.plugin_view(
            ruleset=self._game.name,
            rules_version=self._game.version,
            player_count=table.players,
            table_rules=rules,
            scores=table.scores,
            revealed=viewer.sees_all,
            data=data,
            withdrawn=table.withdrawn(),
        )

    def read_action(self, message: Any) -> Action:
        if message.verb not in self._game.rules.verbs:
            verbs = ", ".join(self._game.rules.verbs)
            raise Refusal(
                Reason.MALFORMED_ACTION,
                f"{quote(message.verb)} is no action in {self._game.title}. Expected one of: {verbs}.",
            )
        move = checked_move(message.verb, message.words[:])
        return self._game.read_move(move.verb, move.words)

    def write_action(self, action: Action) -> bytes:
        assert isinstance(action, Move)
        return PluginAction(verb=action.verb, words=action.words).SerializeToString()

    def read_chance(self, message: Any) -> Event | None:
        if not message.HasField("dealt"):
            return None
        dealt = message.dealt
        return Dealt(dealt.seat if dealt.HasField("seat") else None, dealt.items[:])

    def write_event(self, event: Event, viewer: Viewer) -> bytes:
        if isinstance(event, Moved):
            is_seen = not event.is_secret or viewer.sees(event.seat)
            action = PluginAction(verb=event.move.verb, words=event.move.words if is_seen else [])
            moved = PluginEvent.Moved(seat=event.seat, action=action)
            return PluginEvent(moved=moved).SerializeToString()
        if isinstance(event, Dealt):
            items = event.items if event.face_up or _is_for(viewer, event.seat) else []
            dealt = PluginEvent.Dealt(seat=event.seat, count=len(event.items), items=items)
            return PluginEvent(dealt=dealt).SerializeToString()
        if isinstance(event, Withdrew):
            return PluginEvent(withdrew=PluginEvent.Withdrew(seat=event.seat)).SerializeToString()
        assert isinstance(event, Happened)
        data = event.data if not event.is_private or _is_for(viewer, event.seat) else None
        happened = writers.plugin_event_happened(name=event.name, seat=event.seat, data=data)
        return writers.plugin_event("happened", happened)


def _is_for(viewer: Viewer, seat: int | None) -> bool:
    return viewer.sees_all if seat is None else viewer.sees(seat)
