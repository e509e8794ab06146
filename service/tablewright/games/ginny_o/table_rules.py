"""Ginny-O's table rules."""

from typing import Final

from tablewright.games.ginny_o.layout import DEFAULT_LAYOUT, Layout, parse_layout
from tablewright.games.table_rules import TableRule

MAX_IDLE_ROUNDS: Final = 1000

BOARD: Final = TableRule(
    "board",
    "/".join(DEFAULT_LAYOUT.rows),
    "The squares, with / between rows, 7 to 26 each way: . plain, Y yellow, G green, R red, "
    "B blue, and one * for the centre.",
    is_grid=True,
)
EXTENSIONS_RESCORE: Final = TableRule(
    "extensions_rescore",
    "false",
    "If true, lengthening a meld also scores its old tiles, at their plain value.",
)
IDLE_ROUND_LIMIT: Final = TableRule(
    "idle_round_limit", "20", "The rounds without a play that end the game, 1 to 1000."
)
SEVERAL_PLAYS: Final = TableRule(
    "several_plays",
    "false",
    "If true, a seat may make several plays in a turn, all in one section, and then sends `done`.",
)
TABLE_RULES: Final = (BOARD, EXTENSIONS_RESCORE, IDLE_ROUND_LIMIT, SEVERAL_PLAYS)


class Rules:
    def __init__(
        self, layout: Layout, extensions_rescore: bool, idle_round_limit: int, several_plays: bool
    ) -> None:
        self.layout = layout
        self.extensions_rescore = extensions_rescore
        self.idle_round_limit = idle_round_limit
        self.several_plays = several_plays


def parse_rules(given: dict[str, str]) -> Rules:
    board = BOARD.text(given)
    return Rules(
        DEFAULT_LAYOUT if board == BOARD.default else parse_layout(board),
        EXTENSIONS_RESCORE.truth(given),
        IDLE_ROUND_LIMIT.number(given, 1, MAX_IDLE_ROUNDS),
        SEVERAL_PLAYS.truth(given),
    )


def format_rules(rules: Rules) -> dict[str, str]:
    texts = {
        BOARD.name: "/".join(rules.layout.rows),
        EXTENSIONS_RESCORE.name: str(rules.extensions_rescore).lower(),
        IDLE_ROUND_LIMIT.name: str(rules.idle_round_limit),
    }
    # Left out while false, so that readers which are older than the rule accept the other games.
    if rules.several_plays:
        texts[SEVERAL_PLAYS.name] = "true"
    return texts


DEFAULT_RULES: Final = parse_rules({})
