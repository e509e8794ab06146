"""What the client's logic asks of a transport.

The logic is written once, as plans: generators that yield a step and are sent its result. The blocking
and the asyncio client differ only in how they take a step. A step that fails gives its error as its
result.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from google.protobuf.message import Message

Result = TypeVar("Result")
Item = TypeVar("Item", bound=Message)


@dataclass(frozen=True)
class Attempt:
    """Make one attempt. The result is the reply or, if the method streams, the stream."""

    method: str
    request: Message = field(repr=False)
    timeout: float | None
    streams: bool = False


@dataclass(frozen=True)
class Read:
    """The result is the stream's next reply, or None at its end."""

    stream: Any


@dataclass(frozen=True)
class Pause:
    seconds: float


Step: TypeAlias = Attempt | Read | Pause
Plan: TypeAlias = Generator[Step, Any, Result]
SeriesPlan: TypeAlias = Generator[Step | Item, Any, None]
"""A message among its steps is for the caller: an update of a watch, or a game of a list or a feed."""
