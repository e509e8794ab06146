"""Deadlines, and repeating the identical call while its outcome is unknown."""

import random
from dataclasses import dataclass
from time import monotonic
from typing import Any, Final

from google.protobuf.message import Message
from grpc import StatusCode

from tablewright_client._errors import TablewrightError, Unavailable, cut_off
from tablewright_client._steps import Attempt, Pause, Plan

_FIRST_WAIT: Final = 0.05
_LONGEST_WAIT: Final = 2.0
# The `random` module's own generator is the program's, which may have seeded it.
_JITTER: Final = random.SystemRandom()
_NO_ANSWER: Final = (StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED)
_BROKEN_OFF: Final = (StatusCode.CANCELLED, StatusCode.INTERNAL, StatusCode.UNKNOWN)
"""With no reason, these come from a connection or a proxy that broke in the middle of a call."""


@dataclass(frozen=True)
class Retry:
    """The client's `timeout` and `retry_for`."""

    timeout: float
    retry_for: float

    def __post_init__(self) -> None:
        # gRPC reads a deadline beyond its clock's range as one that has passed.
        if not 0 < self.timeout <= 86_400:
            raise ValueError(
                f"timeout must be over 0 seconds and at most a day, not {self.timeout}."
            )
        if not self.retry_for >= 0:
            raise ValueError(f"retry_for must be 0 seconds or more, not {self.retry_for}.")


def may_repeat(error: TablewrightError) -> bool:
    if error.code in _NO_ANSWER or error.reason == "OVERLOADED":
        return True
    return error.code in _BROKEN_OFF and not error.reason


class Attempts:
    """The waits between the attempts of one call."""

    def __init__(self, retry_for: float) -> None:
        self._last_start = monotonic() + retry_for
        self._wait = _FIRST_WAIT
        self._failed = 0

    def pause_after(self, error: TablewrightError) -> Pause:
        """Raise, unless the call is to be repeated."""
        if not may_repeat(error):
            raise error
        self._failed += 1
        seconds = self._wait * _JITTER.uniform(0.5, 1)
        self._wait = min(self._wait * 2, _LONGEST_WAIT)
        if monotonic() + seconds > self._last_start:
            raise self.given_up(error)
        return Pause(seconds)

    def given_up(self, error: TablewrightError) -> Unavailable:
        attempts = "1 attempt" if self._failed == 1 else f"{self._failed} attempts"
        message = f"The outcome is unknown after {attempts}: {error.message}"
        return Unavailable(error.code, error.reason, message)


def attempt(retry: Retry, method: str, request: Message) -> Plan[Any]:
    """The reply, or the error."""
    return (yield Attempt(method, request, retry.timeout)) or cut_off("reply")


def call(retry: Retry, method: str, request: Message) -> Plan[Any]:
    attempts = Attempts(retry.retry_for)
    while True:
        reply = yield from attempt(retry, method, request)
        if not isinstance(reply, TablewrightError):
            return reply
        yield attempts.pause_after(reply)
