"""`./run compile`: making the build of the rules that `tablewright/compiled.py` looks for.

A compile reads a copy of the source, writes to a scratch folder, and ends with one rename. So it may be
killed at any point, the source may be edited under it, and no file of a running server ever changes.
"""

import argparse
import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, Final

from tablewright.compiled import BUILDS, STAMP, SUFFIX, fresh_build, obstacle

ROOT: Final = Path(__file__).resolve().parent.parent
COMMAND: Final = [sys.executable, "-m", "scripts.compile_rules"]
BUILDS_KEPT: Final = 3
"""More than one, so that undoing an edit or going back to a branch needs no compile."""

_LOCK: Final = BUILDS / "lock"
_SCRATCH: Final = BUILDS / "scratch"
_FAILURE: Final = BUILDS / "failure.log"
_WHEEL_SOURCE: Final = [
    "pyproject.toml",
    "setup.py",
    "README.md",
    "service/tablewright",
    "replay/tablewright_replay",
    "clients/python/tablewright_client",
    "clients/web/tablewright_web",
]


def say(message: str) -> None:
    print(f"run: {message}", file=sys.stderr, flush=True)


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _open_lock() -> IO[str]:
    BUILDS.mkdir(exist_ok=True)
    return _LOCK.open("a")


def start_in_background() -> None:
    with _open_lock() as lock:
        if not _try_lock(lock):
            return
        if _FAILURE.exists():
            say(f"the last compile failed: see {_FAILURE}")
        say("compiling the rules in the background. Until the next start they run as plain Python")
        if os.fork() == 0:  # The child keeps the lock.
            try:
                _detach()
                _compile()
            finally:
                os._exit(0)


def _detach() -> None:
    """Leaves the caller's pipes, which a reader may wait on, and the reach of its Ctrl-C."""
    os.setpgid(0, 0)  # Not a new session: Linux may give each an equal share, however nice it is.
    os.nice(19)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)


def compile_and_wait() -> bool:
    with _open_lock() as lock:
        if not _try_lock(lock):
            say("waiting for the compile that is running")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if fresh_build():
            return True
        say("compiling the rules: a minute or two")
        if not _compile():
            sys.stderr.write(_FAILURE.read_text(errors="replace"))
            say("the rules did not compile")
        elif not fresh_build():
            say("the rules were edited during the compile, so it is out of date")
    return fresh_build() is not None


def _compile() -> bool:
    """The caller holds the lock."""
    shutil.rmtree(_SCRATCH, ignore_errors=True)
    _SCRATCH.mkdir(exist_ok=True)
    # A killed compile's children may still be writing, so each compile has a folder of its own.
    with tempfile.TemporaryDirectory(dir=_SCRATCH, ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        package = _install_a_copy(scratch)
        if not (package / STAMP).exists():
            (scratch / "log").replace(_FAILURE)
            return False
        _publish(package)
    _FAILURE.unlink(missing_ok=True)
    remove_old_builds(BUILDS)
    return True


def _install_a_copy(scratch: Path) -> Path:
    """pip builds it as it would a wheel, so mypy need not be in .venv."""
    source, target = scratch / "source", scratch / "installed"
    source.mkdir()
    for name in _WHEEL_SOURCE:
        if (ROOT / name).is_dir():
            leftovers = shutil.ignore_patterns(".*", "__pycache__", "*.so", "*.stamp")
            shutil.copytree(ROOT / name, source / name, ignore=leftovers)
        else:
            shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "--verbose", "--disable-pip-version-check"]
    with (scratch / "log").open("w") as log:
        subprocess.run(
            [*pip, "--no-input", "--no-deps", "--no-compile", "--target", str(target), str(source)],
            env={**os.environ, "TMPDIR": str(scratch)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    return target / "tablewright"


def _publish(package: Path) -> None:
    for path in [path for path in package.rglob("*") if path.is_file()]:
        if path.name.endswith((SUFFIX, STAMP)):
            with path.open("rb") as file:
                os.fsync(file.fileno())
        else:
            path.unlink()
    build = BUILDS / (package / STAMP).read_text()
    if not (build / STAMP).exists():
        shutil.rmtree(build, ignore_errors=True)
        package.rename(build)


def remove_old_builds(builds: Path) -> None:
    """All but the newest few, and those that a running process holds."""
    stamps = sorted(builds.glob(f"*/{STAMP}"), key=lambda stamp: stamp.stat().st_mtime)
    for stamp in stamps[:-BUILDS_KEPT]:
        with stamp.open("a") as held:
            if _try_lock(held):
                stamp.unlink()  # First, so that nobody takes what a kill here would leave.
                shutil.rmtree(stamp.parent)


def main() -> int:
    """It exits with 0 if the rules are compiled. Every start runs it, so it does not load click."""
    parser = argparse.ArgumentParser("./run compile", description="Compile the rules, and wait.")
    parser.add_argument("--background", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--if-possible", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if fresh_build():
        return 0
    if cause := obstacle():
        if not options.background:
            say(f"the rules stay plain Python, since {cause}")
        return 0 if options.if_possible else 1
    try:
        if options.background:
            start_in_background()
            return 1
        return 0 if compile_and_wait() else 1
    except OSError as error:
        say(f"cannot compile the rules: {error}")
        return 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
