"""Ginny-O as the engine sees it."""

from typing import Any

from tablewright.games.advisor import Advisor, Choices
from tablewright.games.appraisal import Appraisal
from tablewright.games.ginny_o import bot, hidden_tiles, view
from tablewright.games.ginny_o.board import Board
from tablewright.games.ginny_o.messages import GinnyOMessages
from tablewright.games.ginny_o.notation import GinnyONotation
from tablewright.games.ginny_o.strong.search import appraise
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.table_rules import (
    SEVERAL_PLAYS,
    TABLE_RULES,
    format_rules,
    parse_rules,
)
from tablewright.games.refusal import nothing_hidden
from tablewright.games.ruleset import Ruleset
from tablewright.games.stream import Stream
from tablewright.games.table import Action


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
        self.messages = GinnyOMessages()
        self.notation = GinnyONotation()
        self.advisor = _Advisor()

    def new_table(self, players: int, rules: dict[str, str]) -> GinnyOTable:
        parsed = parse_rules(rules)
        return GinnyOTable(parsed, players, Board(parsed.layout))

    def rules_of(self, table: GinnyOTable) -> dict[str, str]:
        return format_rules(table.rules)

    def features(self, table: GinnyOTable) -> list[str]:
        return [SEVERAL_PLAYS.name] if table.rules.several_plays else []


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
