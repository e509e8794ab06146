"""The examples that docs/hosting-a-table.md and docs/clients.md start from."""

import re
import subprocess
import sys

import pytest

from tests.programs import ROOT
from tests.servers import run_command


def run_example(page, server, folder, number=0):
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[
        number
    ]
    program = example.replace("127.0.0.1:50051", server.address)
    return subprocess.check_output(
        [sys.executable, "-c", program], cwd=folder, text=True, timeout=120
    )


@pytest.mark.parametrize("number", [0, 1, -1], ids=["by token", "signed", "in the feed"])
def test_the_hosted_game_is_played_to_its_end(server, tmp_path, number):
    printed = run_example("hosting-a-table.md", server, tmp_path, number)
    assert re.fullmatch(r"Winning sides: \[(0|1|0, 1)\]\n", printed)


def test_the_client_saves_a_record_that_replays(server, tmp_path):
    run_example("clients.md", server, tmp_path)
    assert "Pepper" in run_command("replay", "game.record.jsonl", cwd=tmp_path, check=True).stdout
