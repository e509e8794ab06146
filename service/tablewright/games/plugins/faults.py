"""Containing a plug-in's exceptions."""

from types import TracebackType

from tablewright.games.plugins.data import BadData
from tablewright.games.refusal import Reason, Refusal


class BrokenPromise(Exception):
    """A plug-in has returned what its interface forbids. The message quotes nothing hidden."""


class Contained:
    """Turns whatever a plug-in raises into a refusal, whose cause it is.

    The caller is told only the exception's type, since its text may name a hidden card.
    """

    def __init__(self, title: str, doing: str) -> None:
        self._title = title
        self._doing = doing

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, Exception | SystemExit) and not isinstance(error, Refusal):
            is_ours = isinstance(error, BrokenPromise | BadData)
            cause = str(error) if is_ours else f"it raised {type(error).__name__}"
            raise Refusal(
                Reason.PLUGIN_FAULT,
                f"The plug-in for {self._title} failed to {self._doing}: {cause}.",
            ) from error
