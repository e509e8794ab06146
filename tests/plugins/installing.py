"""Installing plug-ins for one test, or for one process, without touching the environment."""

import os
import sys
from contextlib import contextmanager

from tablewright.engine.rulesets import forget_plugins
from tests.programs import ROOT

HEARTS_SOURCE = ROOT / "service/examples/hearts"


def install(folder, games, package="some-games"):
    """Write the metadata that pip would. `games` maps names to `module:attribute`."""
    metadata = folder / f"{package.replace('-', '_')}-1.0.dist-info"
    metadata.mkdir(parents=True, exist_ok=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    lines = ["[tablewright.games]", *(f"{name} = {target}" for name, target in games.items())]
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    return [folder, ROOT]


def install_hearts(folder):
    install(folder, {"hearts": "tablewright_hearts:Hearts"}, "tablewright-hearts")
    return [folder, HEARTS_SOURCE]


def python_path(folders):
    """The value of PYTHONPATH under which another process finds what was installed."""
    return os.pathsep.join(map(str, folders))


@contextmanager
def in_this_process(folders):
    before = sys.path.copy()
    sys.path[:0] = map(str, folders)
    forget_plugins()
    try:
        yield
    finally:
        sys.path[:] = before
        forget_plugins()
