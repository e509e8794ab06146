"""Hearts, installed with pip beside our compiled wheel, and a broken plug-in beside both.

test_image_and_wheel.py runs these. A file of their own could go to another process, and compile again.
"""

import json
import re
import shutil
import sys

import pytest

from tests.packaging import installs
from tests.servers import Server

HEARTS = "service/examples/hearts"

BROKEN_PROJECT = """
[project]
name = "half-done"
version = "1.0"
entry-points."tablewright.games".whist = "whist:Whist"
"""
ITS_ONE_LINE = (
    "The game 'whist' from half-done is left out: ModuleNotFoundError: No module named 'tricks'.\n"
)

PLAY = """
import json, sys
from tablewright_client import Client, IllegalAction

with Client(sys.argv[1]) as client:
    rules = {"target_score": 1}
    host = client.create_game("hearts", ["Ann", "Bo", "Cy", "Di"], table_rules=rules)
    seats = [client.join_game(host.id, token) for token in host.tokens.seats]
    try:
        seats[0].apply("play 2♣")
    except IllegalAction as refusal:
        reason = refusal.reason
    while host.outcome is None:
        seat = seats[host.turn]
        seat.catch_up()
        seat.apply(seat.suggest())
        host.catch_up()
    host.save_record("hearts.record.jsonl")

    opened = client.create_open_game("hearts", table_rules=rules)
    while opened.outcome is None:
        opened.apply(opened.suggest())
    opened.save_sheet("hearts.txt")

    pepper = client.create_game("pepper", table_rules={"hand_limit": 1})
    while pepper.outcome is None:
        pepper.apply(pepper.suggest())

    results = {
        name: {"scores": list(game.scores), "winners": list(game.outcome.winners)}
        for name, game in [("hearts.record.jsonl", host), ("hearts.txt", opened)]
    }
    listed = [ruleset.name for ruleset in client.rulesets()]
    print(json.dumps({"listed": listed, "reason": reason, "results": results}))
"""


class Site:
    """A copy of an environment that has only the wheel, so that the other tests keep theirs."""

    def __init__(self, environment, folder):
        self.folder = folder
        self.python = shutil.copytree(environment, folder / "venv", symlinks=True) / "bin/python"
        names = [name for name in installs.project_files() if name.startswith(HEARTS)]
        self.hearts = installs.copy_project(folder / "source", names) / HEARTS
        broken = folder / "source/half-done"
        broken.mkdir()
        (broken / "pyproject.toml").write_text(BROKEN_PROJECT)
        (broken / "whist.py").write_text("import tricks\n")
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        installs.run(*pip, "install", "--no-compile", self.hearts, broken, "pytest", cwd=folder)
        shutil.rmtree(self.hearts / "tablewright_hearts")

    def run(self, *arguments):
        return installs.run(self.python, *arguments, cwd=self.folder)

    def command(self, *arguments):
        return self.run("-m", "tablewright", *arguments)


class PluginPackageTests:
    @pytest.fixture(scope="class")
    @classmethod
    def site(cls, image, tmp_path_factory):
        site = Site(image.root / "opt/tablewright", tmp_path_factory.mktemp("site"))
        assert "compiled with mypyc" in site.command("--version").stdout
        return site

    @pytest.fixture(scope="class")
    @classmethod
    def played(cls, site):
        command, variables = [site.python, "-m", "tablewright"], {"TABLEWRIGHT_PURE": 0}
        with Server(site.folder, command=command, env=variables, cwd=site.folder) as server:
            return json.loads(site.run("-c", PLAY, server.address).stdout)

    def test_hearts_is_listed_and_played_refereed_and_open(self, played):
        assert played["listed"] == ["pepper", "ginny-o", "hearts"]
        assert played["reason"] == "WRONG_PHASE"
        for result in played["results"].values():
            scores = result["scores"]
            assert sum(scores) == 26 or sorted(scores) == [0, 26, 26, 26]
            assert result["winners"] == [seat for seat in range(4) if scores[seat] == min(scores)]

    def test_hearts_is_audited_and_the_broken_plugin_gets_one_line(self, site, played):
        audit = site.command("audit", "--json", "--trust-signer", "log.sqlite", *played["results"])
        games = json.loads(audit.stdout)["games"]
        assert {game["game"] for game in games} == {"hearts", "pepper"}
        assert all(game["finished"] for game in games)
        assert audit.stderr == ITS_ONE_LINE

    def test_hearts_is_replayed_in_the_terminal_and_as_a_page(self, site, played):
        shown = site.command("replay", "hearts.record.jsonl").stdout
        assert shown.count("takes the trick") == 13
        ann, bo, cy, di = played["results"]["hearts.record.jsonl"]["scores"]
        assert f"The hand scores: Ann {ann}, Bo {bo}, Cy {cy}, Di {di}." in shown
        site.command("replay", "hearts.txt", "--html", "hearts.html")
        assert re.search("<title>.*Hearts", (site.folder / "hearts.html").read_text())

    def test_hearts_passes_its_own_tests_and_the_kit(self, site):
        printed = site.run("-m", "pytest", "--verbose", site.hearts / "tests").stdout
        assert "TestHearts::test_nobody_is_told_what_is_hidden[4 players] PASSED" in printed
