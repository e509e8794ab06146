"""The check that a command makes before it writes a file."""

from collections.abc import Iterable
from pathlib import Path

from tablewright.facade.commands import check_replaceable, given_files
from tablewright_replay.errors import BadInput


def check_output(path: Path, sources: Iterable[str] = ()) -> None:
    """Refuse to write over secret keys, a log, or a file that this command reads."""
    try:
        check_replaceable(path, [*sources, *given_files()])
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
