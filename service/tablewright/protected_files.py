"""The files that nothing we write may replace, even on request: they cannot be made again."""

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

_MOST_BYTES: Final = 2**20
_START_OF_KEYS: Final = re.compile(rf'\s*{{\s*"format"\s*:\s*"{KEYS_FORMAT}"')
_SIDE_FILE: Final = re.compile(r"(.+)-(?:wal|shm|journal)", re.DOTALL)
_DATABASE_MAGIC: Final = b"SQLite format 3\0"
_JOURNAL_MAGICS: Final = (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83", b"\xd9\xd5\x05\xf9")


def check_replaceable(
    path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()
) -> None:
    """Raise an OSError if writing to `path` would destroy keys, a database or one of `inputs`.

    Its `filename` is the path, and its `strerror` fits "Cannot write PATH: ...".
    """
    try:
        kind = _protected_kind(Path(os.path.realpath(path)), inputs)
    except OSError as error:
        cause = f"it cannot be checked for secret keys or a log ({error.strerror})"
        raise OSError(error.errno, cause, os.fspath(path)) from None
    if kind is not None:
        raise PermissionError(errno.EPERM, f"it is {kind}, and is never replaced", os.fspath(path))


def _protected_kind(path: Path, inputs: Iterable[str | os.PathLike[str]]) -> str | None:
    # Even one that is not there yet: SQLite would take ours for its own.
    if (side := _SIDE_FILE.fullmatch(path.name)) and _is_database(path.with_name(side[1])):
        return "part of a database, perhaps a log"
    if not path.is_file():
        return None
    if _is_database(path):
        return "a database, perhaps a log"
    content = _start_of(path, _MOST_BYTES)
    if content.startswith(_JOURNAL_MAGICS):
        return "part of a database, perhaps a log"
    if _holds_secret_keys(content):
        return "a server's secret key file"
    if path.name == API_KEY_FILE_NAME:
        return "a server's API key"
    if any(Path(each).exists() and path.samefile(each) for each in inputs):
        return "a file that this command reads"
    return None


def _is_database(path: Path) -> bool:
    """Closing a live database would drop this process's locks on it. Its journal bears none."""
    return path.is_file() and (
        any(_is_journal(Path(f"{path}-{kind}")) for kind in ("wal", "journal"))
        or _start_of(path, len(_DATABASE_MAGIC)) == _DATABASE_MAGIC
    )


def _is_journal(path: Path) -> bool:
    """A new journal is empty, or starts with zeros until it is synced."""
    # Path.is_file would raise for a name that the suffix has made too long.
    is_file = os.path.isfile(path)  # noqa: PTH113
    return is_file and _start_of(path, 4) in (b"", bytes(4), *_JOURNAL_MAGICS)


def _holds_secret_keys(content: bytes) -> bool:
    """A damaged key file counts too, since its secrets may yet be saved."""
    text = unchecked_text(io.BytesIO(content), content).read()
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return _START_OF_KEYS.match(text) is not None
    return isinstance(document, dict) and document.get("format") == KEYS_FORMAT


def _start_of(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)
