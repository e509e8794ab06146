"""Ginny-O as the engine sees it."""

from typing import Any, Final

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

_HOW_TO_PLAY: Final = (
    "Lay tiles in sets and runs that interlock like a crossword. Each turn you draw a tile, and then "
    "lay tiles in one row or column, or exchange some. Once the box is empty, you lay tiles or pass.",
    "A set is 3 or 4 tiles of one rank, all of different suits. A run is 3 or more of one suit, in "
    "sequence. An ace can begin or end a run, as in A-2-3 and Q-K-A, but K-A-2 is no run. A joker "
    "stands for any card that you name.",
    "Every line of touching tiles must be a set or a run, so two alone may not touch. The first play "
    "covers the centre. A later one builds on one group of tiles, or starts a new group on a red "
    "square. No play may join two groups.",
    "Numbers score their value, and jacks, queens and kings 10. An ace scores 1 in a run and 15 in a "
    "set, and a joker nothing. A tile that you borrow from a crossing line scores too.",
    "A square pays the play that covers it. Yellow doubles that tile and green triples it. Red "
    "doubles the whole line and blue triples it. The centre pays nothing.",
    "The game ends when nobody can play. Each player then loses the value of the tiles left on their "
    "rack, with an ace at 15. The highest score wins.",
)


class GinnyO(Ruleset[GinnyOTable]):
    def __init__(self) -> None:
        self.name = "ginny-o"
        self.title = "Ginny-O"
        self.version = 1
        self.field = "ginny_o"
        self.player_counts = (2, 3, 4)
        self.default_player_count = 2
        self.table_rules = TABLE_RULES
        self.how_to_play = _HOW_TO_PLAY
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
