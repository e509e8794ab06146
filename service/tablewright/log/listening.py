"""What a store tells a server of the entries that other processes append."""

from abc import ABC, abstractmethod


class Audience(ABC):
    """Its methods are called from the listener's thread, and never block."""

    @abstractmethod
    def hint(self, game_id: str, position: int) -> None:
        """Somebody says that this entry has been appended. It may be untrue."""

    @abstractmethod
    def look_everywhere(self) -> None:
        """Any game may have gained an entry for which no hint will come."""

    @abstractmethod
    def listening(self) -> None:
        """From now on, one of the two calls above follows each new entry."""

    @abstractmethod
    def not_listening(self, cause: str) -> None:
        """Until further notice, entries come unannounced. `cause` is a sentence for the operator."""

    @abstractmethod
    def queue_filling(self, share: float) -> None:
        """Some listener does not take its notifications. Once their queue is full, appends fail."""
