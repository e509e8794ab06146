"""Why the service refuses a call that the rules might allow. `errors.proto` explains each."""

from enum import Enum, auto

from tablewright.games.refusal import Reason, Refusal
from tablewright.match.rounds import still_running


class ServiceReason(Enum):
    BROKEN_SEAL = auto()
    GAME_RUNNING = auto()
    OPEN_GAMES_ONLY = auto()
    STALE_STATE = auto()
    BAD_API_KEY = auto()
    BAD_TOKEN = auto()
    NOT_PERMITTED = auto()
    UNKNOWN_GAME = auto()
    REQUEST_ID_REUSED = auto()
    OVERLOADED = auto()
    LOG_LOST_ENTRIES = auto()
    LOG_UNAVAILABLE = auto()
    SHUTTING_DOWN = auto()
    INTERNAL_ERROR = auto()
    UNSUPPORTED_CALL = auto()
    FOREIGN_ORIGIN = auto()
    DEADLINE_PASSED = auto()
    GAME_ARCHIVED = auto()
    LEDGER_BEHIND = auto()


def overloaded(cause: str) -> Refusal:
    return Refusal(ServiceReason.OVERLOADED, f"{cause} Try again shortly.")


def shutting_down() -> Refusal:
    return Refusal(ServiceReason.SHUTTING_DOWN, "This server is stopping. Resume the watch.")


def stale_state() -> Refusal:
    return Refusal(
        ServiceReason.STALE_STATE, "The game has moved on from this state. Catch up with GetGame."
    )


def cannot_referee(cause: str) -> Refusal:
    """For a game that another server has begun, with a plug-in or a release that this one lacks."""
    return Refusal(
        Reason.UNKNOWN_RULESET, f"This server lacks what the game needs: tell the operator. {cause}"
    )


def damaged(position: int, fault: str) -> Refusal:
    return Refusal(
        ServiceReason.LOG_LOST_ENTRIES,
        f"The log's entry at position {position} {fault}. Tell the operator.",
    )


def entry_lost(position: int) -> Refusal:
    """For a caller whose state or receipt is of an entry that the log does not hold."""
    return Refusal(
        ServiceReason.LOG_LOST_ENTRIES,
        f"The log has lost the entry that you have seen at position {position}, or has another in "
        "its place. Keep your receipt, and tell the operator.",
    )


def game_lost() -> Refusal:
    return Refusal(
        ServiceReason.LOG_LOST_ENTRIES,
        "The ledger has this game, but the log has lost it. Tell the operator.",
    )


def archived() -> Refusal:
    return Refusal(
        ServiceReason.GAME_ARCHIVED,
        "The game is over, and has been archived. Ask the operator for its record.",
    )


def created_otherwise() -> Refusal:
    return Refusal(
        ServiceReason.REQUEST_ID_REUSED, "This request id has created a game with other arguments."
    )


def round_running(game_ids: list[str]) -> Refusal:
    return Refusal(
        ServiceReason.GAME_RUNNING,
        f"The record shows the deals of other tables, so it waits for {still_running(game_ids)}.",
    )
