"""docs/writing-a-game.md, followed step by step from its own code blocks."""

import dataclasses
import inspect
import os
import re
import subprocess
import sysconfig
import venv

import pytest

from tablewright import plugin
from tablewright.testing import GameTests
from tests.programs import ROOT
from tests.servers import Server, clean_environment

PAGE = (ROOT / "docs/writing-a-game.md").read_text()
FILES = dict(re.findall(r"ave this as `(\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL))
INSTALL, TEST, PLAY, REPLAY = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
LEAK, _, REPLAYED, REWORDED = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
ADDED = re.search(r"# All that it had, and then:\n(.*?)```", PAGE, re.DOTALL)[1]
LAID_OUT = f"from tablewright.plugin import Layout\n{FILES['duel.py']}\n{ADDED}"


class Author:
    """Someone with an environment of their own, which borrows this one's packages and gives none back."""

    def __init__(self, home):
        self.home, self.folder, self.programs = home, home / "duel", home / "venv/bin"
        venv.create(home / "venv", symlinks=True)
        [packages] = home.glob("venv/lib/*/site-packages")
        ours = sysconfig.get_path("purelib")
        (packages / "borrowed.pth").write_text(f"import site; site.addsitedir({ours!r})")
        for name in ("pip", "pytest", "tablewright"):
            (self.programs / name).write_text(
                f'#!/bin/sh\nexec "{self.programs}/python" -P -m {name} "$@"'
            )
            (self.programs / name).chmod(0o755)
        self.folder.mkdir()

    def save(self, name, text):
        (self.folder / name).write_text(text)

    def type(self, commands, *, exit_code=0):
        variables = {
            "PATH": os.pathsep.join([str(self.programs), os.environ["PATH"]]),
            "XDG_DATA_HOME": self.home,
            "PIP_NO_INDEX": 1,
            "PIP_NO_BUILD_ISOLATION": 0,  # pip reads this as the value of "build isolation".
        }
        done = subprocess.run(
            ["bash", "-euc", commands],
            cwd=self.folder,
            env=clean_environment(**variables),
            capture_output=True,
            text=True,
        )
        assert done.returncode == exit_code, done.stdout + done.stderr
        return done.stdout


def one_line(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    author = Author(tmp_path_factory.mktemp("author"))
    for name, text in FILES.items():
        author.save(name, text)
    author.type(INSTALL)
    return author


def test_the_game_passes_its_tests(author):
    assert re.search(r"= \d\d passed", author.type(TEST))


def test_a_leak_fails_as_the_page_shows(author):
    sound = FILES["duel.py"]
    leaking = re.search(r"make `view` return\s`(.*?)`", PAGE)[1]
    author.save("duel.py", f"{sound[: sound.rindex('return')]}return {leaking}\n")
    try:
        printed = author.type("pytest -k hidden", exit_code=1)
    finally:
        author.save("duel.py", sound)
    assert one_line(LEAK) in one_line(printed)


def test_the_game_is_served_audited_and_replayed(author):
    with Server(author.home / "tablewright", command=[author.programs / "tablewright"]) as server:
        author.save("bots.py", FILES["bots.py"].replace("127.0.0.1:50051", server.address))
        printed = author.type(PLAY)
    assert re.match(r"\{'hands': \[\['\d', '\d', '\d'\], None\]\}\n", printed)
    assert "Duel" in (author.folder / "duel.html").read_text()


def test_the_sheet_replays_as_the_page_shows(author):
    assert one_line(REPLAYED) in one_line(author.type(REPLAY))


def test_with_a_layout_and_words_it_passes_the_kit_and_reads_as_the_page_shows(author):
    author.save("duel.py", LAID_OUT)
    try:
        printed = author.type(f"pytest -k shown\n{REPLAY}")
    finally:
        author.save("duel.py", FILES["duel.py"])
    assert one_line(REWORDED) in one_line(printed)
    assert "Shown: Ann 5, Bo 6 (won)" in printed


def test_the_reference_names_all_of_the_interface():
    reference = PAGE[PAGE.index("## The interface") :]
    for name in [*plugin.Table.__annotations__, *GameTests.__annotations__]:
        assert f"| `{name}` |" in reference
    for name, method in inspect.getmembers(plugin.Table, inspect.isfunction):
        arguments = [each for each in inspect.signature(method).parameters if each != "self"]
        assert name.startswith("_") or f"| `{name}({', '.join(arguments)})`" in reference
    layout = plugin.Layout
    zones = (layout.Hand, layout.Trick, layout.Pile, layout.Counter)
    for value in (plugin.Deal, plugin.Event, plugin.Illegal, plugin.TableRule, layout, *zones):
        given = re.search(rf"^(?:\| )?`{value.__qualname__}\((.*?)\)` ", reference, re.M)[1]
        assert re.findall(r"(?:^|, )(\w+)", given) == [f.name for f in dataclasses.fields(value)]
