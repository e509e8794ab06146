"""A game's updates in order, read ahead by a watch of their own."""

import threading
import time
from queue import Empty, SimpleQueue

from tablewright.v1.referee_pb2 import Update
from tablewright_client import Game, TablewrightError


class Feed:
    """The thread ends with the game, or when the client is closed."""

    def __init__(self, game: Game) -> None:
        self._waiting: SimpleQueue[tuple[Update | TablewrightError, float]] = SimpleQueue()
        self._came_at = time.monotonic()
        threading.Thread(target=self._watch, args=[game], daemon=True).start()

    def has_more(self) -> bool:
        return not self._waiting.empty()

    def take(self, patience_s: float) -> Update | None:
        """None if nothing comes in that time."""
        try:
            item, self._came_at = self._waiting.get(timeout=patience_s)
        except Empty:
            return None
        if isinstance(item, TablewrightError):
            raise item
        return item

    def age_ms(self) -> int:
        """How long ago the update that was last taken arrived. The server's clock need not match ours."""
        return int((time.monotonic() - self._came_at) * 1000)

    def _watch(self, game: Game) -> None:
        try:
            for update in game.watch(0):
                self._waiting.put((update, time.monotonic()))
        except TablewrightError as error:
            self._waiting.put((error, time.monotonic()))
