"""The examples of docs/bots.md do what the page says."""

import re
import subprocess

from tests.programs import ROOT
from tests.servers import TABLEWRIGHT, clean_environment

PAGE = (ROOT / "docs" / "bots.md").read_text()
ASKING, FIRST_ACTION, LOOKING_AHEAD = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def match(folder, bot, *arguments):
    (folder / "my_bot.py").write_text(bot)
    command = [*TABLEWRIGHT, "match", *arguments]
    return subprocess.check_output(command, cwd=folder, env=clean_environment(), text=True)


def test_the_first_example_asks_a_bot_and_the_solver(capsys):
    exec(ASKING, {})
    lead, solved = capsys.readouterr().out.splitlines()
    assert re.fullmatch("play ..", lead)
    assert f"'{lead}': " in solved


def test_the_bot_that_looks_ahead_beats_one_that_takes_the_first_action(tmp_path):
    (tmp_path / "first.py").write_text(FIRST_ACTION)
    arguments = ["pepper", "my_bot:choose", "first:choose", "--rule", "hand_limit=1"]
    printed = match(tmp_path, LOOKING_AHEAD, *arguments, "--deals", "6", "--jobs", "1")
    assert float(re.search(r"points a hand +(\S+)", printed)[1]) > 0
