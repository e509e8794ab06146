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
API_KEY_FILE_NAME: Final = "api-key"

_START_OF_KEYS: Final = re.compile(rf'\s*{{\s*"format"\s*:\s*"{KEYS_FORMAT}"')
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
    if _holds_secret_keys(unchecked_text(io.BytesIO(content), content).read()):
        return "a server's secret key file"
    if path.name == API_KEY_FILE_NAME:
        return "a server's API key"
    # Path.exists would raise for a URL that is too long to be a name.
    if any(os.path.exists(each) and path.samefile(each) for each in inputs):  # noqa: PTH110
        return "a file that this command reads"
    return None


def _holds_secret_keys(text: str) -> bool:
    try:
        return bool(json.loads(text)["format"] == KEYS_FORMAT)
    except (ValueError, LookupError, TypeError, RecursionError):
        return _START_OF_KEYS.match(text) is not None  # Damaged, but its secrets may yet be saved.


def _start_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(2**20)
