"""Opening a source, whose kind is told from its first bytes and never from its name."""

import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Final

from tablewright.facade import audit
from tablewright.facade.commands import NotText, decode, unchecked_text
from tablewright_replay.errors import BadInput
from tablewright_replay.sources.records import RecordSource

MAX_SHEET_BYTES: Final = 32 * 2**20
MAX_PIPED_LOG_BYTES: Final = 2**30

_HEAD_BYTES: Final = 2**16
_OTHER_FORMATS: Final = {
    "tablewright-receipt": "a receipt. Give it with --receipt",
    "tablewright-public-keys": "a file of public keys. Give it with --public-key",
    "tablewright-player-key": "a player's secret key. Give it with --player-key",
    "tablewright-keys": "a server's secret keys",
}


@contextmanager
def open_source(location: str) -> Iterator[audit.Source]:
    """A file, a pipe, `-` for standard input, or a PostgreSQL URL. Nothing is changed or created."""
    with ExitStack() as stack:
        try:
            source = _open(location, stack)
        except FileNotFoundError:
            hint = " `--log none` keeps no games." if location == audit.NO_LOG else ""
            raise BadInput(f"There is no file {location}.{hint}") from None
        except OSError as error:
            raise BadInput(f"Cannot read {location}: {error.strerror}.") from None
        yield source


def _open(location: str, stack: ExitStack) -> audit.Source:
    if audit.is_postgres(location):
        store = stack.enter_context(audit.open_log(location, writable=False))
        return audit.LogSource(store.location, location, store)
    path = Path(location)
    if location == "-":
        if sys.stdin.closed:
            raise BadInput("Standard input can be read only once.")
        return _open_file("standard input", sys.stdin.buffer, None, stack)
    file = stack.enter_context(path.open("rb"))
    return _open_file(location, file, path if path.is_file() else None, stack)


def _open_file(name: str, raw: Any, path: Path | None, stack: ExitStack) -> audit.Source:
    """`path` is None for a pipe."""
    file = io.BufferedReader(raw, _HEAD_BYTES)  # A pipe cannot be rewound, but this can look ahead.
    head = file.peek()
    if not head:
        raise BadInput(f"{name} is empty.")
    if head.startswith(audit.MAGIC):
        if path is None:
            path = _save_piped_log(name, file, stack)
        else:
            file.close()  # Closing it later would drop SQLite's locks on the file.
        store = stack.enter_context(audit.open_log(str(path), writable=False))
        return audit.LogSource(name, str(path.resolve()), store)
    text = unchecked_text(io.BytesIO(head), head).read().lstrip()
    if _is_record(text):
        return RecordSource(name, unchecked_text(file, head))
    if text.startswith("{"):
        for other, description in _OTHER_FORMATS.items():
            if f'"{other}"' in text:
                raise BadInput(f"{name} holds no game: it is {description}.")
    return _read_sheet(name, file, path)


def _is_record(head: str) -> bool:
    """Even one that is wrapped in other text, so that the error can say so."""
    lines = [head, *head.split("\n")]
    return any(
        line.lstrip("[ \t\n").startswith("{") and f'"{audit.json_lines.FORMAT}"' in line
        for line in lines
    )


def _read_sheet(name: str, file: BinaryIO, path: Path | None) -> audit.SheetSource:
    if path is None or path.stat().st_size <= MAX_SHEET_BYTES:
        data = file.read(MAX_SHEET_BYTES + 1)
        if len(data) <= MAX_SHEET_BYTES:
            try:
                return audit.SheetSource(name, decode(data))
            except NotText as error:
                raise BadInput(f"Cannot read {name} as a sheet, record or log: {error}.") from None
    raise BadInput(
        f"{name} is no record or log, and a score sheet has at most {MAX_SHEET_BYTES // 2**20} MiB."
    )


def _save_piped_log(name: str, file: BinaryIO, stack: ExitStack) -> Path:
    """SQLite cannot read a pipe."""
    path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "piped.sqlite")
    with path.open("wb") as copy:
        while block := file.read(2**20):
            if copy.tell() + len(block) > MAX_PIPED_LOG_BYTES:
                raise BadInput(f"{name} is too large a log for a pipe. Give its path instead.")
            copy.write(block)
    return path
