"""`./run` in a new clone, and the compile that it starts. The tests share the clone."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from scripts.compile_rules import BUILDS_KEPT, remove_old_builds
from tablewright import __version__
from tablewright.compiled import STAMP, SUFFIX
from tests.packaging import installs
from tests.packaging.installs import run
from tests.programs import ROOT, require
from tests.server.calls import Table, eventually
from tests.servers import Server, clean_environment

PLAIN = f"tablewright {__version__} (rules in plain Python)\n"
COMPILED = f"tablewright {__version__} (rules compiled with mypyc)\n"
SHOW = "from tablewright.engine import players as it; print(it.MAX_NAME_LENGTH, it.__file__)"


class Clone:
    """It compiles one module of the rules, which takes seconds."""

    def __init__(self, folder):
        self.folder = installs.copy_project(folder)
        self.package = folder / "service/tablewright"
        self.python = folder / ".venv/bin/python"
        self.builds = folder / ".venv/compiled-rules"
        listing = self.package / "compiled.py"
        shortened = '_PATTERNS = ["engine/players.py"]'
        listing.write_text(re.sub(r"(?s)_PATTERNS = \[.*?\]", shortened, listing.read_text()))
        installs.commit_all(folder)
        self.first_run = self.run("./run", "--version", TABLEWRIGHT_PURE=1)

    def run(self, *command, **variables):
        return run(*command, cwd=self.folder, **variables)

    def compiles(self):
        """The ids of those in the background."""
        start, found = f"{self.python}\0-m\0scripts.compile_rules\0".encode(), []
        for command in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                if command.read_bytes().startswith(start):
                    found.append(int(command.parent.name))
        return found

    def compile_under_way(self):
        """The id of the only one, once it has copied the source."""
        [pid] = self.compiles()
        eventually(lambda: os.getpriority(os.PRIO_PROCESS, pid) == 19, 300)
        with suppress(PermissionError):  # Or the other tests might starve it.
            os.setpriority(os.PRIO_PGRP, pid, 0)
        children = Path(f"/proc/{pid}/task/{pid}/children")
        eventually(children.read_text, 300)
        return pid

    @contextmanager
    def edited(self, name, old, new):
        source = self.package / name
        before = source.read_text()
        assert old in before
        source.write_text(before.replace(old, new))
        try:
            yield source
        finally:
            source.write_text(before)


@pytest.fixture(scope="module")
def shared_clone(tmp_path_factory):
    return Clone(tmp_path_factory.mktemp("run") / "a clone")


@pytest.fixture
def clone(shared_clone):
    yield shared_clone
    for pid in shared_clone.compiles():
        os.killpg(pid, signal.SIGKILL)
    eventually(lambda: not shared_clone.compiles())


@pytest.fixture
def uncompiled(clone):
    require("gcc", "cc")
    shutil.rmtree(clone.builds, ignore_errors=True)
    return clone


@pytest.fixture
def compiled(clone):
    require("gcc", "cc")
    clone.run("./run", "compile")
    return clone


def test_run_makes_its_own_environment_once_and_keeps_stdout_clean(clone):
    second = clone.run("./run", "--version", TABLEWRIGHT_PURE=1)
    assert clone.first_run.stdout == second.stdout == PLAIN
    assert "making .venv" in clone.first_run.stderr
    assert second.stderr == ""
    assert clone.run("git", "status", "--porcelain").stdout == ""


def test_with_no_compiler_a_start_is_quiet_and_the_compile_says_why_not(uncompiled):
    started = uncompiled.run("./run", "--version", CC="no-such-compiler")
    assert (started.stdout, started.stderr) == (PLAIN, "")
    with pytest.raises(AssertionError, match="no-such-compiler is not installed"):
        uncompiled.run("./run", "compile", CC="no-such-compiler")


def test_a_failed_compile_shows_its_cause_and_the_next_start_tries_again(uncompiled):
    with pytest.raises(AssertionError, match=r"(?s)setuptools.*the rules did not compile"):
        uncompiled.run("./run", "compile", PIP_NO_INDEX=1)
    started = uncompiled.run("./run", "--version")
    assert started.stdout == PLAIN
    assert "the last compile failed" in started.stderr
    assert uncompiled.compiles()


def test_the_compile_runs_beside_a_server_and_survives_kills_and_edits(uncompiled, tmp_path):
    clone = uncompiled
    with Server(tmp_path, command=[clone.folder / "run"], env={"TABLEWRIGHT_PURE": 0}) as server:
        table = Table(server)
        os.killpg(clone.compile_under_way(), signal.SIGKILL)
        eventually(lambda: not clone.compiles())

        # These return once their pipes have closed, and the second starts no second compile.
        first, second = (clone.run("./run", "--version") for _ in range(2))
        assert first.stdout == second.stdout == PLAIN
        assert ("compiling" in first.stderr, second.stderr) == (True, "")

        clone.compile_under_way()
        with clone.edited("engine/players.py", "= 64", "= 65") as source:
            eventually(lambda: not clone.compiles(), 500)
            assert clone.run(clone.python, "-c", SHOW).stdout == f"65 {source}\n"
        assert table.do().position == 1

    later = clone.run("./run", "--version")
    assert (later.stdout, later.stderr) == (COMPILED, "")
    assert re.fullmatch(rf"64 .*{SUFFIX}\n", clone.run(clone.python, "-c", SHOW).stdout)
    assert list((clone.builds / "scratch").iterdir()) == []
    assert clone.run("git", "status", "--porcelain").stdout == ""


def test_an_edit_to_a_module_that_compiled_code_imports_outdates_the_build(compiled):
    version = [compiled.python, "-m", "tablewright", "--version"]
    assert compiled.run(*version).stdout == COMPILED
    with compiled.edited("games/refusal.py", "class Refusal", "ADDED = 1\nclass Refusal"):
        assert compiled.run(*version).stdout == PLAIN


def test_an_old_build_is_removed_only_once_no_process_holds_it(compiled):
    [stamp] = compiled.builds.glob(f"*/{STAMP}")
    with subprocess.Popen(
        [compiled.python, "-c", f"import tablewright; print(flush=True); input(); {SHOW}"],
        env=clean_environment(TABLEWRIGHT_PURE=0, PYTHONPATH=""),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as running:
        running.stdout.readline()
        for newer in range(BUILDS_KEPT):
            (compiled.builds / str(newer)).mkdir()
            (compiled.builds / str(newer) / STAMP).touch()
        remove_old_builds(compiled.builds)
        assert running.communicate("\n")[0].endswith(f"{SUFFIX}\n")
    remove_old_builds(compiled.builds)
    assert not stamp.parent.exists()
    assert len(list(compiled.builds.glob(f"*/{STAMP}"))) == BUILDS_KEPT


def test_on_windows_run_says_what_to_use_instead(tmp_path):
    script = shutil.copy(ROOT / "run", tmp_path)
    as_on_windows = (
        "import runpy, shutil, subprocess, sys; sys.platform = 'win32'; sys.modules['fcntl'] = None;"
        f"runpy.run_path({script!r}, run_name='__main__')"
    )
    refused = subprocess.run([sys.executable, "-c", as_on_windows], capture_output=True, text=True)
    assert refused.returncode == 1
    assert "WSL" in refused.stderr
    assert "Traceback" not in refused.stderr
