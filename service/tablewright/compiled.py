"""Choosing between the modules that mypyc has compiled and their source.

A build is a folder of compiled modules, with a stamp that holds the hash of their source. A wheel's
build lies beside its source. `./run` keeps one for each hash in BUILDS, and never changes it. A process
takes the build of today's source, whole, or runs as plain Python.

setup.py loads this file alone, so it imports nothing from the project.
"""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parent
BUILDS = Path(sys.prefix, "compiled-rules")
SUFFIX = EXTENSION_SUFFIXES[0]
STAMP = f"compiled{SUFFIX}.stamp"
GROUP = "tablewright.rules"
"""mypyc puts all the code in one library of this name. Each module's own file only points to it."""

_PATTERNS = [
    "wire/*.py",
    "games/**/*.py",
    "engine/*.py",
    "sheets/*.py",
    "match/clock.py",
    "match/deeds.py",
    "match/match.py",
    "match/roster.py",
    "match/seating.py",
    "match/table_actions.py",
    "record/chain.py",
    "record/entries.py",
    "record/match_state.py",
    "record/player_signatures.py",
    "record/snapshots.py",
    "record/spellings.py",
    "log/rows.py",
    "checks/filing.py",
    "checks/playback.py",
    "referee/signed_match.py",
    "referee/keys/roles.py",
    "referee/keys/sealing.py",
    "referee/keys/signing.py",
    "referee/keys/tokens.py",
    "server/calls/deeds.py",
    "server/calls/open_games.py",
    "server/calls/updates.py",
    "server/http/json_*.py",
]
_IMPORT = re.compile(rb"from tablewright\.([\w.]+) import ")


def sources() -> list[Path]:
    """The modules to compile: the rules, and the rest of a move's path."""
    paths = [path for pattern in _PATTERNS for path in sorted(PACKAGE.glob(pattern))]
    return [path for path in paths if path.name != "__init__.py" and path.parent.name != "telling"]


def source_hash() -> str:
    """It covers the modules that these import too, since mypyc copies their constants."""
    texts = {_module_name(path): path.read_bytes() for path in sources()}
    digest = sha256(" ".join(texts).encode())
    for name in {name.decode() for text in texts.values() for name in _IMPORT.findall(text)}:
        if name not in texts and (path := _file_of(name, PACKAGE, ".py")).exists():
            texts[name] = path.read_bytes()
    for name in sorted(texts):
        digest.update(sha256(texts[name]).digest())
    return digest.hexdigest()


def _module_name(path: Path) -> str:
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts)


def _file_of(module_name: str, folder: Path, suffix: str) -> Path:
    return folder / (module_name.replace(".", "/") + suffix)


def _is_plain_wanted() -> bool:
    return os.environ.get("TABLEWRIGHT_PURE", "") not in ("", "0")


def obstacle() -> str | None:
    """Why the rules are not to be compiled here."""
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "").split()
    if _is_plain_wanted():
        return "TABLEWRIGHT_PURE is set"
    if compiler and not shutil.which(compiler[0]):
        return f"the C compiler {compiler[0]} is not installed"
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return "Python's C headers are not installed (python3-dev, on Debian and Ubuntu)"
    return None


def fresh_build() -> Path | None:
    """The build of the source as it now stands."""
    if _is_plain_wanted():
        return None
    wanted = source_hash()
    if (PACKAGE / STAMP).exists() and (PACKAGE / STAMP).read_text() == wanted:
        return PACKAGE
    return BUILDS / wanted if _hold(BUILDS / wanted / STAMP) else None


def _hold(stamp: Path) -> bool:
    """Keeps a build from being removed while this process lives, and may yet import from it."""
    try:
        held = os.open(stamp, os.O_RDONLY)
    except OSError:
        return False
    import fcntl  # Windows lacks it, and has no such builds.

    fcntl.flock(held, fcntl.LOCK_SH)
    return stamp.exists()


@cache
def _build_in_use() -> Path | None:
    return fresh_build()


def description() -> str:
    return "rules compiled with mypyc" if _build_in_use() else "rules in plain Python"


class _Finder:
    """Python by itself would take any compiled module that lies beside its source, however stale."""

    def __init__(self, compiled: dict[str, Path]) -> None:
        self._compiled = compiled

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith("tablewright.") or not path:
            return None
        if file := self._compiled.get(name.removeprefix("tablewright.")):
            return spec_from_file_location(name, file)
        return FileFinder(next(iter(path)), (SourceFileLoader, [".py"])).find_spec(name, target)


def choose_modules() -> None:
    compiled = {}
    if build := _build_in_use():
        library = f"{GROUP.removeprefix('tablewright.')}__mypyc"
        names = [library, *map(_module_name, sources())]
        compiled = {name: _file_of(name, build, SUFFIX) for name in names}
    sys.meta_path.insert(0, _Finder(compiled))
