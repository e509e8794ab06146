"""The example that docs/hosting-a-table.md starts from."""

import re
import subprocess
import sys

from tests.programs import ROOT


def test_the_first_example_plays_a_game_to_its_end(server):
    page = (ROOT / "docs/hosting-a-table.md").read_text()
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    program = example.replace("127.0.0.1:50051", server.address)
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=120)
    assert re.fullmatch(r"Winning sides: \[(0|1|0, 1)\]\n", printed)
