"""The typed errors, and how a gRPC status, a batch's item or the engine's refusal becomes one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final

from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from tablewright.v1 import errors_pb2

if TYPE_CHECKING:
    from tablewright.games import refusal as rules


class TablewrightError(Exception):
    """A call that failed.

    `reason` is a name from errors.proto, such as "MUST_FOLLOW_SUIT", a plug-in's own code, or a name
    that a later server has added. It is empty if the failure came from a proxy or the network.
    """

    def __init__(self, code: StatusCode, reason: str, message: str) -> None:
        super().__init__(code, reason, message)
        self.code = code
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return f"{self.reason or self.code.name}: {self.message}"


class Unavailable(TablewrightError):
    """The retries ran out, so the call may or may not have taken effect. Repeat it, or catch up.

    `code` and `reason` are those of the last attempt.
    """


class ServerFault(TablewrightError):
    """Any other status: a fault in the server or a plug-in, or what answers is not Tablewright."""


class Refusal(TablewrightError):
    """The call was turned down, and changed nothing."""


class InvalidRequest(Refusal):
    """INVALID_ARGUMENT: an unreadable action, an impossible state, an unknown table rule."""


class IllegalAction(Refusal):
    """FAILED_PRECONDITION: against the rules, or not possible now."""


class StaleState(Refusal):
    """ABORTED: the game has moved on. Call `catch_up`, and choose again."""


class Unauthenticated(Refusal):
    """UNAUTHENTICATED: no valid API key."""


class PermissionDenied(Refusal):
    """PERMISSION_DENIED: the token is not this game's, has been replaced, or may not do this."""


class NotFound(Refusal):
    """NOT_FOUND: the log has no such game."""


class AlreadyExists(Refusal):
    """ALREADY_EXISTS: the request id has been used with other arguments."""


class LimitExceeded(Refusal):
    """RESOURCE_EXHAUSTED: past a fixed limit."""


class DataLoss(Refusal):
    """DATA_LOSS: the log has lost entries, or has others in their place. Keep the receipt."""


_TYPES: Final[dict[StatusCode, type[TablewrightError]]] = {
    StatusCode.INVALID_ARGUMENT: InvalidRequest,
    StatusCode.FAILED_PRECONDITION: IllegalAction,
    StatusCode.ABORTED: StaleState,
    StatusCode.UNAUTHENTICATED: Unauthenticated,
    StatusCode.PERMISSION_DENIED: PermissionDenied,
    StatusCode.NOT_FOUND: NotFound,
    StatusCode.ALREADY_EXISTS: AlreadyExists,
    StatusCode.RESOURCE_EXHAUSTED: LimitExceeded,
    StatusCode.DATA_LOSS: DataLoss,
}
_CODES: Final = {code.value[0]: code for code in StatusCode}
_REASONS: Final = {
    number: name.removeprefix("REASON_") for name, number in errors_pb2.Reason.items() if number
}


def _error(code: StatusCode, reason: str, message: str) -> TablewrightError:
    return _TYPES.get(code, ServerFault)(code, reason, message)


def from_status(failure: Any) -> TablewrightError:
    """`failure` is the RpcError of either kind of channel."""
    reason = _reason_in(failure.trailing_metadata() or ())
    return _error(failure.code(), reason, failure.details() or "The call failed.")


def _reason_in(trailers: Iterable[tuple[str, Any]]) -> str:
    info = error_details_pb2.ErrorInfo()
    try:
        for name, value in trailers:
            if name == "grpc-status-details-bin":
                for detail in status_pb2.Status.FromString(value).details:
                    if detail.Unpack(info) and info.domain == "tablewright":
                        return str(info.reason)
    except DecodeError:
        pass  # The status and its sentence still stand.
    return ""


def from_item(refusal: errors_pb2.Refusal) -> TablewrightError:
    """A batch gives a reason by number, so one that this release does not know has no name."""
    code = _CODES.get(refusal.code, StatusCode.UNKNOWN)
    reason = refusal.plugin_reason or _REASONS.get(refusal.reason, str(refusal.reason or ""))
    return _error(code, reason, refusal.message)


def from_rules(refusal: "rules.Refusal") -> TablewrightError:
    """The error that a server would have given. errors.proto numbers the malformed first."""
    listed = errors_pb2.Reason.Value(f"REASON_{refusal.reason.name}")
    if listed == errors_pb2.REASON_PLUGIN_FAULT:
        code = StatusCode.INTERNAL
    elif listed == errors_pb2.REASON_LIMIT_EXCEEDED:
        code = StatusCode.RESOURCE_EXHAUSTED
    elif listed < errors_pb2.REASON_GAME_OVER:
        code = StatusCode.INVALID_ARGUMENT
    else:
        code = StatusCode.FAILED_PRECONDITION
    return _error(code, refusal.code, refusal.message)


def cut_off(what: str) -> TablewrightError:
    """A proxy can end a call with OK before all of its reply has come."""
    return TablewrightError(StatusCode.UNAVAILABLE, "", f"The {what} was cut off.")


def closed() -> TablewrightError:
    return Unavailable(StatusCode.CANCELLED, "", "The client is closed.")
