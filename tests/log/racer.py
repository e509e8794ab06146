"""One of several processes that start on a new log together, and race to append to the same games."""

import json
import random
import sys

from tablewright.log.location import open_log
from tests.log.chains import add_game, after, game_id

GAMES = 24
POSITIONS = 20


def race(log, name):
    order, won = random.Random(name), []
    with open_log(log, writable=True) as store:
        won += [(number, 0) for number in range(GAMES) if add_game(store, number)]
        while True:
            lasts = [store.last(game_id(number)) for number in range(GAMES)]
            batch = [
                after(last, name.encode(), ends_game=last.position + 1 == POSITIONS)
                for last in lasts
                if last.position < POSITIONS
            ]
            if not batch:
                return {"log_id": store.identity.log_id.hex(), "won": won}
            order.shuffle(batch)
            for (link, *_), is_in_log in zip(batch, store.append(batch), strict=True):
                won += [(int(link.game_id, 16), link.position)] * is_in_log


if __name__ == "__main__":
    import tablewright.log.postgres.store  # noqa: F401  Loaded before the start, so that all set off at once.

    print("ready", flush=True)
    print(json.dumps(race(sys.stdin.readline().strip(), sys.argv[1])))
