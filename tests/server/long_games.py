"""Running games of any length, for referees in this process, and a count of what they cost."""

from collections import Counter

from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.games.pepper.actions import SPEAK
from tablewright.games.pepper.auction import PASS
from tablewright.match.clock import stored_clock
from tablewright.match.deeds import BY_SEAT, Deed
from tablewright.referee.keys.roles import HOST
from tablewright.v1.table_pb2 import Clock


def quiet_referee(world):
    """A new log's first heartbeat ends an outage, whose sweep of the games would add to the counts."""
    referee = world.replica().referee
    referee.timekeeper.on_outage = lambda: None
    return referee


async def endless_game(referee, entries=1):
    """Each position so far of a game with a clock, in which everyone passes."""
    game = new_game(find_ruleset("pepper"), 4, ["A", "B", "C", "D"], {"hand_limit": "1000"})
    setup = setup_of(game, {"club": "north"})
    setup.clock.CopyFrom(stored_clock(Clock(bank_ms=60_000, increment_ms=7)))
    positions = [await referee.create(game, setup, None)]
    while len(positions) < entries:
        positions.append(await one_pass(referee, positions[-1]))
    return positions


async def one_pass(referee, signed):
    deed = Deed(BY_SEAT, signed.match.game.turn(), SPEAK[PASS], "")
    return await referee.apply(signed, deed, HOST)


def count_reads(store):
    """From now on: the `entries` that `read` gives, and the calls of `heads`."""
    counts, read, heads = Counter(), store.read, store.heads

    def counted_read(*arguments):
        links = read(*arguments)
        counts["entries"] += len(links)
        return links

    def counted_heads(game_ids):
        found = heads(game_ids)
        counts["heads"] += 1
        return found

    store.read, store.heads = counted_read, counted_heads
    return counts
