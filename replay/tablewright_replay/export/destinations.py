"""Where an export goes. A file appears whole or not at all, and replaces another only on request."""

import filecmp
import os
import secrets
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Final

from tablewright_replay.errors import BadInput
from tablewright_replay.export.joining import Joiner
from tablewright_replay.output.overwriting import check_output

STANDARD_OUTPUT: Final = ("-", "/dev/stdout")


@dataclass(frozen=True)
class OutputSettings:
    force: bool
    secret: bool = False
    """Whether files are for their owner's eyes only."""
    sources: Sequence[str] = ()
    joiner: Callable[[BinaryIO], Joiner] = Joiner


class Destination(ABC):
    @abstractmethod
    def write(self, file_name: str, content: bytes) -> str | None:
        """Take one game, and return its path unless it goes to a stream."""

    def finish(self, *, is_whole: bool) -> None:
        """Called if all went well enough to keep what was written."""
        return

    def close(self) -> None:
        return


def open_destination(output: str | None, settings: OutputSettings) -> Destination:
    if output is None or output in STANDARD_OUTPUT:
        return _Stream(sys.stdout.buffer, settings)
    path = Path(output)
    if path.is_dir() or output.endswith(("/", os.sep)):
        return _Folder(path, settings)
    return _open_file(path, settings)


def save_file(path: Path, content: bytes, settings: OutputSettings) -> None:
    with closing(_open_file(path, settings)) as file:
        file.write(path.name, content)
        file.finish(is_whole=True)


def _open_file(path: Path, settings: OutputSettings) -> Destination:
    if path.exists() and not path.is_file():
        return _Device(path.open("wb"), settings)
    return _File(path, settings)


class _Stream(Destination):
    def __init__(self, stream: BinaryIO, settings: OutputSettings) -> None:
        self._stream = stream
        self._settings = settings
        self._joiner = settings.joiner(stream)

    def write(self, file_name: str, content: bytes) -> str | None:
        self._joiner.add(content)
        return None

    def finish(self, *, is_whole: bool) -> None:
        self._joiner.finish()

    def close(self) -> None:
        self._joiner.close()


class _Device(_Stream):
    """A named pipe, say, which cannot be replaced as a file is."""

    def close(self) -> None:
        super().close()
        self._stream.close()


class _File(_Stream):
    def __init__(self, path: Path, settings: OutputSettings) -> None:
        check_output(path, settings.sources)
        self._path = path
        self._draft = path.resolve().with_name(f".tablewright-{secrets.token_hex(8)}")
        mode = 0o600 if settings.secret else 0o666
        try:
            descriptor = os.open(self._draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        except OSError as error:
            raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
        super().__init__(os.fdopen(descriptor, "wb"), settings)

    def write(self, file_name: str, content: bytes) -> str:
        super().write(file_name, content)
        return str(self._path)

    def finish(self, *, is_whole: bool) -> None:
        super().finish(is_whole=is_whole)
        self._stream.flush()
        os.fsync(self._stream.fileno())
        target = self._path.resolve()
        try:
            target.touch(exist_ok=False)
        except FileExistsError:
            if filecmp.cmp(self._draft, target, shallow=False):
                if self._settings.secret:
                    target.chmod(0o600)
                return
            if not self._settings.force:
                raise BadInput(f"{self._path} exists, and differs. --force replaces it.") from None
            if not is_whole:
                raise BadInput(
                    f"{self._path} is kept as it was: this export is not whole."
                ) from None
        self._draft.replace(target)

    def close(self) -> None:
        super().close()
        self._draft.unlink(missing_ok=True)
        self._stream.close()


class _Folder(Destination):
    def __init__(self, path: Path, settings: OutputSettings) -> None:
        self._path = path
        self._settings = settings

    def write(self, file_name: str, content: bytes) -> str:
        self._path.mkdir(parents=True, exist_ok=True)
        save_file(self._path / file_name, content, self._settings)
        return str(self._path / file_name)
