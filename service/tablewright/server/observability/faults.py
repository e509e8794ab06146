"""What the operator is told of a bug. An exception's text could hold a card or a key, so never that."""

import traceback
from pathlib import Path

from tablewright.games.refusal import Refusal


class FaultTrace(Exception):
    """An exception's type and places. It can stand for one that was raised in another process."""

    def __init__(self, kind: str, places: list[str]) -> None:
        super().__init__(kind, places)
        self.kind = kind
        self.places = places


def trace_of(error: BaseException) -> FaultTrace:
    """A refusal is followed back to what the plug-in raised."""
    while isinstance(error, Refusal) and (cause := error.__cause__ or error.__context__):
        error = cause
    if isinstance(error, FaultTrace):
        return error
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
    return FaultTrace(type(error).__name__, places)
