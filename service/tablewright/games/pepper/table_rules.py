"""Pepper's table rules."""

from enum import Enum
from typing import Final

from mypy_extensions import i64

from tablewright.games.table_rules import TableRule
from tablewright.v1 import pepper_pb2

MAX_TARGET: Final = 1000
MAX_HANDS: Final = 1000

TARGET_SCORE: Final = TableRule("target_score", "30", "The score that ends the game, 1 to 1000.")
MIN_BID: Final = TableRule(
    "min_bid", "1", "The lowest number that may be bid, from 1 to one less than the tricks."
)
AUCTION: Final = TableRule(
    "auction",
    "open",
    "open: a seat that passed may bid later. pass_is_final: it is skipped. "
    "one_round: every seat speaks once.",
)
STICK_THE_DEALER: Final = TableRule(
    "stick_the_dealer", "false", "If true, the dealer must bid when all the others have passed."
)
HAND_LIMIT: Final = TableRule(
    "hand_limit", "200", "The number of deals after which the game ends, 1 to 1000."
)
TABLE_RULES: Final = (TARGET_SCORE, MIN_BID, AUCTION, STICK_THE_DEALER, HAND_LIMIT)


class AuctionStyle(Enum):
    OPEN = pepper_pb2.PEPPER_AUCTION_OPEN
    PASS_IS_FINAL = pepper_pb2.PEPPER_AUCTION_PASS_IS_FINAL
    ONE_ROUND = pepper_pb2.PEPPER_AUCTION_ONE_ROUND


class Rules:
    def __init__(
        self,
        target_score: int,
        min_bid: int,
        auction: AuctionStyle,
        stick_the_dealer: bool,
        hand_limit: int,
    ) -> None:
        self.target_score = target_score
        self.min_bid = min_bid
        self.auction = auction
        self.stick_the_dealer = stick_the_dealer
        self.hand_limit = hand_limit


def tricks_in_hand(players: i64) -> i64:
    return 6 if players == 4 else 8


def parse_rules(players: int, given: dict[str, str]) -> Rules:
    style = AUCTION.text(given)
    if style.upper() not in AuctionStyle.__members__:
        raise AUCTION.refusal(style, "open, pass_is_final or one_round")
    return Rules(
        TARGET_SCORE.number(given, 1, MAX_TARGET),
        MIN_BID.number(given, 1, tricks_in_hand(players) - 1),
        AuctionStyle[style.upper()],
        STICK_THE_DEALER.truth(given),
        HAND_LIMIT.number(given, 1, MAX_HANDS),
    )


def format_rules(rules: Rules) -> dict[str, str]:
    return {
        TARGET_SCORE.name: str(rules.target_score),
        MIN_BID.name: str(rules.min_bid),
        AUCTION.name: rules.auction.name.lower(),
        STICK_THE_DEALER.name: str(rules.stick_the_dealer).lower(),
        HAND_LIMIT.name: str(rules.hand_limit),
    }


DEFAULT_RULES: Final = parse_rules(4, {})
