"""A refusal as the Connect protocol sends it."""

from base64 import b64encode
from typing import Any, Final

from grpc import StatusCode

from tablewright.games.refusal import Refusal
from tablewright.server.calls.statuses import error_info_of, sentence_of, status_of

_HTTP_STATUSES: Final = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ABORTED: 409,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.DATA_LOSS: 500,
    StatusCode.INTERNAL: 500,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}


def http_status_of(refusal: Refusal) -> int:
    return _HTTP_STATUSES[status_of(refusal.reason)]


def error_of(refusal: Refusal) -> dict[str, Any]:
    """Connect's clients pass over `reason`. It is there for those who read the JSON themselves."""
    info = error_info_of(refusal)
    detail = {
        "type": info.DESCRIPTOR.full_name,
        "value": b64encode(info.SerializeToString()).decode().rstrip("="),
        "debug": {"reason": info.reason, "domain": info.domain},
    }
    return {
        "code": status_of(refusal.reason).name.lower(),
        "reason": refusal.code,
        "message": sentence_of(refusal),
        "details": [detail],
    }
