"""What the rules of every game provide: a table, the moves that change it, and the events they cause."""

from abc import ABC, abstractmethod
from typing import Final, TypeVar

from tablewright.games.stream import Stream
from tablewright.games.value import Value
from tablewright.v1 import game_pb2

MAX_PLAYERS: Final = 16
MAX_ACTION_LENGTH: Final = 256
"""In characters, as text."""


class Ending(Value):
    """Why a game ended."""

    def __init__(self, number: int, code: str = "") -> None:
        self.number = number
        """A value of the enum `Ending`."""
        self.code = code

    @property
    def name(self) -> str:
        """Such as "TARGET_REACHED"."""
        number = game_pb2.Ending.ValueType(self.number)
        return self.code or game_pb2.Ending.Name(number).removeprefix("ENDING_")


RESIGNED: Final = Ending(game_pb2.ENDING_RESIGNED)
ABORTED: Final = Ending(game_pb2.ENDING_ABORTED)
TIMED_OUT: Final = Ending(game_pb2.ENDING_TIMED_OUT)


class Action(Value):
    """Something that a seat does."""


class Event(Value):
    """Something that happened, with nothing hidden."""


class Viewer:
    """Whose eyes a view or an event is for."""

    def __init__(self, seat: int | None, sees_all: bool = False) -> None:
        self.seat = seat
        self.sees_all = sees_all

    def sees(self, seat: int) -> bool:
        """Whether the viewer may see the cards of this seat."""
        return self.sees_all or seat == self.seat


SPECTATOR: Final = Viewer(None)
ALL_SEEING: Final = Viewer(None, sees_all=True)


class Table(ABC):
    """A whole position of one game. At any time it waits for a seat, waits for chance, or is over.

    `apply` and `receive` change it in place, and append what happened to `events`. They check first,
    so a refusal leaves both as they were.
    """

    players: int
    scores: list[int]
    """By side. It is replaced, never changed, so a reference to it stays true."""

    @abstractmethod
    def turn(self) -> int | None:
        """The seat to move, or None while chance is due and at the end."""

    @abstractmethod
    def ending(self) -> Ending | None:
        """Why the rules have ended the game, if they have."""

    @abstractmethod
    def winners(self, resigned_seat: int | None) -> list[int]:
        """The sides that win, once the rules have ended the game or this seat has resigned."""

    def withdrawn(self) -> list[int]:
        """The seats that it has gone on without, in the order in which they went."""
        return []

    def withdraw(self, seat: int, events: list[Event]) -> bool:
        """Go on without a seat that gives up. If the game must end instead, change nothing and say False."""
        return False

    def side_of(self, seat: int) -> int:
        return seat % len(self.scores)

    @abstractmethod
    def apply(self, action: Action, events: list[Event]) -> None:
        """Take an action of the seat to move."""

    @abstractmethod
    def roll(self, stream: Stream) -> Event:
        """Choose the deal or draw that is due, without making it."""

    @abstractmethod
    def receive(self, chance: Event, events: list[Event]) -> None:
        """Make the deal or draw that is due, as `roll`, a script or a sheet gives it."""

    @abstractmethod
    def legal_actions(self, after: Action | None, limit: int) -> list[Action]:
        """Up to `limit` of the actions that `apply` accepts, in a fixed order.

        `after` is the last action of the page before, and is refused if it is not legal here.
        """

    def legal_ids(self) -> list[int]:
        """The same, as places in the ruleset's `actions_by_id`. Only for a game that has those."""
        raise NotImplementedError

    def any_action(self, stream: Stream) -> Action:
        """One of the legal actions, all equally likely."""
        actions = self.legal_actions(None, 1 << 31)
        return actions[stream.below(len(actions))]

    def points(self, action: Action) -> int:
        """What a legal action scores at once."""
        return 0

    def stage(self, moves: int) -> str:
        """Where the game stands after so many moves, in its players' words."""
        return f"turn {moves + 1}"

    def is_mid_turn(self) -> bool:
        """Whether the last move has left its turn unfinished. A clock counts turns."""
        return False

    def is_costly(self) -> bool:
        """Whether listing or choosing an action may take more than a few milliseconds."""
        return False

    @abstractmethod
    def copy(self) -> "Table": ...


GameTable = TypeVar("GameTable", bound=Table)


def highest_sides(table: Table, resigned_seat: int | None) -> list[int]:
    """The highest score wins, and ties share it. A side that has resigned cannot win."""
    resigned = None if resigned_seat is None else table.side_of(resigned_seat)
    sides = [side for side in range(len(table.scores)) if side != resigned]
    best = max([table.scores[side] for side in sides])
    return [side for side in sides if table.scores[side] == best]


def first_of(kind: type[Event], events: list[Event]) -> int | None:
    """The index of the first event of a kind."""
    for index, event in enumerate(events):
        if isinstance(event, kind):
            return index
    return None
