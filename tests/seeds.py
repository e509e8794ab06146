"""A referee whose deals repeat. Run as a script, this is `tablewright` with that referee.

A test that needs something of its deal states the seed, as in `Table(server, labels={"seed": "7"})`,
and asserts what it needs. Any other game takes its referee's next seed, and its test must hold for
every deal. To try that, set TEST_SEEDS to any word, which starts another series.

A server that lasts for the whole run starts a series for each test, whose name it reads from
TEST_NAME_FILE. So a test's deals do not depend on which tests came before it.
"""

import os
import sys
from collections import defaultdict
from hashlib import sha256
from itertools import count
from pathlib import Path

from tablewright.cli import main
from tablewright.referee.running import referee


class SeededReferee(referee.Referee):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._series = defaultdict(count)

    def seed_for(self, setup):
        return sha256((setup.labels.get("seed") or self._next_seed()).encode()).digest()

    def _next_seed(self):
        name_file = os.environ.get("TEST_NAME_FILE")
        name = os.environ.get("TEST_SEEDS", "") + (Path(name_file).read_text() if name_file else "")
        return f"{name}/{next(self._series[name])}"


if __name__ in ("__main__", "__mp_main__"):  # The second is its name in a worker.
    referee.Referee = SeededReferee
if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))  # For the plug-ins among the tests.
    main(prog_name="tablewright")
