"""Ginny-O as the engine sees it."""

from collections.abc import Iterator
from typing import Any

from tablewright.games.advisor import Advisor, Choices
from tablewright.games.appraisal import Appraisal
from tablewright.games.ginny_o import bot, hidden_tiles, messages, notation, state, view
from tablewright.games.ginny_o.board import Board
from tablewright.games.ginny_o.events import FirstChosen
from tablewright.games.ginny_o.strong.search import appraise
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.table_rules import (
    SEVERAL_PLAYS,
    TABLE_RULES,
    format_rules,
    parse_rules,
)
from tablewright.games.messages import Messages
from tablewright.games.notation import Notation
from tablewright.games.refusal import nothing_hidden
from tablewright.games.ruleset import Ruleset
from tablewright.games.statement import Statement
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Event, Viewer, first_of


class GinnyO(Ruleset[GinnyOTable]):
    def __init__(self) -> None:
        self.name = "ginny-o"
        self.title = "Ginny-O"
        self.version = 1
        self.field = "ginny_o"
        self.player_counts = (2, 3, 4)
        self.default_player_count = 2
        self.table_rules = TABLE_RULES
        self.actions_by_id = []
        self.known_features = (SEVERAL_PLAYS.name,)
        self.messages, self.notation, self.advisor = _Messages(), _Notation(), _Advisor()

    def new_table(self, players: int, rules: dict[str, str]) -> GinnyOTable:
        parsed = parse_rules(rules)
        return GinnyOTable(parsed, players, Board(parsed.layout))

    def rules_of(self, table: GinnyOTable) -> dict[str, str]:
        return format_rules(table.rules)

    def features(self, table: GinnyOTable) -> list[str]:
        return [SEVERAL_PLAYS.name] if table.rules.several_plays else []


class _Messages(Messages[GinnyOTable]):
    def read_state(self, written: bytes) -> GinnyOTable:
        return state.read_state(written)

    def write_state(self, table: GinnyOTable) -> bytes:
        return state.write_state(table)

    def write_view(self, table: GinnyOTable, viewer: Viewer) -> bytes:
        return view.write_view(table, viewer)

    def read_action(self, message: Any) -> Action:
        return messages.read_action(message)

    def write_action(self, action: Action) -> bytes:
        return messages.write_action(action)

    def read_chance(self, message: Any) -> Event | None:
        return messages.read_chance(message)

    def write_event(self, event: Event, viewer: Viewer) -> bytes:
        return messages.write_event(event, viewer)


class _Notation(Notation[GinnyOTable]):
    def __init__(self) -> None:
        self.seat_keywords = notation.SEAT_KEYWORDS
        self.chance_verbs = notation.CHANCE_VERBS
        self.action_verbs = notation.ACTION_VERBS
        self.verbs_of_table_rules = notation.VERBS_OF_TABLE_RULES
        self.actions_by_text = {}

    def parse_action(self, verb: str, words: list[str]) -> Action:
        return notation.parse_action(verb, words)

    def format_action(self, action: Action) -> str:
        return notation.format_action(action)

    def parse_chance(
        self, table: GinnyOTable, statement: Statement, ahead: Iterator[Statement], stream: Stream
    ) -> Event | None:
        return notation.parse_chance(statement)

    def format_event(self, event: Event, names: list[str]) -> list[str]:
        return notation.format_event(event, names)

    def start_of_deal(self, events: list[Event]) -> int | None:
        return first_of(FirstChosen, events)


class _Advisor(Advisor[GinnyOTable]):
    def suggest(self, message: Any, seat: int, choices: Choices) -> Action:
        return bot.suggest(view.read_view(message, seat), seat, message.box_size)

    def search(self, message: Any, seat: int, choices: Choices) -> Action:
        return appraise(view.read_view(message, seat), message.rack_sizes[:], None)[0].action

    def appraise(self, message: Any, seat: int, choices: Choices, also: Action) -> list[Appraisal]:
        return appraise(view.read_view(message, seat), message.rack_sizes[:], also)

    def sample(self, message: Any, seat: int, events: list[Any], stream: Stream) -> GinnyOTable:
        if message.revealed_racks:
            raise nothing_hidden()
        return hidden_tiles.sample(message, seat, events, stream)
