"""The one place where a reason becomes a gRPC status."""

from enum import Enum
from typing import Final

from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from tablewright.games.refusal import Reason, Refusal
from tablewright.match.reasons import SigningReason, TableReason
from tablewright.referee.reasons import ServiceReason
from tablewright.v1 import errors_pb2, referee_pb2

_REASONS_BY_STATUS: Final[dict[StatusCode, list[Enum]]] = {
    StatusCode.INVALID_ARGUMENT: [
        Reason.MALFORMED_REQUEST,
        Reason.MALFORMED_ACTION,
        Reason.WRONG_GAME,
        Reason.IMPOSSIBLE_STATE,
        ServiceReason.BROKEN_SEAL,
        Reason.UNKNOWN_RULESET,
        Reason.BAD_PLAYERS,
        Reason.BAD_TABLE_RULE,
        Reason.NO_SUCH_SEAT,
        Reason.SCRIPT_EXHAUSTED,
        Reason.IMPOSSIBLE_CHANCE,
        Reason.UNREADABLE_LINE,
        Reason.WRONG_SCORE,
        TableReason.BAD_CLOCK,
        Reason.BAD_BOT,
        Reason.REFEREED_GAMES_ONLY,
        SigningReason.BAD_PLAYER_KEY,
        SigningReason.UNCLEAR_SPELLING,
        SigningReason.CUT_MISMATCH,
    ],
    StatusCode.ABORTED: [ServiceReason.STALE_STATE],
    StatusCode.UNAUTHENTICATED: [ServiceReason.BAD_API_KEY],
    StatusCode.PERMISSION_DENIED: [
        ServiceReason.BAD_TOKEN,
        ServiceReason.NOT_PERMITTED,
        ServiceReason.FOREIGN_ORIGIN,
        SigningReason.UNSIGNED_ACTION,
        SigningReason.WRONG_SIGNATURE,
        SigningReason.WRONG_PLAYER_KEY,
        TableReason.HINT_FORBIDDEN,
    ],
    StatusCode.NOT_FOUND: [ServiceReason.UNKNOWN_GAME, ServiceReason.GAME_ARCHIVED],
    StatusCode.ALREADY_EXISTS: [ServiceReason.REQUEST_ID_REUSED],
    StatusCode.RESOURCE_EXHAUSTED: [Reason.LIMIT_EXCEEDED, ServiceReason.OVERLOADED],
    StatusCode.DATA_LOSS: [ServiceReason.LOG_LOST_ENTRIES],
    StatusCode.UNAVAILABLE: [
        ServiceReason.LOG_UNAVAILABLE,
        ServiceReason.SHUTTING_DOWN,
        ServiceReason.LEDGER_BEHIND,
    ],
    StatusCode.UNIMPLEMENTED: [ServiceReason.UNSUPPORTED_CALL],
    StatusCode.DEADLINE_EXCEEDED: [ServiceReason.DEADLINE_PASSED],
    StatusCode.INTERNAL: [ServiceReason.INTERNAL_ERROR, Reason.PLUGIN_FAULT],
}
_STATUSES: Final = {
    reason: status for status, reasons in _REASONS_BY_STATUS.items() for reason in reasons
}
_NUMBERS: Final = {name.removeprefix("REASON_"): value for name, value in errors_pb2.Reason.items()}

# The sentence travels twice in headers, once percent-encoded. Past 8 KiB in all, a client reports
# another status.
_MAX_SENTENCE_BYTES: Final = 1024


def status_of(reason: Enum) -> StatusCode:
    """Whatever is not listed is against the rules of a game."""
    return _STATUSES.get(reason, StatusCode.FAILED_PRECONDITION)


def sentence_of(refusal: Refusal) -> str:
    return refusal.message.encode()[:_MAX_SENTENCE_BYTES].decode(errors="ignore")


def error_info_of(refusal: Refusal) -> error_details_pb2.ErrorInfo:
    return error_details_pb2.ErrorInfo(reason=refusal.code, domain="tablewright")


def trailers_of(refusal: Refusal) -> tuple[tuple[str, bytes]]:
    status = status_pb2.Status(
        code=status_of(refusal.reason).value[0], message=sentence_of(refusal)
    )
    status.details.add().Pack(error_info_of(refusal))
    return (("grpc-status-details-bin", status.SerializeToString()),)


def refused_result(refusal: Refusal) -> bytes:
    """An encoded `ApplyResult`."""
    is_listed = refusal.code in _NUMBERS
    message = errors_pb2.Refusal(
        code=status_of(refusal.reason).value[0],
        reason=_NUMBERS[refusal.code if is_listed else refusal.reason.name],
        message=sentence_of(refusal),
        plugin_reason="" if is_listed else refusal.code,
    )
    return referee_pb2.ApplyResult(refusal=message).SerializeToString()
