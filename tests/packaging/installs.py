"""What the tests of each way to install have in common."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

from tests.http_port.connect import Caller
from tests.programs import ROOT
from tests.servers import Server, clean_environment

WEB = "clients/web/tablewright_web"


def project_files():
    """The files that a commit of the work tree would hold."""
    listed = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT, text=True
    )
    return [name for name in listed.split("\0") if (ROOT / name).is_file()]


def copy_project(folder, names=None):
    for name in names or project_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder


def commit_all(folder):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in ("init --quiet", "add --all", "commit --quiet --no-gpg-sign --message=All"):
        subprocess.run([*git, *command.split()], cwd=folder, check=True)
    return folder


def run(*command, cwd, **variables):
    """Run a command that must succeed, away from the checkout and the developer's own data."""
    environment = clean_environment(**{"XDG_DATA_HOME": cwd, "TABLEWRIGHT_PURE": 0} | variables)
    environment.pop("PYTHONPATH", None)
    done = subprocess.run(
        [*map(os.fspath, command)], cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def check_demo(programs, folder):
    shown = run(programs / "tablewright", "demo", cwd=folder).stdout
    assert "Pepper" in shown
    assert "Ginny-O" in shown


def web_files():
    """The web table's files, by their paths in its package."""
    names = [Path(name) for name in project_files() if not name.endswith(".py")]
    paths = {name.relative_to(WEB).as_posix() for name in names if name.is_relative_to(WEB)}
    assert "index.html" in paths
    assert any("/" in path for path in paths)
    return {path: (ROOT / WEB / path).read_bytes() for path in paths}


def check_web_table(url):
    caller, files = Caller(SimpleNamespace(url=url)), web_files()
    assert caller.send("GET", "/").body == files["index.html"]
    assert {path: caller.send("GET", f"/{path}").body for path in files} == files


def serve_the_example(programs, folder, log):
    """Return the names of the games that the client's example has played against `serve`."""
    example = shutil.copy(ROOT / "clients/python/examples/whole_games.py", folder)
    command, keys = programs / "tablewright", folder / "keys.json"
    run(command, "keys", "init", "--keys-file", keys, cwd=folder)
    with Server(folder, "--log", log, "--keys-file", keys, command=[command], cwd=folder) as server:
        run(programs / "python", example, server.address, cwd=folder)
    return audited_games(programs, folder, log)


def audited_games(programs, folder, log):
    """The names of the games in a log that audits as sound, all of which must be over."""
    audit = run(programs / "tablewright", "audit", "--json", "--trust-signer", log, cwd=folder)
    games = json.loads(audit.stdout)["games"]
    assert all(game["finished"] for game in games)
    return {game["game"] for game in games}
