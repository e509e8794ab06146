"""`./run test`: the linters, the type checker and the tests."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Final

from scripts import compile_rules
from scripts.compile_rules import ROOT, say
from tablewright.compiled import fresh_build, obstacle
from tablewright.processes.cpu_limit import usable_cores

LINTERS: Final = ["ruff check", "ruff format --check", "mypy", "lint-imports"]

RULES_TESTS: Final = [
    "tests/games",
    "tests/sheets",
    "tests/plugins",
    "tests/server/test_refereed_games.py",
    "tests/server/test_open_games.py",
    "service/tablewright/games",
    "service/tablewright/engine",
    "service/tablewright/sheets",
]
"""The tests of all that is compiled. A full run takes them twice: plain and compiled."""

ENOUGH_WHEN_COMPILED: Final = [
    "tests/games/ginny_o/test_bot.py::test_the_bot_beats_a_random_mover",
    "tests/games/pepper/test_bot.py::test_the_bot_beats_a_random_mover",
    "tests/plugins/test_no_moves.py",
    "tests/plugins/test_tutorial.py",
]
"""The slowest of those, which check a bot's strength or the commands. A full run takes them once."""

QUICK_TESTS: Final = [
    *RULES_TESTS,
    "tests/compatibility",
]

_BIN: Final = Path(sys.executable).parent
_PYTEST: Final = [sys.executable, "-m", "pytest"]
_PLAIN: Final = {"TABLEWRIGHT_PURE": "1"}


def _succeeds(command: list[str], variables: dict[str, str]) -> bool:
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, **variables}) as process:
        try:
            return process.wait() == 0
        except KeyboardInterrupt:
            process.wait()  # It has had the Ctrl-C too, and pytest has servers to stop.
            raise


def _lint() -> bool:
    commands = [[str(_BIN / program), *rest] for program, *rest in map(str.split, LINTERS)]
    return all([_succeeds(command, {}) for command in commands])  # noqa: C419 (run every one)


def _test(arguments: list[str], plain: bool = False) -> bool:
    """Plain stays plain, in every process, even if a compile ends meanwhile."""
    return _succeeds([*_PYTEST, *arguments], _PLAIN if plain or not fresh_build() else {})


def _test_on_every_core(arguments: list[str], plain: bool = False, spare: int = 0) -> bool:
    processes = usable_cores() + spare
    # Otherwise files go by their number of tests, and the few slow ones would come last, on one core.
    sharing = [f"--numprocesses={processes}", "--dist=loadfile", "--no-loadscope-reorder"]
    return _test(["-q", *sharing, *arguments], plain)


def _test_everything() -> bool:
    """Many tests wait for a time-out or a download, so a spare process keeps the cores busy."""
    return _test_on_every_core([], spare=1)


def quick(arguments: list[str]) -> bool:
    return all([_lint(), _test_on_every_core([*QUICK_TESTS, *arguments])])


def full() -> bool:
    if not fresh_build() and (cause := obstacle()):
        if os.environ.get("CI"):
            sys.exit(f"run: CI must test the compiled rules too, but {cause}.")
        say(f"testing everything as plain Python, since {cause}")
        return all([_lint(), _test_everything()])
    with subprocess.Popen(compile_rules.COMMAND, cwd=ROOT) as compiling:
        results = [_lint()]
        say("testing the rules as plain Python")
        later = [f"--deselect={tests}" for tests in ENOUGH_WHEN_COMPILED]
        results.append(_test_on_every_core([*RULES_TESTS, *later], plain=True))
    if compiling.returncode != 0:
        return False
    say("testing everything, with the rules compiled")
    return all([*results, _test_everything()])


def main(arguments: list[str]) -> bool:
    if "--quick" in arguments:
        return quick([argument for argument in arguments if argument != "--quick"])
    return _test(arguments) if arguments else full()


if __name__ == "__main__":
    try:
        sys.exit(0 if main(sys.argv[1:]) else "run: something failed above.")
    except KeyboardInterrupt:
        sys.exit(130)
