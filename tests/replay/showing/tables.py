"""Games with a clock, bots and table actions."""

from functools import cache
from itertools import count

from tablewright.v1.log_pb2 import SENDER_HOST
from tablewright.v1.table_pb2 import ON_TIMEOUT_FORFEIT, Clock
from tests.replay.showing.games import MIDNIGHT_MS
from tests.replay.signed_games import Signed


def _ann_starts(names, **settings):
    games = (Signed("pepper", names, seed, at=MIDNIGHT_MS, **settings) for seed in count())
    return next(each for each in games if each.game.turn() == 0)


@cache
def eventful(names=("Ann", "Bo", "Cy")):
    """Seven moves and eight table actions. Cy is a bot. Do not change it."""
    clock = Clock(move_ms=10_000, bank_ms=60_000)
    game = _ann_starts(list(names), clock=clock, bots=[2], hand_limit="2")
    game.wait(25_000).act("bid 5")  # Move 1 takes 15 s of Ann's reserve.
    game.pause().wait(600_000).resume()
    game.act("leave", 1).play(2).act("return", 1)  # The bot speaks for Bo, and Cy speaks.
    assert game.game.turn() == 0
    game.time_out().time_out()  # Moves 4 and 5 are Ann's trump and lead.
    game.wait(8_000).outage(5_000).play(2)
    return game.give_time(0, 90_000).replace_token(None).act("return", 0, SENDER_HOST, "She rang.")


@cache
def lost_on_time():
    """Bo's time runs out before move 2. Do not change it."""
    clock = Clock(bank_ms=60_000, increment_ms=2_000, on_timeout=ON_TIMEOUT_FORFEIT)
    return _ann_starts(["Ann", "Bo"], clock=clock).pause().resume().act("bid 2").time_out()
