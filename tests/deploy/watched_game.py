"""A refereed game with a client's watch at every seat."""

from tablewright.v1.game_pb2 import Action
from tests.failures.bots import wait_until

WATCHERS = 4


class WatchedGame:
    """A game that moves only when told to, so that its watches last through every restart."""

    def __init__(self, client, threads):
        self._game = client.create_game("pepper", 4)
        self.acknowledged = [(None, None, self._game.receipt)]
        self._seen = [[] for _ in range(WATCHERS)]
        self._watches = [
            threads.submit(self._watch, client.join_game(self._game.id, token), seen)
            for token, seen in zip(self._game.tokens.seats, self._seen, strict=True)
        ]
        self.id = self._game.id

    def move(self):
        self._take(self._game.turn, self._game.suggest().action)

    def finish(self):
        self._take(self._game.turn, Action(resign={}))
        for watch in self._watches:
            watch.result(timeout=120)

    def _take(self, seat, action):
        """Every watcher must then have seen every position, once."""
        self.acknowledged.append((seat, action, self._game.apply(action).receipt))
        receipts = [receipt for _, _, receipt in self.acknowledged]
        wait_until(lambda: min(map(len, self._seen)) >= len(receipts), "the watchers catch up")
        assert self._seen == [receipts] * WATCHERS

    @staticmethod
    def _watch(game, seen):
        for update in game.watch(from_position=0):
            seen.append(update.receipt)
