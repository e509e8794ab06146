"""Showing an author where a plug-in or a bot failed, whichever of a command's processes ran it.

A command names a private folder in the environment, and every process under it leaves a file there for
each place that has failed. The first to need the folder makes it. The command shows them as it ends, so
none can spoil a game in play. Outside a command, as in `serve`, nothing is kept.
"""

import json
import os
import secrets
import shutil
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from types import FrameType, TracebackType
from typing import Final

from tablewright.wording import safe

FOLDER_VARIABLE: Final = "TABLEWRIGHT_TRACEBACKS"

_NOT_THE_AUTHORS: Final = {"tablewright", "tablewright_replay", *sys.stdlib_module_names}
_MOST_FRAMES: Final = 40
_WITHHELD: Final = "(its text is left out, since it may name hidden cards)"
_SECRETS_MARK: Final = "secrets"


def keep_traceback(heading: str, error: BaseException, *, is_quoted: bool) -> None:
    """If the command's own message quotes the error, only a frame of the author's would add to it."""
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        return
    start = _from_the_authors_code(error.__traceback__)
    if start is None and is_quoted:
        return
    places = [
        f"{frame.f_code.co_filename}:{line}"
        for frame, line in traceback.walk_tb(start)
        if _is_the_authors(frame)
    ]
    kind = type(error).__name__
    file = Path(folder, sha256(ascii([kind, places[-1:] or heading]).encode()).hexdigest())
    with suppress(OSError):  # The fault itself must still be reported.
        if not file.with_suffix(".json").exists():
            file.parent.mkdir(0o700, exist_ok=True)
            whole = traceback.format_exception(type(error), error, start, -_MOST_FRAMES)
            frames = traceback.format_tb(start, -_MOST_FRAMES)
            # By way of a draft, since this process may be killed at any moment.
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps([heading, whole, [*frames, f"{kind} {_WITHHELD}"]]))
            draft.replace(file.with_suffix(".json"))


def _from_the_authors_code(entry: TracebackType | None) -> TracebackType | None:
    while entry is not None and not _is_the_authors(entry.tb_frame):
        entry = entry.tb_next
    return entry


def _is_the_authors(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _NOT_THE_AUTHORS


def note_secrets() -> None:
    """The command keeps some cards from its user, so it shows no exception's text."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        with suppress(OSError):  # Then no traceback can be kept either.
            Path(folder).mkdir(0o700, exist_ok=True)
            Path(folder, _SECRETS_MARK).touch()


def has_tracebacks() -> bool:
    folder = os.environ.get(FOLDER_VARIABLE)
    return bool(folder and any(Path(folder).glob("*.json")))


@contextmanager
def showing_tracebacks(show: Callable[[str], None]) -> Iterator[None]:
    """Once the block has ended, `show` gets the lines, which are safe for a terminal."""
    try:
        folder = Path(gettempdir(), f"tablewright-{secrets.token_hex(16)}")
    except OSError:  # A container may have nowhere to write, and a command must still work there.
        folder = None
    with keeping_in(str(folder or "")):
        try:
            yield
        finally:
            if folder is not None and folder.exists():
                lines = list(_lines(folder))
                shutil.rmtree(folder, ignore_errors=True)
                for line in lines:
                    show(safe(line))


@contextmanager
def keeping_in(folder: str) -> Iterator[None]:
    """With "", nothing is kept."""
    before = os.environ.get(FOLDER_VARIABLE)
    os.environ[FOLDER_VARIABLE] = folder
    try:
        yield
    finally:
        if before is None:
            del os.environ[FOLDER_VARIABLE]
        else:
            os.environ[FOLDER_VARIABLE] = before


def _lines(folder: Path) -> Iterator[str]:
    is_withheld = (folder / _SECRETS_MARK).exists()
    for file in sorted(folder.glob("*.json"), key=os.path.getmtime):
        heading, whole, bare = json.loads(file.read_text())
        yield f"{heading}:"
        # Indented, so that no text of an exception can pass for a line of the command's own.
        for line in "".join(bare if is_withheld else whole).rstrip("\n").split("\n"):
            yield f"  {line}"
