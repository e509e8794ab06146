"""All that `standings` needs from a game whose tables are compared deal by deal."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tablewright.facade.audit import Link


class Hand(NamedTuple):
    """One deal, played to its end or thrown in. All but its points is for the game's own use."""

    points: tuple[int, ...]
    """By side."""
    deal: bytes
    scoring: bytes = b""
    trump: int = 0


class Duplicate(ABC):
    @abstractmethod
    def hands(self, chain: Sequence[Link], players: int, sides: int) -> Iterator[Hand]:
        """Those of a sound game, in the order of their deals."""

    @abstractmethod
    def dealt(self, hand: Hand) -> tuple[int, list[Sequence[int]]]:
        """The dealer, and each seat's cards."""

    @abstractmethod
    def summary(self, hand: Hand) -> tuple[int | None, str]:
        """The seat that a sentence on the hand starts with, if any, and the rest of it."""
