"""A game's states, views, actions and events as its own protobuf messages."""

from abc import ABC, abstractmethod
from typing import Any, Generic

from tablewright.games.table import Action, Event, GameTable, Viewer


class Messages(ABC, Generic[GameTable]):
    """Each `message` is the game's own, such as `PepperAction`, and each `write_` method returns the
    encoded form of one. Bad input is refused, never passed over.
    """

    state_room: int = 0
    """If the length of its states may depend on hidden cards: the most bytes that one takes, packed."""

    @abstractmethod
    def read_state(self, written: bytes) -> GameTable:
        """From a state as the protobuf library writes it. Refuse with IMPOSSIBLE_STATE."""

    @abstractmethod
    def write_state(self, table: GameTable) -> bytes:
        """Without a `state_room` to pad it to, its length may depend on public facts only."""

    def write_packed(self, table: GameTable) -> tuple[bytes, bytes]:
        """For the referee's own use: the message, and any part that is kept beside it in fewer bytes."""
        return self.write_state(table), b""

    def read_packed(self, written: bytes, packed: bytes) -> GameTable:
        return self.read_state(written)

    @abstractmethod
    def write_view(self, table: GameTable, viewer: Viewer) -> bytes: ...

    def write_bare_view(self, table: GameTable, viewer: Viewer) -> bytes:
        """What can still be shown once `write_view` has failed."""
        return self.write_view(table, viewer)

    @abstractmethod
    def read_action(self, message: Any) -> Action: ...

    @abstractmethod
    def write_action(self, action: Action) -> bytes:
        """Two actions are the same exactly if these bytes are."""

    @abstractmethod
    def read_chance(self, message: Any) -> Event | None:
        """The deal or draw in an event message, or None if it is another kind of event."""

    @abstractmethod
    def write_event(self, event: Event, viewer: Viewer) -> bytes: ...
