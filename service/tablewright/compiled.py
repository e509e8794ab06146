"""Choosing between the modules that mypyc has compiled and their source.

A build leaves a stamp with the hash of the source that it compiled. Python prefers a compiled module,
so unless the stamp is true of today's source, this hides them all. setup.py loads this file alone, so
it imports nothing from the project.
"""

import os
import sys
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parent
STAMP = f"compiled{EXTENSION_SUFFIXES[0]}.stamp"

_PATTERNS = [
    "games/**/*.py",
    "engine/*.py",
    "log/chain.py",
    "log/entries.py",
    "log/match.py",
    "log/verification.py",
    "referee/roles.py",
    "referee/sealing.py",
    "referee/signed_match.py",
    "referee/signing.py",
    "referee/tokens.py",
    "server/open_games.py",
    "server/updates.py",
]


@cache
def sources() -> list[Path]:
    """The modules to compile: the rules, and the rest of a move's path."""
    paths = [path for pattern in _PATTERNS for path in sorted(PACKAGE.glob(pattern))]
    return [path for path in paths if path.name != "__init__.py"]


def source_hash() -> str:
    return sha256(b"".join(sha256(path.read_bytes()).digest() for path in sources())).hexdigest()


def is_fresh() -> bool:
    stamp = PACKAGE / STAMP
    return stamp.exists() and stamp.read_text() == source_hash()


@cache
def in_use() -> bool:
    return os.environ.get("TABLEWRIGHT_PURE", "") in ("", "0") and is_fresh()


def description() -> str:
    return "rules compiled with mypyc" if in_use() else "rules in plain Python"


class _SourceOnly:
    def __init__(self, compiled: set[str]) -> None:
        self._compiled = compiled

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith("tablewright.") or name in self._compiled or not path:
            return None
        return FileFinder(next(iter(path)), (SourceFileLoader, [".py"])).find_spec(name, target)


def hide_if_stale() -> None:
    """Also hides what an earlier build compiled and this one has not."""
    paths = [path.relative_to(PACKAGE.parent) for path in sources()] if in_use() else []
    sys.meta_path.insert(0, _SourceOnly({".".join(path.with_suffix("").parts) for path in paths}))
