"""Finding the outside programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
_FOLDERS = [
    ROOT / ".tools/bin",
    ROOT / ".tools/conda/bin",
    *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
    *Path("/usr/lib").glob("*/webkit2gtk-4.1"),
    Path("/usr/sbin"),
]


def require(*names):
    """The path of the first of these programs that is installed. CI skips nothing."""
    path = os.pathsep.join([*map(str, _FOLDERS), os.environ.get("PATH", "")])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop(f"{names[0]} is not installed")
