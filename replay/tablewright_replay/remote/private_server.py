"""A `tablewright serve` of one's own, on a free loopback port.

The child holds the reading end of a pipe from its parent. However the parent ends, the pipe closes,
and the child stops.
"""

import os
import re
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Final, NoReturn

from tablewright.facade.audit import open_log
from tablewright.facade.commands import (
    FOLDER_VARIABLE,
    LogError,
    has_tracebacks,
    log_location,
    note_secrets,
)
from tablewright_replay.errors import BadInput

_GRACE_SECONDS: Final = 2
_LISTENING: Final = re.compile(rb"listening on (\S+)")
_WEB_TABLE: Final = re.compile(rb"the web table: (\S+)")


@dataclass(frozen=True)
class PrivateServer:
    address: str
    url: str | None
    """The web table's, if one was asked for."""
    _child: subprocess.Popen[bytes]
    _complaints: IO[bytes]

    def serve_until_interrupted(self) -> NoReturn:
        raise BadInput(f"The server has stopped: {_cause_of_end(self._child, self._complaints)}")


@contextmanager
def private_server(data: Path, *, web: bool = False) -> Iterator[PrivateServer]:
    """Serve from a data folder until the block ends."""
    # The variables are the settings of the user's real server: its port, its keys, its database.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("TABLEWRIGHT_") or name in ("TABLEWRIGHT_PURE", FOLDER_VARIABLE)
    }
    folder = data.absolute()  # So that a `~` which is meant as it is written stays so.
    settings = [f"--data={folder}", "--port=0", f"--grace={_GRACE_SECONDS}", "--verbosity=error"]
    settings.append("--timeout-grace=0")  # No player is waiting to reconnect.
    if web:
        settings.append("--http-port=0")
    with (
        tempfile.TemporaryFile() as complaints,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, "serve", *settings],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent, which may still need to call.
        ) as child,
    ):
        assert child.stdin is not None
        assert child.stdout is not None
        try:
            address = _announced(_LISTENING, child, complaints)
            url = _announced(_WEB_TABLE, child, complaints) if web else None
            threading.Thread(
                target=_drain, args=[os.dup(child.stdout.fileno())], daemon=True
            ).start()
            yield PrivateServer(address, url, child, complaints)
        finally:
            child.stdin.close()
            child.wait()
            if has_tracebacks() and _may_have_running_games(folder):
                note_secrets()


def _may_have_running_games(data: Path) -> bool:
    """The server moves the bots of every game in its log, and other people may be playing some."""
    try:
        with open_log(log_location(data, None, None), writable=False) as store:
            return any(store.catalogue.games(running_only=True))
    except LogError:
        return True


def _announced(
    what: re.Pattern[bytes], child: subprocess.Popen[bytes], complaints: IO[bytes]
) -> str:
    assert child.stdout is not None
    found = next(filter(None, map(what.search, child.stdout)), None)  # A plug-in may print too.
    if found is None:
        raise BadInput(f"The server did not start: {_cause_of_end(child, complaints)}")
    return found[1].decode()


def _cause_of_end(child: subprocess.Popen[bytes], complaints: IO[bytes]) -> str:
    """It waits for that end."""
    child.wait()
    complaints.seek(0)
    lines = complaints.read().decode(errors="replace").splitlines()
    return lines[-1].removeprefix("Error: ") if lines else "it gave no cause."


def _drain(pipe: int) -> None:
    """A child that filled its pipe would hang."""
    with open(pipe, "rb", buffering=0) as output:
        while output.read(2**16):
            pass


def _stop_after_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS * 5)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_stop_after_parent, daemon=True).start()
    runpy.run_module("tablewright", run_name="__main__")
