"""Installing the programs that Tablewright is measured beside."""

import shutil
import subprocess
import sys
from importlib import invalidate_caches, metadata
from pathlib import Path

import click

HERE = Path(__file__).parent
BOARDGAME = HERE / "boardgame"


def install_libraries():
    wanted = [line.split("==") for line in (HERE / "requirements.txt").read_text().split()]
    if any(_version(name) != version for name, version in wanted):
        _run(sys.executable, "-m", "pip", "install", "--quiet", "-r", HERE / "requirements.txt")
        invalidate_caches()


def install():
    install_libraries()
    if not (BOARDGAME / "node_modules/.package-lock.json").exists():
        if shutil.which("npm") is None:
            raise click.ClickException("The benchmark needs Node.js and npm, for boardgame.io.")
        _run("npm", "ci", "--silent", "--ignore-scripts", "--no-audit", "--no-fund", cwd=BOARDGAME)


def _version(name):
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _run(*command, **options):
    click.echo("Installing the peers...", err=True)
    subprocess.run(command, check=True, stdout=sys.stderr, **options)
