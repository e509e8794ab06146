"""A referee whose deals repeat. Run as a script, this is `tablewright` with that referee.

A test that needs something of its deal states the seed, as in `Table(server, labels={"seed": "7"})`,
and asserts what it needs. Any other game takes its referee's next seed, and its test must hold for
every deal. To try that, set TEST_SEEDS to any word, which starts another series.
"""

import os
import sys
from hashlib import sha256
from itertools import count
from pathlib import Path

from tablewright.cli import main
from tablewright.referee.running import referee


class SeededReferee(referee.Referee):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._series = (f"{os.environ.get('TEST_SEEDS', '')}/{number}" for number in count())

    def seed_for(self, setup):
        return sha256((setup.labels.get("seed") or next(self._series)).encode()).digest()


if __name__ in ("__main__", "__mp_main__"):  # The second is its name in a worker.
    referee.Referee = SeededReferee
if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))  # For the plug-ins among the tests.
    main(prog_name="tablewright")
