"""The README's code and the example, run as a reader would."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.servers import clean_environment, run_command

FOLDER = Path(__file__).parents[3] / "clients/python"


def python(*arguments, cwd):
    return subprocess.check_output(
        [sys.executable, *arguments], cwd=cwd, env=clean_environment(), text=True, timeout=300
    )


def test_the_readmes_code_runs_and_its_games_audit(plugin_server, tmp_path):
    readme = (FOLDER / "README.md").read_text().replace("127.0.0.1:50051", plugin_server.address)
    blocks = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    assert len(blocks) == 9
    program = f"for block in {blocks!r}: exec(block, {{}})"
    assert re.search("# (WRONG_PHASE.*)", readme)[1] in python("-c", program, cwd=tmp_path)
    commands = re.findall("^tablewright (audit .*)", readme, re.M)
    assert len(commands) == 2
    for command in commands:
        audit = run_command(*command.split(), cwd=tmp_path)
        assert audit.returncode == 0, audit.stdout + audit.stderr


def test_the_example_plays_both_games_to_the_scores_that_an_audit_gives(server, tmp_path):
    printed = python(FOLDER / "examples/whole_games.py", server.address, "saved", cwd=tmp_path)
    saved = tmp_path / "saved"
    receipts = [f"--receipt={path}" for path in saved.glob("*.receipt.json")]
    keys = f"--public-key={saved / 'public-keys.json'}"
    audit = run_command("audit", "--json", keys, *receipts, *saved.glob("*.record.jsonl"))
    assert audit.returncode == 0, audit.stdout + audit.stderr
    games = json.loads(audit.stdout)["games"]
    assert sorted(game["game"] for game in games) == ["ginny-o", "pepper"]
    for game in games:
        assert game["finished"]
        assert re.search(f"^{game['game']} .*: {re.escape(str(game['scores']))}$", printed, re.M)
