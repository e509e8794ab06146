"""Which bots the callers of a refereed game may ask for a move."""

from typing import Final

from tablewright.engine.advice import STRONG
from tablewright.games.refusal import Reason, Refusal
from tablewright.match.reasons import TableReason
from tablewright.v1 import table_pb2

HINTS: Final = "hints"
"""The feature that a game needs if its setup says which hints there are."""


def stored_hints(hints: int, players_sign: bool) -> table_pb2.Hints.ValueType:
    """As a setup holds them. Where players do not sign, the default is left out."""
    if hints not in table_pb2.Hints.values():
        raise Refusal(Reason.MALFORMED_REQUEST, f"{hints} is not a known value for `hints`.")
    return table_pb2.Hints.ValueType(hints or (table_pb2.HINTS_NONE if players_sign else 0))


def check_hint(hints: int, level: str) -> None:
    if hints == table_pb2.HINTS_NONE:
        raise Refusal(TableReason.HINT_FORBIDDEN, "This table gives no hints.")
    if hints == table_pb2.HINTS_QUICK and level == STRONG:
        raise Refusal(TableReason.HINT_FORBIDDEN, "This table gives only the quick bot's hints.")
