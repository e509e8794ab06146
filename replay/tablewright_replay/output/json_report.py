"""The document that `--json` prints. It is written game by game, so memory stays flat."""

import json
import sys
from typing import Any


class JsonReport:
    def __init__(self) -> None:
        self._opening = '{"games": ['

    def add(self, game: dict[str, Any]) -> None:
        sys.stdout.write(f"{self._opening or ','}\n{json.dumps(game)}")
        self._opening = ""

    def close(self, errors: list[str], **more: Any) -> None:
        fields = json.dumps({**more, "errors": errors}).removeprefix("{")
        print(f"{self._opening}\n], {fields}")
