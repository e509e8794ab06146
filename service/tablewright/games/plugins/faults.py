"""Containing a plug-in's exceptions, and its endless loops."""

from contextlib import AbstractContextManager
from types import TracebackType
from typing import Final

from tablewright.games.plugins.data import BadData
from tablewright.games.refusal import Reason, Refusal
from tablewright.processes.time_limit import TookTooLong, time_limit
from tablewright.tracebacks import keep_traceback


class BrokenPromise(Exception):
    """A plug-in has returned what its interface forbids. The message quotes nothing hidden."""


class Contained:
    """Turns whatever a plug-in raises into a refusal, whose cause it is.

    The caller is told only the exception's type, since its text may name a hidden card. A local
    command shows its traceback too.
    """

    def __init__(self, title: str, doing: str) -> None:
        self._title = title
        self._doing = doing

    def __enter__(self) -> None:
        _UNDER_WAY.append(self)

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        _UNDER_WAY.pop()
        if error is None:
            return
        failure = f"The plug-in for {self._title} failed to {self._doing}"
        if isinstance(error, Refusal):
            # What a plug-in raises on a state is first taken for the state's fault.
            if error.reason is Reason.IMPOSSIBLE_STATE and error.__cause__ is not None:
                keep_traceback(failure, error.__cause__, is_quoted=True)
        elif isinstance(error, Exception | SystemExit | TookTooLong):
            is_ours = isinstance(error, BrokenPromise | BadData | TookTooLong)
            keep_traceback(failure, error, is_quoted=is_ours)
            cause = str(error) if is_ours else f"it raised {type(error).__name__}"
            raise Refusal(Reason.PLUGIN_FAULT, f"{failure}: {cause}.") from error


_UNDER_WAY: Final[list[Contained]] = []


def limited_to(seconds: float) -> AbstractContextManager[None]:
    """In the main thread, interrupt any one call into a plug-in that takes longer."""
    return time_limit(seconds, lambda: next(iter(_UNDER_WAY), None))
