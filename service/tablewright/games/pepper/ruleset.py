"""Pepper as the engine sees it."""

from typing import Any

from tablewright.games.advisor import Advisor, Choices
from tablewright.games.appraisal import Appraisal
from tablewright.games.cards import mask_of
from tablewright.games.pepper import bot, search, solver, state, view
from tablewright.games.pepper.actions import BY_ID, PLAY
from tablewright.games.pepper.hidden_cards import place
from tablewright.games.pepper.messages import PepperMessages
from tablewright.games.pepper.notation import PepperNotation
from tablewright.games.pepper.position import position_of
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import TABLE_RULES, format_rules, parse_rules
from tablewright.games.refusal import Reason, Refusal, impossible_state, nothing_hidden
from tablewright.games.ruleset import Ruleset
from tablewright.games.stream import Stream
from tablewright.games.table import Action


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
        self.messages = PepperMessages()
        self.notation = PepperNotation()
        self.advisor = _Advisor()

    def new_table(self, players: int, rules: dict[str, str]) -> PepperTable:
        return PepperTable(parse_rules(players, rules), players)

    def rules_of(self, table: PepperTable) -> dict[str, str]:
        return format_rules(table.rules)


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
