"""Pepper as the engine sees it."""

from typing import Any, Final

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

_HOW_TO_PLAY: Final = (
    "Win tricks with a pack of 24 cards, nine to ace. Four players get 6 cards each, and those who "
    "sit opposite are partners. Two or three get 8, and play for themselves.",
    "First bid how many tricks your side will take, or pass. Small Pepper and Big Pepper both "
    "promise every trick. The highest bidder names a suit as trump, or no trump, and leads.",
    "Follow the suit that was led if you can, and otherwise play any card. The highest trump takes "
    "the trick or, with none, the highest card of the suit led. Its player leads next.",
    "Trumps rank from their jack, then the other jack of the same colour, then A, K, Q, 10, 9. That "
    "other jack is a trump in every way. All other suits rank A, K, Q, J, 10, 9.",
    "Each trick scores 1. But a side that falls short of its bid scores none, and loses as many "
    "points as the hand has tricks. Big Pepper doubles both what the bidder gains and what it loses.",
    "The game ends after the hand in which a side reaches the target score. The highest score wins.",
)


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
        self.how_to_play = _HOW_TO_PLAY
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
