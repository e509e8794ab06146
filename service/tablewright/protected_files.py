"""The files that no command's output may replace, even with --force: they cannot be made again."""

import errno
import io
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from tablewright.command_line.text_files import unchecked_text

KEYS_FORMAT: Final = "tablewright-keys"
PLAYER_KEY_FORMAT: Final = "tablewright-player-key"
API_KEY_FILE_NAME: Final = "api-key"

_KEY_FILES: Final = {
    KEYS_FORMAT: "a server's secret key file",
    PLAYER_KEY_FORMAT: "a player's key file",
}
_FIRST_FORMAT: Final = re.compile(r'\s*{[^{}]*?"format"\s*:\s*"([^"]*)"')
_SIDE_FILE: Final = re.compile(r"(.+)-(?:wal|shm|journal)", re.DOTALL)
_SQLITE_MAGICS: Final = (b"SQLite format 3\0", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")
"""Of a database, and of its write-ahead log in each byte order."""


def check_replaceable(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Raise an OSError that fits "Cannot write PATH: ...", if it is keys, a database or an input."""
    try:
        kind = _protected_kind(Path(os.path.realpath(path)), inputs)
    except OSError as error:
        cause = f"it cannot be checked for secret keys or a log ({error.strerror})"
        raise OSError(error.errno, cause, str(path)) from None
    if kind is not None:
        raise PermissionError(errno.EPERM, f"it is {kind}, and is never replaced", str(path))


def _protected_kind(path: Path, inputs: Iterable[str | Path]) -> str | None:
    # Even one that is not there yet: SQLite would take ours for its own.
    side = _SIDE_FILE.fullmatch(path.name)
    if side and _start_of(path.with_name(side[1])).startswith(_SQLITE_MAGICS):
        return "part of a database, perhaps a log"
    if not path.is_file():
        return None
    content = _start_of(path)
    if content.startswith(_SQLITE_MAGICS):
        return "a database, perhaps a log"
    if kind := _KEY_FILES.get(_format_of(unchecked_text(io.BytesIO(content), content).read())):
        return kind
    if path.name == API_KEY_FILE_NAME:
        return "a server's API key"
    # Path.exists would raise for a URL that is too long to be a name.
    if any(os.path.exists(each) and path.samefile(each) for each in inputs):  # noqa: PTH110
        return "a file that this command reads"
    return None


def _format_of(text: str) -> str:
    try:
        return str(json.loads(text)["format"])
    except (ValueError, LookupError, TypeError, RecursionError):
        damaged = _FIRST_FORMAT.match(text)  # Its secrets may yet be saved.
        return "" if damaged is None else damaged[1]


def _start_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(2**20)
