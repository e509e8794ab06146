"""The examples of docs/bots.md do what the page says."""

import re

from tests.programs import ROOT
from tests.servers import run_command

PAGE = (ROOT / "docs" / "bots.md").read_text()
ASKING, FIRST_ACTION, LOOKING_AHEAD = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_first_example_asks_a_bot_and_the_solver(capsys):
    exec(ASKING, {})
    lead, solved = capsys.readouterr().out.splitlines()
    assert re.fullmatch("play ..", lead)
    assert f"'{lead}': " in solved


def test_the_bot_that_looks_ahead_beats_one_that_takes_the_first_action(tmp_path):
    (tmp_path / "first.py").write_text(FIRST_ACTION)
    (tmp_path / "my_bot.py").write_text(LOOKING_AHEAD)
    arguments = ["match", "pepper", "my_bot:choose", "first:choose", "--rule", "hand_limit=1"]
    printed = run_command(*arguments, "--deals", 6, "--jobs", 1, cwd=tmp_path, check=True).stdout
    assert float(re.search(r"points a hand +(\S+)", printed)[1]) > 0
