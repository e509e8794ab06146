"""All that a game needs in order to be a plug-in. docs/writing-a-game.md is the tutorial.

A game is one dataclass that extends `Table`, named by an entry point in the group `tablewright.games`.
An action is a line of text, a verb and its words: "play QS".

Three rules keep its records provable:

- It has no source of chance but `Deal`, and reads no clock or file.
- Its fields are the whole position.
- A released version's rules, events and fields never change. Add a class with the next `version`,
  and let the entry point name a list of both.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar

__all__ = ["Deal", "Event", "Illegal", "Layout", "Table", "TableRule"]


@dataclass(frozen=True)
class TableRule:
    """A rule that the creator of a game may set. Its values have the type of its default."""

    name: str
    default: bool | int | str
    description: str
    allowed: range | Sequence[str] = ()
    """A range for a number, and a list of words for a word."""


@dataclass(frozen=True)
class Deal:
    """Chance that is due: `count` of the `items`, all equally likely. An item is one word."""

    items: Sequence[str]
    count: int = 1
    seat: int | None = None
    """Who gets them, and alone sees them. With no seat, nobody sees them."""
    face_up: bool = False
    """Whether everyone sees them."""
    put_back: bool = False
    """Whether each item is put back before the next is picked, as when several dice are rolled."""


@dataclass(frozen=True)
class Event:
    """Something that followed from a move or a deal. Tablewright itself reports those two."""

    name: str
    data: Mapping[str, Any] = field(default_factory=dict)
    seat: int | None = None
    """Whom it is about."""
    private: bool = False
    """Whether only that seat is told the `data`."""


@dataclass(frozen=True)
class Illegal:
    """Why an action is refused. The seat that tried it is told, so it may say only what that seat knows."""

    reason: str
    """A code for programs, such as "MUST_FOLLOW_SUIT"."""
    message: str
    """A sentence for the player."""


@dataclass(frozen=True)
class Layout:
    """A view as the pages draw it. An item is one word, such as "QS", and "??" is one that is face down."""

    @dataclass(frozen=True)
    class Hand:
        """What a seat holds."""

        name: str
        seat: int
        items: Sequence[str]
        verbs: Sequence[str] = ()
        """Its holder chooses an action with one of these verbs by pressing the items that it names."""

    @dataclass(frozen=True)
    class Trick:
        name: str
        plays: Sequence[tuple[int, str]]
        """Each seat that has played, with its item, in the order of play."""
        winner: int | None = None

    @dataclass(frozen=True)
    class Pile:
        """Items in the middle of the table."""

        name: str
        items: Sequence[str]
        """Those that lie spread out, such as the top card."""
        hidden: int = 0
        """How many more lie under them."""

    @dataclass(frozen=True)
    class Counter:
        name: str
        values: Sequence[int]
        """One for each seat."""

    zones: Sequence[Hand | Trick | Pile | Counter]
    prompt: str = ""
    """What the viewer is to do. It is shown only in the viewer's turn."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a button says in place of a whole action, or of a verb."""


@dataclass
class Table(ABC):
    """A whole position of one game. It waits for a deal, waits for a seat, or is over.

    Give each field of your own a type and a default. Fields, views and events hold data: None, bools,
    whole numbers, strings, lists, dicts with string keys and, in fields, dataclasses of these.
    A dict's keys come back sorted after every move and deal.
    """

    name: ClassVar[str]
    """In lower case, and the same as the entry point's."""
    title: ClassVar[str]
    player_counts: ClassVar[Sequence[int]]
    """The first is the default."""
    verbs: ClassVar[Sequence[str]]
    """The first words of its actions."""
    secret_verbs: ClassVar[Sequence[str]] = ()
    """Of these actions, the other seats are told only the verb."""
    table_rules: ClassVar[Sequence[TableRule]] = ()
    how_to_play: ClassVar[Sequence[str]] = ()
    """A few short paragraphs for someone who is new to the game."""
    version: ClassVar[int] = 1
    state_size: ClassVar[int] = 2048
    """The most bytes that a state may take. A sealed one is padded to this, so its length tells nothing."""

    players: int
    rules: dict[str, Any]
    """The value of each table rule."""
    scores: list[int]
    """By side, for all to see. A seat's side is `seat % len(scores)`. At first, a 0 for each seat."""

    # What every game gives.

    @abstractmethod
    def ending(self) -> str | None:
        """A code such as "TARGET_REACHED", once the rules have ended the game."""

    @abstractmethod
    def deal_due(self) -> Deal | None:
        """The chance that the game waits for, if any. It is asked only while the game runs."""

    @abstractmethod
    def receive(self, items: list[str]) -> Iterable[Event] | None:
        """Take what chance gave for `deal_due`, in the order of its `items`."""

    @abstractmethod
    def turn(self) -> int:
        """The seat to move. It is asked only while the game runs and no deal is due."""

    @abstractmethod
    def legal_actions(self) -> Iterable[str]:
        """All that the seat to move may do, in a fixed order. Nothing else is accepted.

        An action is tested with `in`. So if there are very many, return an iterable with `__contains__`.
        """

    @abstractmethod
    def apply(self, action: str) -> Iterable[Event] | None:
        """Take one of the legal actions. If you call a generator in a test, iterate over it."""

    @abstractmethod
    def winners(self, resigned: int | None) -> Iterable[int]:
        """The sides that win, once the game has ended or the seat `resigned` has given up."""

    @abstractmethod
    def view(self, seats: Collection[int]) -> Mapping[str, Any]:
        """What is public, and what these seats know: none for a spectator, and all at the end."""

    # What a game may give.

    def start(self) -> None:  # noqa: B027
        """Fill in the fields that depend on `players` or `rules`, before the first deal."""

    def why_not(self, action: str) -> Illegal | None:
        """Explain an action that is not legal. By default it is refused with ILLEGAL_ACTION."""
        return None

    def check(self) -> None:  # noqa: B027
        """Raise ValueError if no game could reach this position. Callers can build open states."""

    @staticmethod
    def read_words(verb: str, words: list[str]) -> list[str]:
        """The usual spelling of the words that someone typed after a verb, or ValueError.

        The verb is "deal" for the items of a deal. By default, words must be typed exactly.
        """
        return words

    @staticmethod
    def suggest(view: Mapping[str, Any], seat: int, actions: list[str]) -> str | None:
        """The quick bot's choice among the first 1,000 legal actions.

        By default it makes a short search if the game has `sample`, and otherwise an arbitrary choice.
        """
        return None

    def sample(self, view: Mapping[str, Any], seat: int, random: Random) -> None:
        """Turn this new table, which has the right scores, into one that gives a seat this view.

        With this, the game has a strong bot, and its games can be reviewed.
        """
        raise NotImplementedError

    def go_on_without(self, seat: int) -> Iterable[Event] | None:
        """Take out a seat that has resigned or lost on time. It may never have the turn again, or win.

        By default the game ends there instead. So it does if only one other side is left.
        """
        raise NotImplementedError

    def every_action(self) -> Iterable[str]:
        """All that can ever be legal at this new table, in a fixed order. It is for learning."""
        raise NotImplementedError

    @staticmethod
    def encode_view(view: Mapping[str, Any], seat: int) -> Sequence[float]:
        """A seat's view as numbers from -1 to 1, always as many at one table. It is for learning."""
        raise NotImplementedError

    @staticmethod
    def picture(view: Mapping[str, Any], names: Sequence[str]) -> list[str] | None:
        """A view as lines of text, for a terminal, and for a page if there is no layout.

        By default they give the layout or, without one, list the view's data.
        """
        return None

    @staticmethod
    def lay_out_view(
        view: Mapping[str, Any], events: Sequence[Event], seat: int | None, names: Sequence[str]
    ) -> Layout | None:
        """The view of a seat, or of someone with none. `events` led to it, and are as `tell` gets them."""
        return None

    @staticmethod
    def tell_move(
        action: str, seat: int, view: Mapping[str, Any], names: Sequence[str]
    ) -> str | None:
        """What follows the mover's name, such as "calls a bluff". `view` is from before the move.

        If its viewer may not see a secret action, that is just the verb.
        """
        return None

    @staticmethod
    def tell_deal(deal: Deal, names: Sequence[str]) -> str | None:
        """A deal as a sentence. Its `items` are those dealt, or none if its viewer may not see them."""
        return None

    @staticmethod
    def tell(event: Event, names: Sequence[str]) -> str | None:
        """An event as a sentence. By default it is the event's name and data, and "" says nothing.

        If its viewer may not see the `data`, that is empty and `private` is true.
        """
        return None
