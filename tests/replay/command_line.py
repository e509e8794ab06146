"""Running a command in this process, which is many times quicker than starting one."""

import atexit
import json
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from tablewright.cli import main
from tablewright.referee.keys.keyring import Keyring, format_keys
from tests.replay.signed_games import SERVER

_SETTINGS = ["TABLEWRIGHT_LOG", "TABLEWRIGHT_LOG_URL_FILE", "TABLEWRIGHT_DATA", "FORCE_COLOR"]
AS_A_STRANGER = {"XDG_DATA_HOME": os.devnull}


@cache
def operators_home():
    """By default a command is run by the operator whose key signs the tests' own games."""
    home = Path(tempfile.mkdtemp(prefix="tablewright-operator-"))
    atexit.register(shutil.rmtree, home)
    (home / "tablewright").mkdir()
    (home / "tablewright/keys.json").write_text(format_keys(Keyring([SERVER])))
    return {"XDG_DATA_HOME": str(home)}


def run(*arguments, env=None, input=None):
    return CliRunner().invoke(
        main,
        [str(argument) for argument in arguments],
        env=dict.fromkeys(_SETTINGS) | operators_home() | (env or {}),
        input=input,
        catch_exceptions=False,
    )


def run_json(*arguments, **options):
    """Return the exit code and the document."""
    result = run(*arguments, "--json", **options)
    return result.exit_code, json.loads(result.stdout)


def only_finding(*arguments):
    """The reason and the position of the finding of an audit's one game."""
    code, report = run_json("audit", *arguments)
    [game] = report["games"]
    [finding] = game["findings"]
    assert code == 1
    return finding["reason"], finding["position"]


def assert_traceback_and_error(result, *words):
    """Return the traceback."""
    assert (result.exit_code, result.stdout) == (2, "")
    *traceback, line = result.stderr.splitlines()
    assert all(word in line for word in words), line
    assert traceback.count("  Traceback (most recent call last):") == 1
    return "\n".join(traceback)


def assert_one_error(result, *words):
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert all(word in line for word in words), line
