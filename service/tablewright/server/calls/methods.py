"""What a transport needs to know of a call, and what a call needs of a transport."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, Protocol, TypeVar

from google.protobuf.message import DecodeError, Message

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.keys.roles import Role
from tablewright.referee.signed_match import SignedMatch

Request = TypeVar("Request", bound=Message)


@dataclass(eq=False, repr=False, slots=True)
class CallInfo:
    """What is known about one call, for its handler and its log line."""

    method: str
    scope: bytes = b""
    """The hash of the caller's API key. Empty on a server without API keys."""
    trace_id: str | None = None
    owner: str = ""
    """The name of the caller's API key, if it has one."""
    is_guest: bool = False
    """Whether it lacks the API key, so that only its token can admit it."""
    guest: Role | None = None
    """The role as which it has been admitted, if it is a guest."""
    unread_bytes: int = 0
    """Of a long reply that is on its way."""
    unsealed: SignedMatch | None = None
    """A guest's state, which was opened to check its token."""
    game_id: str | None = None
    size: int = 0
    """The length of its request."""
    logged_as: str | None = None
    """What the operator is told of a refusal, if not its reason."""
    plugin_fault: Refusal | None = None
    """Why a part of its reply is left out. The operator is told of this in place of "OK"."""
    started: float = field(default_factory=perf_counter)


class Replies(Protocol):
    """Where a stream's encoded replies go."""

    async def accept(self) -> None:
        """Tell the caller that it is connected, ahead of the first reply."""

    def write(self, reply: bytes, /) -> Awaitable[None]: ...


@dataclass(frozen=True, slots=True)
class Unary:
    request_type: type[Message]
    handle: Callable[[Any, CallInfo], Awaitable[bytes]]


@dataclass(frozen=True, slots=True)
class Streamed:
    """One request, and many replies."""

    request_type: type[Message]
    handle: Callable[[Any, CallInfo, Replies], Awaitable[None]]


def parse(request_type: type[Request], data: object) -> Request:
    try:
        if isinstance(data, bytes):
            return request_type.FromString(data)
    except DecodeError:
        pass
    raise Refusal(
        Reason.MALFORMED_REQUEST,
        f"The request is no {request_type.__name__}: it is garbled or cut off.",
    )
