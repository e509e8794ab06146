"""Pepper as the engine sees it."""

from collections.abc import Iterator
from typing import Any

from tablewright.games.advisor import Advisor, Choices
from tablewright.games.appraisal import Appraisal
from tablewright.games.cards import mask_of
from tablewright.games.messages import Messages
from tablewright.games.notation import Notation
from tablewright.games.pepper import (
    bot,
    messages,
    notation,
    search,
    sheet_deal,
    solver,
    state,
    view,
)
from tablewright.games.pepper.actions import BY_ID, PLAY
from tablewright.games.pepper.events import Dealt
from tablewright.games.pepper.hidden_cards import place
from tablewright.games.pepper.position import position_of
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import TABLE_RULES, format_rules, parse_rules
from tablewright.games.refusal import Reason, Refusal, impossible_state, nothing_hidden
from tablewright.games.ruleset import Ruleset
from tablewright.games.statement import Statement
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Event, Viewer, first_of


class Pepper(Ruleset[PepperTable]):
    def __init__(self) -> None:
        self.name = "pepper"
        self.title = "Pepper"
        self.version = 1
        self.field = "pepper"
        self.player_counts = (2, 3, 4)
        self.default_player_count = 4
        self.has_hands = True
        self.table_rules = TABLE_RULES
        self.actions_by_id = BY_ID
        self.messages, self.notation, self.advisor = _Messages(), _Notation(), _Advisor()

    def new_table(self, players: int, rules: dict[str, str]) -> PepperTable:
        return PepperTable(parse_rules(players, rules), players)

    def rules_of(self, table: PepperTable) -> dict[str, str]:
        return format_rules(table.rules)


class _Messages(Messages[PepperTable]):
    def read_state(self, written: bytes) -> PepperTable:
        return state.read_state(written)

    def write_state(self, table: PepperTable) -> bytes:
        return state.write_state(table)

    def write_view(self, table: PepperTable, viewer: Viewer) -> bytes:
        return view.write_view(table, viewer)

    def read_action(self, message: Any) -> Action:
        return messages.read_action(message)

    def write_action(self, action: Action) -> bytes:
        return messages.write_action(action)

    def read_chance(self, message: Any) -> Event | None:
        return messages.read_chance(message)

    def write_event(self, event: Event, viewer: Viewer) -> bytes:
        return messages.write_event(event, viewer)


class _Notation(Notation[PepperTable]):
    def __init__(self) -> None:
        self.seat_keywords = ("dealer", "hand")
        self.chance_verbs = ()
        self.action_verbs = notation.ACTION_VERBS
        self.actions_by_text = notation.ACTIONS_BY_TEXT

    def parse_action(self, verb: str, words: list[str]) -> Action:
        return notation.parse_action(verb, words)

    def format_action(self, action: Action) -> str:
        return notation.format_action(action)

    def parse_chance(
        self, table: PepperTable, statement: Statement, ahead: Iterator[Statement], stream: Stream
    ) -> Event | None:
        return sheet_deal.parse_chance(table, statement, ahead, stream)

    def format_event(self, event: Event, names: list[str]) -> list[str]:
        return notation.format_event(event, names)

    def start_of_deal(self, events: list[Event]) -> int | None:
        return first_of(Dealt, events)

    def as_known(self, event: Event) -> Event:
        if isinstance(event, Dealt):
            return Dealt(event.dealer, [hand & ~event.guessed for hand in event.hands])
        return event


class _Advisor(Advisor[PepperTable]):
    def suggest(self, message: Any, seat: int, choices: Choices) -> Action:
        legal = choices(2)  # Many moves are forced, and reading the view is most of a move's cost.
        return legal[0] if len(legal) == 1 else bot.suggest(view.read_view(message, seat), seat)

    def search(self, message: Any, seat: int, choices: Choices) -> Action:
        return search.search(view.read_view(message, seat), seat)

    def appraise(self, message: Any, seat: int, choices: Choices, also: Action) -> list[Appraisal]:
        return search.appraise(view.read_view(message, seat), seat)

    def solve(self, table: PepperTable) -> list[tuple[Action, int]]:
        if len(table.scores) != 2:
            raise Refusal(
                Reason.BAD_PLAYERS, "The solver needs two sides, and three players make three."
            )
        if table.tricks is None:
            raise Refusal(Reason.WRONG_PHASE, "There is nothing to solve until trump is named.")
        return [(PLAY[card], tricks) for card, tricks in solver.solve(position_of(table))]

    def sample(self, message: Any, seat: int, events: list[Any], stream: Stream) -> PepperTable:
        if message.revealed_hands:
            raise nothing_hidden()
        table = view.read_view(message, seat)
        if table.auction is None:
            return table
        own = table.hands[seat]
        played = [] if table.tricks is None else table.tricks.played()
        voids = [0] * table.players if table.tricks is None else table.tricks.voids
        rooms: list[int] = message.hand_sizes[:]
        rooms[seat] = 0
        hands = place(own | mask_of(played), rooms, voids, stream)
        if hands is None:
            raise impossible_state("no deal agrees with this view")
        hands[seat] = own
        table.hands = hands
        state.check_hands(table, played)
        return table
